//! What a turn is given, and what it gives back.

use async_trait::async_trait;

use super::Meter;
use crate::ticket::{Customer, Finding, Logged, Seq, Ticket, TicketId, TurnResult};

pub struct Job<'a> {
    pub ticket: &'a Ticket,
    pub records: &'a dyn Records,
    pub meter: &'a Meter,
}

impl Job<'_> {
    /// Up to where the log stood when the turn began.
    pub(super) async fn events_after(&self, seq: Seq) -> anyhow::Result<Vec<Logged>> {
        self.records.events(self.ticket.id, seq, self.ticket.seq - seq).await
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
        Self { result, findings: vec![], context: None, memory: vec![] }
    }
}
