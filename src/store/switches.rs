//! Pauses and blocks.

use std::collections::HashSet;

use super::{Store, sql::sql};

impl Store {
    pub async fn switches(&self) -> anyhow::Result<HashSet<String>> {
        Ok(self
            .all(sql!("SELECT name FROM switches"))
            .await?
            .into_iter()
            .map(|(name,)| name)
            .collect())
    }

    pub async fn set_switch(&self, name: &str, on: bool) -> anyhow::Result<()> {
        let statement = match on {
            true => sql!("INSERT INTO switches (name) VALUES ($1) ON CONFLICT DO NOTHING", name),
            false => sql!("DELETE FROM switches WHERE name = $1", name),
        };
        self.write(statement).await.map(drop)
    }
}
