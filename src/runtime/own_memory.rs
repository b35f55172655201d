//! What a customer can do to what Baton remembers of them.

use super::{Error, Runtime};
use crate::{
    memory::{self, Files},
    store::Changes,
    ticket::{Customer, Input, Rejection},
};

impl Runtime {
    /// Adds the customer's own words, in a file whose name tells the model that they take precedence.
    pub async fn remember(&self, customer: &Customer, text: &str) -> Result<(), Error> {
        self.refuse_if_blocked(customer).await?;
        let (said, mut files) =
            (memory::hear(text)?, Files::new(self.store.memory(customer).await?));
        files.add_correction(&said.text).map_err(|_| Rejection::MemoryFull)?;
        let mut changes = Changes::default();
        for (path, text) in files.into_changes() {
            changes.write_memory(customer, &path, text.as_deref());
        }
        Ok(self.store.commit(changes).await.map(drop)?)
    }

    /// The model's histories of their tickets go too, since those hold copies.
    pub async fn forget_memory(&self, customer: &Customer) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        changes.forget_memory(customer);
        for ticket in self.store.tickets_of(customer, i64::MAX).await? {
            changes.forget_context(ticket.id);
        }
        let _ = self.store.commit(changes).await?;
        let mut running = self.store.tickets_of(customer, i64::MAX).await?;
        running.retain(|ticket| ticket.running_turn().is_some());
        self.submit_to_all(&running, Input::MemoryErased).await?;
        self.store.scrub().await
    }
}
