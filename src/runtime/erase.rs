use super::Runtime;
use crate::{
    store::Changes,
    ticket::{Customer, Input},
};

const BATCH: i64 = 256;

impl Runtime {
    /// Closes the customer's tickets and removes their words. Anonymous counts stay.
    pub async fn erase(&self, customer: &Customer) -> anyhow::Result<()> {
        loop {
            let tickets = self.store.tickets_of(customer, BATCH).await?;
            if tickets.is_empty() {
                break;
            }
            self.submit_to_all(&tickets, Input::Erase).await?;
        }
        let mut changes = Changes::default();
        changes.forget_spending(customer);
        let _ = self.store.commit(changes).await?;
        self.curator().study().await?;
        // Last, because a turn that was still running could have written to it.
        self.forget_memory(customer).await
    }
}
