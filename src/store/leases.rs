//! Work that one replica does for all.

use jiff::Timestamp;

use super::{Commit, Store, sql::sql};

impl Store {
    /// Takes the lease if it is free, or extends it for its holder.
    pub async fn hold(
        &self,
        name: &str,
        holder: &str,
        now: Timestamp,
        until: Timestamp,
    ) -> anyhow::Result<bool> {
        let upsert = "INSERT INTO leases (name, holder, until) VALUES ($1, $2, $4)
             ON CONFLICT (name) DO UPDATE SET holder = $2, until = $4 WHERE leases.holder = $2 OR leases.until <= $3";
        Ok(self.write(sql!(upsert, name, holder, now, until).guarding()).await? == Commit::Done)
    }

    pub async fn let_go(&self, holder: &str) -> anyhow::Result<()> {
        self.write(sql!("DELETE FROM leases WHERE holder = $1", holder)).await.map(drop)
    }
}
