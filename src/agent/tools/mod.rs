//! The tools that the model can call. Whatever is refused goes back to it with `is_error`.

mod actions;
mod endings;
mod notes;
mod search;
mod toolbox;

pub use endings::Ending;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use toolbox::Toolbox;

use super::conversation::Conversation;
use crate::{
    memory::Files,
    model::{Block, Call},
};

pub const MEMORY: &str = "memory";
pub const SEARCH: &str = "search_knowledge";
const ASK: &str = "ask_user_question";
const HAND_OFF: &str = "hand_off";
const PIN: &str = "pin_fact";
const CHECKLIST: &str = "update_checklist";

/// A tool's result, or why the call was refused.
type Outcome = Result<String, String>;

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{0}")]
    Refused(String),
    /// Not the model's doing, so the turn fails.
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Refused(cause)
    }
}

pub fn parse<T: DeserializeOwned>(input: Value) -> Result<T, String> {
    serde_json::from_value(input).map_err(|error| format!("Error: {error}"))
}

impl Conversation<'_> {
    /// The call's result, or `None` if that is the customer's answer, which is yet to come.
    pub async fn run_tool(
        &mut self,
        call: Call,
        ending: &mut Option<Ending>,
    ) -> anyhow::Result<Option<Block>> {
        let Call { id, name, input } = call;
        let outcome: Outcome = match self.dispatch(&name, input, ending).await {
            Ok(_) if name == ASK => {
                self.history.session.asking = Some(id);
                return Ok(None);
            }
            Ok(result) => Ok(result),
            Err(Fault::Refused(cause)) => Err(cause),
            Err(Fault::Internal(error)) => return Err(error),
        };
        Ok(Some(Block::result(&id, outcome)))
    }

    async fn dispatch(
        &mut self,
        name: &str,
        input: Value,
        ending: &mut Option<Ending>,
    ) -> Result<String, Fault> {
        let input = self.agent.toolbox.admit(name, input, self.job.ticket.is_public())?;
        match name {
            SEARCH => Ok(self
                .show(self.knowledge.search(input["query"].as_str().unwrap_or_default()).await?)),
            MEMORY if self.job.ticket.shared_with_colleagues && input["command"] != "view" => {
                Err("Others have written in this ticket, so memory is read-only.".to_owned().into())
            }
            MEMORY => Ok(self.memory().await?.run(parse(input)?)?),
            PIN => self.pin(parse(input)?).await,
            CHECKLIST => self.update_checklist(parse(input)?).await,
            ASK | HAND_OFF if ending.is_some() => {
                Err("An earlier call has ended this turn.".to_owned().into())
            }
            ASK | HAND_OFF => {
                *ending = Some(if name == ASK {
                    endings::ask(input)?
                } else {
                    endings::hand_off(input)?
                });
                Ok("The ticket was handed to staff.".into())
            }
            _ => self.use_business_tool(name, input).await,
        }
    }

    pub async fn memory(&mut self) -> anyhow::Result<&mut Files> {
        let files = match self.memory.take() {
            Some(files) => files,
            None => Files::new(self.job.records.memory(&self.job.ticket.customer).await?),
        };
        Ok(self.memory.insert(files))
    }
}
