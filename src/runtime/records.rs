//! Lends a turn the part of the store that it may read.

use async_trait::async_trait;

use crate::{
    agent::Records,
    store::Store,
    ticket::{Customer, Logged, Seq, Ticket, TicketId},
};

#[async_trait]
impl Records for Store {
    async fn events(
        &self,
        ticket: TicketId,
        after: Seq,
        limit: i64,
    ) -> anyhow::Result<Vec<Logged>> {
        self.events(ticket, after, limit).await
    }

    async fn context(&self, ticket: TicketId) -> anyhow::Result<Vec<String>> {
        self.context(ticket).await
    }

    async fn prompt(&self, hash: &str) -> anyhow::Result<Option<String>> {
        self.prompt(hash).await
    }

    async fn memory(&self, customer: &Customer) -> anyhow::Result<Vec<(String, String)>> {
        self.memory(customer).await
    }

    async fn tickets_of(&self, customer: &Customer, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        self.tickets_of(customer, limit).await
    }

    async fn attachment(&self, ticket: TicketId, id: &str) -> anyhow::Result<Option<String>> {
        self.attachment(ticket, id).await
    }
}
