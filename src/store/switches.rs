//! Pauses and blocks.

use std::collections::HashSet;

use super::{Changes, Store, sql::sql};

impl Store {
    pub async fn switches(&self) -> anyhow::Result<HashSet<String>> {
        Ok(self
            .all(sql!("SELECT name FROM switches"))
            .await?
            .into_iter()
            .map(|(name,)| name)
            .collect())
    }
}

impl Changes {
    pub fn set_switch(&mut self, name: &str, on: bool) {
        self.0.push(match on {
            true => sql!("INSERT INTO switches (name) VALUES ($1) ON CONFLICT DO NOTHING", name),
            false => sql!("DELETE FROM switches WHERE name = $1", name),
        });
    }
}
