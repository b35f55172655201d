//! What people can do to what Baton remembers of a customer.

use serde_json::json;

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
        let said = memory::hear(text)?;
        self.edit_memory(customer, |files| files.add_correction(&said.text)).await
    }

    /// For staff. Empty text deletes the file.
    pub async fn rewrite_memory(
        &self,
        customer: &Customer,
        path: &str,
        text: &str,
    ) -> Result<(), Error> {
        let command = match text.trim() {
            "" => json!({"command": "delete", "path": path}),
            _ => json!({"command": "create", "path": path, "file_text": text}),
        };
        let command = serde_json::from_value(command).map_err(anyhow::Error::from)?;
        self.edit_memory(customer, |files| files.run(command).map(drop)).await
    }

    async fn edit_memory(
        &self,
        customer: &Customer,
        edit: impl FnOnce(&mut Files) -> Result<(), String>,
    ) -> Result<(), Error> {
        let mut files = Files::new(self.store.memory(customer).await?);
        edit(&mut files).map_err(|_| Rejection::MemoryFull)?;
        let mut changes = Changes::default();
        for (path, text) in files.into_changes() {
            changes.write_memory(customer, &path, text.as_deref());
        }
        Ok(self.commit_memory(customer, changes).await?)
    }

    pub async fn forget_memory(&self, customer: &Customer) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        changes.forget_memory(customer);
        self.commit_memory(customer, changes).await?;
        self.store.scrub().await
    }

    /// The model's histories of their tickets go too, and their cards are redrawn, since both hold copies.
    async fn commit_memory(&self, customer: &Customer, mut changes: Changes) -> anyhow::Result<()> {
        for ticket in self.store.tickets_of(customer, i64::MAX).await? {
            changes.forget_context(ticket.id);
        }
        let _ = self.store.commit(changes).await?;
        let mut open = self.store.tickets_of(customer, i64::MAX).await?;
        open.retain(|ticket| !ticket.is_resolved());
        self.submit_to_all(&open, Input::MemoryChanged).await
    }
}
