//! What a model's turn reads and writes besides the log: prompts, history and attachments.

use super::{Changes, Store, sql::sql};
use crate::ticket::{Epoch, TicketId};

impl Changes {
    pub fn add_context(
        &mut self,
        ticket: TicketId,
        epoch: Epoch,
        page: &str,
        replaces_earlier: bool,
    ) {
        if replaces_earlier {
            self.forget_context(ticket);
        }
        self.0.push(sql!(
            "INSERT INTO context (ticket, epoch, page) VALUES ($1, $2, $3)",
            ticket,
            i64::from(epoch),
            page
        ));
    }

    pub fn forget_context(&mut self, ticket: TicketId) {
        self.0.push(sql!("DELETE FROM context WHERE ticket = $1", ticket));
    }

    pub fn drop_file(&mut self, ticket: TicketId, id: &str) {
        self.0.push(sql!("DELETE FROM attachments WHERE ticket = $1 AND id = $2", ticket, id));
    }

    pub fn attach(&mut self, ticket: TicketId, id: &str, base64: &str) {
        self.0.push(sql!(
            "INSERT INTO attachments (ticket, id, data) VALUES ($1, $2, $3)",
            ticket,
            id,
            base64
        ));
    }
}

impl Store {
    pub async fn context(&self, ticket: TicketId) -> anyhow::Result<Vec<String>> {
        let pages = self
            .all(sql!("SELECT page FROM context WHERE ticket = $1 ORDER BY epoch", ticket))
            .await?;
        Ok(pages.into_iter().map(|(page,)| page).collect())
    }

    pub async fn keep_prompt(&self, hash: &str, body: &str) -> anyhow::Result<()> {
        self.write(sql!(
            "INSERT INTO prompts (hash, body) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            hash,
            body
        ))
        .await
        .map(drop)
    }

    pub async fn prompt(&self, hash: &str) -> anyhow::Result<Option<String>> {
        self.value(sql!("SELECT body FROM prompts WHERE hash = $1", hash)).await
    }

    pub async fn attachment(&self, ticket: TicketId, id: &str) -> anyhow::Result<Option<String>> {
        self.value(sql!("SELECT data FROM attachments WHERE ticket = $1 AND id = $2", ticket, id))
            .await
    }
}
