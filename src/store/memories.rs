//! Each customer's memory files.

use super::{Changes, Store, sql::sql};
use crate::ticket::Customer;

impl Changes {
    /// `None` deletes the file.
    pub fn write_memory(&mut self, customer: &Customer, path: &str, text: Option<&str>) {
        self.0.push(match text {
            Some(text) => sql!(
                "INSERT INTO memories (customer, path, text) VALUES ($1, $2, $3)
                 ON CONFLICT (customer, path) DO UPDATE SET text = $3",
                customer.to_string(),
                path,
                text,
            ),
            None => sql!(
                "DELETE FROM memories WHERE customer = $1 AND path = $2",
                customer.to_string(),
                path
            ),
        });
    }

    pub fn forget_memory_without_tickets(&mut self, customer: &Customer) {
        let delete = "DELETE FROM memories WHERE customer = $1 AND NOT EXISTS (SELECT 1 FROM tickets WHERE customer = $1)";
        self.0.push(sql!(delete, customer.to_string()));
    }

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
