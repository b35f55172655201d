//! Each customer's memory files.

use super::{Changes, Store, sql::sql};
use crate::ticket::Customer;

impl Changes {
    pub fn forget_memory(&mut self, customer: &Customer) {
        self.0.push(sql!("DELETE FROM memories WHERE customer = $1", customer.to_string()));
    }
}

impl Store {
    /// Paths and their text.
    pub async fn memory(&self, customer: &Customer) -> anyhow::Result<Vec<(String, String)>> {
        self.all(sql!(
            "SELECT path, text FROM memories WHERE customer = $1 ORDER BY path",
            customer.to_string()
        ))
        .await
    }
}
