use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Changes, Store, sql::sql};
use crate::ticket::{Ticket, TicketId};

/// It holds no customer's words: those stay in the tickets, and go when those are erased.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub id: String,
    pub opened_at: Timestamp,
    /// The burst that raised it.
    pub tickets: Vec<TicketId>,
    /// Ways in which customers put it, as staff wrote them.
    pub phrases: Vec<String>,
    /// Until there is one, it is only an alert.
    pub notice: Option<String>,
    /// What its tickets are told now that it is over, and since when.
    pub update: Option<(String, Timestamp)>,
}

impl Changes {
    pub fn write_incident(&mut self, incident: &Incident) -> anyhow::Result<()> {
        let upsert = "INSERT INTO incidents (id, body) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET body = $2";
        self.0.push(sql!(upsert, incident.id.as_str(), serde_json::to_string(incident)?));
        Ok(())
    }

    pub fn delete_incident(&mut self, id: &str) {
        self.0.push(sql!("DELETE FROM incidents WHERE id = $1", id));
    }
}

impl Store {
    /// Oldest first.
    pub async fn incidents(&self) -> anyhow::Result<Vec<Incident>> {
        let rows = self.all::<(String,)>(sql!("SELECT body FROM incidents ORDER BY id")).await?;
        rows.iter().map(|(body,)| Ok(serde_json::from_str(body)?)).collect()
    }

    pub async fn tickets_in_incident(&self, id: &str, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        self.tickets(sql!("SELECT state FROM tickets WHERE incident = $1 LIMIT $2", id, limit))
            .await
    }

    pub async fn count_in_incident(&self, id: &str) -> anyhow::Result<i64> {
        Ok(self
            .value(sql!("SELECT count(*) FROM tickets WHERE incident = $1", id))
            .await?
            .unwrap_or(0))
    }

    /// Those that are still with staff, newest first.
    pub async fn handed_off_since(
        &self,
        time: Timestamp,
        limit: i64,
    ) -> anyhow::Result<Vec<Ticket>> {
        let query =
            "SELECT state FROM tickets WHERE queued_at >= $1 AND status NOT IN ('bot', 'resolved')
             AND incident IS NULL ORDER BY queued_at DESC LIMIT $2";
        self.tickets(sql!(query, time, limit)).await
    }
}
