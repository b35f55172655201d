//! Runs an action that staff have approved. Only the process that committed the approval does,
//! so a crash can leave it undone or unconfirmed, and never doubled.

use std::sync::Arc;

use super::{Error, Runtime};
use crate::{
    store::Stored,
    ticket::{Input, Seq, Ticket, ToolResult},
};

impl Runtime {
    pub(super) async fn run_action(self, stored: Arc<Stored>, seq: Seq) {
        let ticket = &stored.ticket;
        let renew = || self.renews(ticket.id, Input::ToolAlive(seq));
        let Some(result) = self.under_lease(self.call_tool(ticket, seq), renew).await else {
            return;
        };
        tracing::debug!(ticket = %ticket.id, seq, "action finished");
        if let Err(Error::Internal(error)) =
            self.submit(ticket.id, Input::ToolDone(seq, result), None).await
        {
            tracing::error!(ticket = %ticket.id, seq, "could not store an action's result: {error:#}");
        }
    }

    async fn call_tool(&self, ticket: &Ticket, seq: Seq) -> ToolResult {
        let approval = ticket.approvals.iter().find(|approval| approval.seq == seq);
        // Another replica may have asked for it, having reached its server when this one could not.
        let is_missing = (self.engine.model().zip(approval))
            .is_some_and(|(agent, approval)| !agent.business.has(&approval.call.tool));
        if is_missing && let Err(error) = Box::pin(self.reach_missing_tools()).await {
            tracing::warn!("could not reach an MCP server: {error:#}");
        }
        let (Some(agent), Some(approval)) = (self.engine.model(), approval) else {
            return ToolResult::Failed("Tools are switched off.".into());
        };
        match agent.business.identify(ticket).await {
            Ok(identity) => {
                agent
                    .business
                    .run(&approval.call, &identity, Some(&format!("{}-{seq}", ticket.id)))
                    .await
            }
            Err(cause) => ToolResult::Failed(cause),
        }
    }
}
