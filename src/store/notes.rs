//! Small values that all replicas share.

use serde::{Serialize, de::DeserializeOwned};

use super::{Changes, Store, sql::sql};

impl Changes {
    pub fn note(&mut self, name: &str, value: &impl Serialize) -> anyhow::Result<()> {
        let upsert = "INSERT INTO notes (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        self.0.push(sql!(upsert, name, serde_json::to_string(value)?));
        Ok(())
    }
}

impl Store {
    pub async fn note<T: DeserializeOwned>(&self, name: &str) -> anyhow::Result<Option<T>> {
        let value: Option<String> =
            self.value(sql!("SELECT value FROM notes WHERE name = $1", name)).await?;
        Ok(value.map(|value| serde_json::from_str(&value)).transpose()?)
    }
}
