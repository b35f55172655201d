//! Finding tickets for staff.

use jiff::SignedDuration;

use super::{Store, sql::sql};
use crate::ticket::{Agent, Ticket};

impl Store {
    /// The `queued` or `claimed` tickets of one queue or of all: most urgent, then least time left.
    pub async fn with_staff(
        &self,
        status: &str,
        queue: Option<&str>,
        limit: i64,
    ) -> anyhow::Result<Vec<Ticket>> {
        self.tickets(sql!(
            "SELECT state FROM tickets WHERE status = $1 AND queued_at IS NOT NULL AND queue = coalesce($2, queue)
             ORDER BY priority DESC, due_at LIMIT $3",
            status, queue, limit,
        )).await
    }

    pub async fn count_with_staff(&self, status: &str, queue: Option<&str>) -> anyhow::Result<i64> {
        let query = sql!(
            "SELECT count(*) FROM tickets WHERE status = $1 AND queued_at IS NOT NULL AND queue = coalesce($2, queue)",
            status,
            queue
        );
        Ok(self.value(query).await?.unwrap_or(0))
    }

    pub async fn held_by(&self, agent: &Agent, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        self.tickets(sql!(
            "SELECT state FROM tickets WHERE assignee = $1 ORDER BY priority DESC, due_at LIMIT $2",
            agent.id.as_str(),
            limit
        ))
        .await
    }

    /// Oldest first.
    pub async fn awaiting_approval(&self, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        self.tickets(sql!(
            "SELECT state FROM tickets WHERE approvals IS NOT NULL ORDER BY opened_at LIMIT $1",
            limit
        ))
        .await
    }

    /// How long the queue's latest hand-offs waited for their first claim.
    pub async fn recent_waits(
        &self,
        queue: &str,
        limit: i64,
    ) -> anyhow::Result<Vec<SignedDuration>> {
        let query = sql!(
            "SELECT waited FROM tickets WHERE queue = $1 AND waited IS NOT NULL ORDER BY queued_at DESC LIMIT $2",
            queue,
            limit
        );
        Ok(self
            .all(query)
            .await?
            .into_iter()
            .map(|(millis,)| SignedDuration::from_millis(millis))
            .collect())
    }

    /// By short id, customer or account. Newest first.
    pub async fn tickets_named(&self, name: &str, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        let query = "SELECT state FROM tickets WHERE id IN (
                 SELECT id FROM tickets WHERE names LIKE $1 ESCAPE '!' ORDER BY id DESC LIMIT $2)
             ORDER BY id DESC";
        self.tickets(sql!(query, containing(&name.to_lowercase()), limit)).await
    }

    /// Those in which a person wrote this, newest first. It reads the log until it has enough,
    /// since an index of words would slow down every message.
    pub async fn tickets_saying(&self, phrase: &str, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        // SQLite changes the case of ASCII only, so the phrase is also tried as it was typed.
        let [lowered, as_typed] =
            [phrase.to_lowercase(), phrase.to_ascii_lowercase()].map(|phrase| {
                let stored = serde_json::Value::from(phrase).to_string();
                format!("%\"text\":\"{}", containing(&stored[1..stored.len() - 1]))
            });
        self.tickets(sql!(
            "SELECT state FROM tickets WHERE id IN (
                 SELECT DISTINCT ticket FROM events WHERE kind IN ('customer_wrote', 'agent_replied', 'noted')
                 AND (lower(body) LIKE $1 ESCAPE '!' OR lower(body) LIKE $2 ESCAPE '!') ORDER BY ticket DESC LIMIT $3)
             ORDER BY id DESC",
            lowered, as_typed, limit,
        )).await
    }
}

pub(super) fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}
