//! What the team and its customers have taught: entries from the desk, and labelled questions.

use base64::{Engine, prelude::BASE64_STANDARD};
use uuid::Uuid;

use super::{Changes, Store, sql::sql};
use crate::{
    knowledge::{Example, Labelled, Vector, Written},
    ticket::{Seq, Ticket, TicketId},
};

/// Where a labelled question came from.
pub enum Origin<'a> {
    File,
    /// With the ticket and message that its words are from, if any.
    Staff(Option<(TicketId, Seq)>),
    Customer(&'a Ticket, Seq),
}

pub struct StoredExample {
    pub id: String,
    pub example: Example,
    /// Whether its vector was made by the method that was asked for.
    pub is_embedded: bool,
}

impl Changes {
    pub fn write_entry(&mut self, written: &Written) -> anyhow::Result<()> {
        let upsert = "INSERT INTO entries (id, body) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET body = $2";
        self.0.push(sql!(upsert, written.entry.id.as_str(), serde_json::to_string(written)?));
        Ok(())
    }

    pub fn delete_entry(&mut self, id: &str) {
        self.0.push(sql!("DELETE FROM entries WHERE id = $1", id));
    }

    /// Nothing is added if its message has been deleted or erased meanwhile. Staff replace an earlier label.
    pub fn add_example(&mut self, Labelled { text, expect }: Labelled, origin: &Origin) {
        let (name, customer, message) = match origin {
            Origin::File => ("file", None, None),
            Origin::Staff(message) => ("staff", None, *message),
            Origin::Customer(ticket, seq) => {
                ("customer", Some(ticket.customer.to_string()), Some((ticket.id, *seq)))
            }
        };
        if matches!(origin, Origin::Staff(_)) {
            self.0.push(sql!("DELETE FROM examples WHERE text = $1", text.as_str()));
        }
        let (ticket, seq) = message.unzip();
        self.0.push(sql!(
            "INSERT INTO examples (id, text, entry, origin, customer, ticket) SELECT $1, $2, $3, $4, $5, $6
             WHERE $6 IS NULL OR EXISTS (SELECT 1 FROM events WHERE ticket = $6 AND seq = $7 AND kind = 'customer_wrote')",
            Uuid::now_v7().simple().to_string(), text, expect, name, customer, ticket, seq,
        ));
    }

    pub fn drop_imported_examples(&mut self) {
        self.0.push(sql!("DELETE FROM examples WHERE origin = 'file'"));
    }

    pub fn drop_example(&mut self, id: &str) {
        self.0.push(sql!("DELETE FROM examples WHERE id = $1", id));
    }

    pub(super) fn forget_examples(&mut self, ticket: TicketId) {
        self.0.push(sql!("DELETE FROM examples WHERE ticket = $1", ticket));
    }

    pub fn keep_vector(
        &mut self,
        example: &str,
        method: &str,
        vector: &Vector,
    ) -> anyhow::Result<()> {
        let vector = BASE64_STANDARD.encode(postcard::to_stdvec(vector)?);
        self.0.push(sql!(
            "UPDATE examples SET method = $2, vector = $3 WHERE id = $1",
            example,
            method,
            vector
        ));
        Ok(())
    }
}

impl Store {
    pub async fn entries(&self) -> anyhow::Result<Vec<Written>> {
        let rows = self.all::<(String,)>(sql!("SELECT body FROM entries ORDER BY id")).await?;
        rows.iter().map(|(body,)| Ok(serde_json::from_str(body)?)).collect()
    }

    /// Newest first.
    pub async fn examples(&self, method: &str) -> anyhow::Result<Vec<StoredExample>> {
        let query = sql!(
            "SELECT id, text, entry, customer, CASE WHEN method = $1 THEN vector END FROM examples ORDER BY id DESC",
            method
        );
        let parse = |(id, text, entry, customer, stored): (_, _, _, _, Option<String>)| {
            let vector = stored
                .as_ref()
                .map(|stored| anyhow::Ok(postcard::from_bytes(&BASE64_STANDARD.decode(stored)?)?))
                .transpose()?;
            Ok(StoredExample {
                id,
                is_embedded: vector.is_some(),
                example: Example { text, entry, customer, vector: vector.unwrap_or_default() },
            })
        };
        self.all(query).await?.into_iter().map(parse).collect()
    }

    /// It changes whenever an example is added or dropped.
    pub async fn examples_version(&self) -> anyhow::Result<(i64, Option<String>)> {
        Ok(self.first(sql!("SELECT count(*), max(id) FROM examples")).await?.unwrap_or_default())
    }

    /// The id, text and entry of those that staff labelled, newest first.
    pub async fn corrections(
        &self,
        limit: i64,
    ) -> anyhow::Result<Vec<(String, String, Option<String>)>> {
        self.all(sql!(
            "SELECT id, text, entry FROM examples WHERE origin = 'staff' ORDER BY id DESC LIMIT $1",
            limit
        ))
        .await
    }
}
