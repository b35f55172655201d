//! The model's own history of a ticket. It is only a cache: the log can always start a new one.

use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{ContextChange, Job, ModelAgent};
use crate::{
    model::{Block, Message, Prompt, Provider, Role},
    ticket::Seq,
};

const BYTES_PER_TOKEN: u64 = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Session {
    prompt: String,
    provider: Provider,
    /// The last event that the model has been shown.
    pub read_to: Seq,
    /// Whether memory and pinned facts have been shown since the history last began.
    pub briefed: bool,
    pub context_tokens: u64,
    /// After a summary has failed, the size at which to try again.
    pub compact_again_at: u64,
    /// Results of the last reply's calls, which must open the next message.
    pub owed: Vec<Block>,
    /// The call whose result is the customer's answer.
    pub asking: Option<String>,
    /// The ids of the sources that the model has seen, and so may cite.
    pub shown: BTreeSet<String>,
}

/// What one turn adds. The last page's session is the current one.
#[derive(Serialize, Deserialize)]
struct Page<'a, S> {
    session: S,
    messages: Cow<'a, [Message]>,
}

pub struct History {
    pub session: Session,
    pub prompt: Arc<Prompt>,
    messages: Vec<Message>,
    /// How many of the messages are stored just as they are.
    stored: usize,
}

impl History {
    pub fn new(agent: &ModelAgent, job: &Job) -> Self {
        let frozen = agent.prompt_for(job.ticket.is_public());
        let session = Session {
            prompt: frozen.hash.clone(),
            provider: agent.client.settings.provider,
            ..Session::default()
        };
        Self { session, prompt: frozen.prompt.clone(), messages: vec![], stored: 0 }
    }

    /// `None` if there is none that this provider can go on from.
    pub async fn load(agent: &ModelAgent, job: &Job<'_>) -> anyhow::Result<Option<Self>> {
        let pages = job.records.context(job.ticket.id).await?;
        let Some((last, earlier)) = pages.split_last() else { return Ok(None) };
        let last: Page<Session> = serde_json::from_str(last)?;
        if last.session.provider != agent.client.settings.provider {
            return Ok(None);
        }
        let prompt =
            match agent.prompts().into_iter().find(|frozen| frozen.hash == last.session.prompt) {
                Some(current) => current.prompt.clone(),
                None => match job.records.prompt(&last.session.prompt).await? {
                    Some(stored) => serde_json::from_str(&stored)?,
                    None => return Ok(None),
                },
            };
        let mut messages = vec![];
        for page in earlier {
            messages.extend(
                serde_json::from_str::<Page<serde::de::IgnoredAny>>(page)?.messages.into_owned(),
            );
        }
        messages.extend(last.messages.into_owned());
        Ok(Some(Self { session: last.session, prompt, stored: messages.len(), messages }))
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub fn push(&mut self, role: Role, content: Vec<Block>) {
        if !content.is_empty() {
            self.messages.push(Message { role, content });
        }
    }

    /// For a change to what is stored already. `edit` returns `None` if it made none.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut [Message]) -> Option<T>) -> Option<T> {
        edit(&mut self.messages).inspect(|_| self.stored = 0)
    }

    /// Replaces the history with a reply that opens with its summary.
    pub fn restart_from(&mut self, summary: Vec<Block>) {
        self.messages = vec![Message { role: Role::Assistant, content: summary }];
        self.stored = 0;
        self.session.briefed = false;
        self.session.compact_again_at = 0;
    }

    /// For when no server has counted.
    pub fn estimated_tokens(&self) -> u64 {
        // A file costs far fewer tokens than its encoding has characters.
        let sizes = self
            .messages
            .iter()
            .flat_map(|message| &message.content)
            .map(|block| block.bytes().min(40_000));
        (self.prompt.system.len() + sizes.sum::<usize>()) as u64 / BYTES_PER_TOKEN
    }

    pub fn change(&self) -> anyhow::Result<ContextChange> {
        let page =
            Page { session: &self.session, messages: Cow::Borrowed(&self.messages[self.stored..]) };
        Ok(ContextChange {
            page: serde_json::to_string(&page)?,
            replaces_earlier: self.stored == 0,
        })
    }
}
