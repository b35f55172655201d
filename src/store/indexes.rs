//! The search index, as replicas share it.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{Changes, Store, sql::sql};

impl Changes {
    pub fn share_index(&mut self, recipe: &str, hash: &str, bytes: &[u8]) {
        self.0.push(sql!("DELETE FROM indexes"));
        self.0.push(sql!(
            "INSERT INTO indexes (recipe, hash, body) VALUES ($1, $2, $3)",
            recipe,
            hash,
            BASE64_STANDARD.encode(bytes)
        ));
    }

    pub fn note_sync_failure(&mut self, failure: Option<String>) {
        self.0.push(sql!("UPDATE indexes SET failure = $1", failure));
    }
}

impl Store {
    /// Its hash, and why the last sync failed if it did.
    pub async fn shared_index(
        &self,
        recipe: &str,
    ) -> anyhow::Result<Option<(String, Option<String>)>> {
        self.first(sql!("SELECT hash, failure FROM indexes WHERE recipe = $1", recipe)).await
    }

    pub async fn index_bytes(&self, hash: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let body: Option<String> =
            self.value(sql!("SELECT body FROM indexes WHERE hash = $1", hash)).await?;
        Ok(body.map(|body| BASE64_STANDARD.decode(body)).transpose()?)
    }
}
