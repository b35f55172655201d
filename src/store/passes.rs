//! Sign-in links and staff sessions, stored by the hash of their secret.

use jiff::Timestamp;

use super::{Changes, Store, sql::sql};
use crate::ticket::Agent;

#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum PassKind {
    Link,
    Session,
}

impl Changes {
    pub fn grant_pass(
        &mut self,
        kind: PassKind,
        hash: &str,
        agent: &Agent,
        expires_at: Timestamp,
    ) -> anyhow::Result<()> {
        self.0.push(sql!(
            "INSERT INTO passes (hash, kind, agent, expires_at) VALUES ($1, $2, $3, $4)",
            hash,
            <&str>::from(kind),
            serde_json::to_string(agent)?,
            expires_at,
        ));
        Ok(())
    }

    /// A conflict if the pass is already gone, so that a link works once.
    pub fn revoke_pass(&mut self, hash: &str) {
        self.0.push(sql!("DELETE FROM passes WHERE hash = $1", hash).guarding());
    }

    pub fn drop_expired_passes(&mut self, now: Timestamp) {
        self.0.push(sql!("DELETE FROM passes WHERE expires_at <= $1", now));
    }
}

impl Store {
    pub async fn pass_holder(
        &self,
        kind: PassKind,
        hash: &str,
        now: Timestamp,
    ) -> anyhow::Result<Option<Agent>> {
        let query = sql!(
            "SELECT agent FROM passes WHERE hash = $1 AND kind = $2 AND expires_at > $3",
            hash,
            <&str>::from(kind),
            now,
        );
        let row = self.first::<(String,)>(query).await?;
        Ok(row.map(|(agent,)| serde_json::from_str(&agent)).transpose()?)
    }

    pub async fn anyone_signed_in(&self, now: Timestamp) -> anyhow::Result<bool> {
        let query =
            sql!("SELECT hash FROM passes WHERE kind = 'session' AND expires_at > $1 LIMIT 1", now);
        Ok(self.first::<(String,)>(query).await?.is_some())
    }
}
