//! Sign-in links and staff sessions, stored by the hash of their secret.

use jiff::Timestamp;

use super::{Changes, Store, sql::sql, team::member};
use crate::{handoff::Member, ticket::Agent};

#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum PassKind {
    Link,
    Session,
}

impl Changes {
    pub fn grant_pass(&mut self, kind: PassKind, hash: &str, agent: &Agent, expires_at: Timestamp) {
        self.0.push(sql!(
            "INSERT INTO passes (hash, kind, agent, expires_at) VALUES ($1, $2, $3, $4)",
            hash,
            <&str>::from(kind),
            agent.id.as_str(),
            expires_at
        ));
    }

    /// A conflict if the pass is already gone, so that a link works once.
    pub fn revoke_pass(&mut self, hash: &str) {
        self.0.push(sql!("DELETE FROM passes WHERE hash = $1", hash).guarding());
    }

    pub fn revoke_passes_of(&mut self, agent: &Agent) {
        self.0.push(sql!("DELETE FROM passes WHERE agent = $1", agent.id.as_str()));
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
    ) -> anyhow::Result<Option<Member>> {
        let query = sql!(
            "SELECT id, name, role, available, (SELECT count(*) FROM tickets WHERE assignee = staff.id)
             FROM passes JOIN staff ON id = agent WHERE hash = $1 AND kind = $2 AND expires_at > $3",
            hash,
            <&str>::from(kind),
            now,
        );
        self.first(query).await?.map(member).transpose()
    }

    /// For each agent's id, how many sessions they have.
    pub async fn sessions(&self, now: Timestamp) -> anyhow::Result<Vec<(String, i64)>> {
        self.all(sql!("SELECT agent, count(*) FROM passes WHERE kind = 'session' AND expires_at > $1 GROUP BY agent", now)).await
    }
}
