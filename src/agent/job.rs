//! What a turn is given, and what it gives back.

use async_trait::async_trait;

use super::Meter;
use crate::ticket::{
    Customer, Event, Finding, Logged, Seq, Ticket, TicketId, ToolResult, TurnResult,
};

pub struct Job<'a> {
    pub ticket: &'a Ticket,
    pub records: &'a dyn Records,
    pub meter: &'a Meter,
}

impl Job<'_> {
    /// The end of `events` that still needs a reply.
    pub(super) fn unanswered<'e>(&self, events: &'e [Logged]) -> &'e [Logged] {
        &events[events.partition_point(|logged| logged.seq <= self.ticket.handled)..]
    }

    /// Up to where the log stood when the turn began. A thread that was private may have become
    /// public, and then what tools returned and staff pinned is withheld.
    pub(super) async fn events_after(&self, seq: Seq) -> anyhow::Result<Vec<Logged>> {
        let mut events = self.records.events(self.ticket.id, seq, self.ticket.seq - seq).await?;
        for logged in events.iter_mut().filter(|_| self.ticket.is_public()) {
            if let Event::Amended { new, .. } = &mut logged.event {
                *new = None;
            }
            if let Event::ToolFinished { call, result, .. } = &mut logged.event {
                call.arguments = serde_json::json!({});
                if let ToolResult::Done(text) | ToolResult::Failed(text) = result {
                    text.clear();
                }
            }
        }
        Ok(events)
    }
}

/// What a turn may read, as far as it turns out to need it.
#[async_trait]
pub trait Records: Sync {
    async fn events(&self, ticket: TicketId, after: Seq, limit: i64)
    -> anyhow::Result<Vec<Logged>>;
    /// The pages of the model's history, in order.
    async fn context(&self, ticket: TicketId) -> anyhow::Result<Vec<String>>;
    async fn prompt(&self, hash: &str) -> anyhow::Result<Option<String>>;
    async fn memory(&self, customer: &Customer) -> anyhow::Result<Vec<(String, String)>>;
    /// Newest first.
    async fn tickets_of(&self, customer: &Customer, limit: i64) -> anyhow::Result<Vec<Ticket>>;
    /// In base64.
    async fn attachment(&self, ticket: TicketId, id: &str) -> anyhow::Result<Option<String>>;
}

pub struct Thought {
    pub result: TurnResult,
    /// The model failed, and the local engine took over.
    pub is_a_fallback: bool,
    pub findings: Vec<Finding>,
    pub context: Option<ContextChange>,
    /// Paths with their new text, or `None` to delete.
    pub memory: Vec<(String, Option<String>)>,
}

pub struct ContextChange {
    pub page: String,
    pub replaces_earlier: bool,
}

impl From<TurnResult> for Thought {
    fn from(result: TurnResult) -> Self {
        Self { result, is_a_fallback: false, findings: vec![], context: None, memory: vec![] }
    }
}
