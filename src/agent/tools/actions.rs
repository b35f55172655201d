//! The team's own tools: one that only reads runs at once, and any other waits for staff.

use serde_json::Value;

use super::Fault;
use crate::{
    agent::{conversation::Conversation, narration},
    ticket::{Finding, ToolCall, ToolResult},
};

const MAX_PENDING: usize = 5;
/// Staff must be able to read all of what they approve, on any channel.
const MAX_ARGUMENT_CHARS: usize = 1500;

impl Conversation<'_> {
    pub(super) async fn use_business_tool(
        &mut self,
        name: &str,
        input: Value,
    ) -> Result<String, Fault> {
        let business = &self.agent.business;
        let identity = business.identify(self.job.ticket).await?;
        let call = business.bind(name, input, &identity)?;
        if !business.is_read_only(name) {
            return self.ask_for_approval(call);
        }
        let result = business.run(&call, &identity, None).await;
        self.findings.push(Finding::LookedUp(call, result.clone()));
        match result {
            ToolResult::Done(text) => {
                self.history.session.shown.insert(name.to_owned());
                Ok(narration::source(name, "", &text))
            }
            ToolResult::Failed(text) => Err(narration::inert(&text).into_owned().into()),
            ToolResult::Declined | ToolResult::Unknown => {
                Err("The tool did not answer.".to_owned().into())
            }
        }
    }

    fn ask_for_approval(&mut self, call: ToolCall) -> Result<String, Fault> {
        if !self.pending_approvals().any(|pending| *pending == call) {
            if self.pending_approvals().count() >= MAX_PENDING {
                return Err("Too many actions are waiting for approval already.".to_owned().into());
            }
            if call.arguments.to_string().encode_utf16().count() > MAX_ARGUMENT_CHARS {
                return Err(
                    format!("The arguments must fit in {MAX_ARGUMENT_CHARS} characters.").into()
                );
            }
            self.findings.push(Finding::NeedsApproval(call));
        }
        Ok("pending: staff must approve this first, so it has not happened. Tell the customer that. You will get the result later.".into())
    }

    pub fn pending_approvals(&self) -> impl Iterator<Item = &ToolCall> {
        let new = self.findings.iter().filter_map(|finding| match finding {
            Finding::NeedsApproval(call) => Some(call),
            _ => None,
        });
        self.job.ticket.approvals.iter().map(|approval| &approval.call).chain(new)
    }
}
