//! Actions that change something, such as a refund. Each waits for staff, and runs at most once.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Agent, Effect, Event, Reason, Rejection, Seq, decide::Step};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    /// Exactly what the tool is sent, as JSON.
    pub arguments: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    /// The event that asked for it.
    pub seq: Seq,
    pub call: ToolCall,
    /// Set once it is approved and running.
    pub lease_until: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolResult {
    Done(String),
    Failed(String),
    Declined,
    /// It was started, and no result came back. It may or may not have happened.
    Unknown,
}

impl Step<'_> {
    pub(super) fn request_approval(&mut self, call: ToolCall) {
        let seq = self.log(Event::ApprovalRequested(call.clone()));
        self.ticket.approvals.push(Approval { seq, call, lease_until: None });
        self.effects.push(Effect::TellStaff(seq));
    }

    pub(super) fn review(
        &mut self,
        agent: Agent,
        seq: Seq,
        approved: bool,
    ) -> Result<(), Rejection> {
        let lease_until = self.now + self.rules.lease;
        let approval = self.approval(seq, false)?;
        approval.lease_until = Some(lease_until);
        self.log(Event::Reviewed { approval: seq, agent, approved });
        if approved {
            self.effects.push(Effect::RunTool(seq));
            return Ok(());
        }
        self.finish_tool(seq, ToolResult::Declined)
    }

    pub(super) fn renew_tool(&mut self, seq: Seq) -> Result<(), Rejection> {
        self.approval(seq, true)?.lease_until = Some(self.now + self.rules.lease);
        Ok(())
    }

    pub(super) fn finish_tool(&mut self, seq: Seq, result: ToolResult) -> Result<(), Rejection> {
        let call = self.approval(seq, true)?.call.clone();
        self.ticket.approvals.retain(|approval| approval.seq != seq);
        let unknown = result == ToolResult::Unknown;
        self.log(Event::ToolFinished { approval: seq, call, result });
        self.reopen();
        match self.ticket.bot() {
            Some(_) if unknown => self.hand_off(Reason::UnconfirmedAction, None),
            Some(_) => self.start_turn(),
            None => self.ticket.owes_a_result = true,
        }
        Ok(())
    }

    /// A tool whose runner has died is never started again: a person must find out what happened.
    pub(super) fn abandon_tools(&mut self, leased_before: Timestamp) -> Result<(), Rejection> {
        let lapsed =
            |approval: &&Approval| approval.lease_until.is_some_and(|until| until <= leased_before);
        let lapsed: Vec<_> =
            self.ticket.approvals.iter().filter(lapsed).map(|approval| approval.seq).collect();
        lapsed.into_iter().try_for_each(|seq| self.finish_tool(seq, ToolResult::Unknown))
    }

    /// Staff who resolve a ticket have seen what it was waiting for, and do not want it.
    pub(super) fn decline_waiting(&mut self, agent: &Agent) {
        let waiting: Vec<_> =
            self.ticket.approvals.extract_if(.., |a| a.lease_until.is_none()).collect();
        for Approval { seq, call, .. } in waiting {
            self.log(Event::Reviewed { approval: seq, agent: agent.clone(), approved: false });
            self.log(Event::ToolFinished { approval: seq, call, result: ToolResult::Declined });
        }
    }

    fn approval(&mut self, seq: Seq, running: bool) -> Result<&mut Approval, Rejection> {
        let mut approvals = self.ticket.approvals.iter_mut();
        let found = approvals
            .find(|approval| approval.seq == seq && approval.lease_until.is_some() == running);
        found.ok_or(Rejection::StaleApproval)
    }
}
