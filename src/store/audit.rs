//! Who on the staff did what. It holds ids and names of things, and nobody's words.

use jiff::Timestamp;
use uuid::Uuid;

use super::{Changes, Store, sql::sql};

pub struct Audited {
    pub id: String,
    pub at: Timestamp,
    pub actor: String,
    pub action: String,
    pub subject: String,
}

impl Changes {
    pub fn audit(&mut self, actor: &str, action: &str, subject: impl ToString) {
        let insert =
            "INSERT INTO audit (id, at, actor, action, subject) VALUES ($1, $2, $3, $4, $5)";
        self.0.push(sql!(
            insert,
            Uuid::now_v7().simple().to_string(),
            Timestamp::now(),
            actor,
            action,
            subject.to_string()
        ));
    }
}

impl Store {
    /// Commits the changes together with their line in the audit log.
    pub async fn commit_as(
        &self,
        actor: &str,
        action: &str,
        subject: impl ToString,
        mut changes: Changes,
    ) -> anyhow::Result<()> {
        changes.audit(actor, action, subject);
        self.commit(changes).await.map(drop)
    }

    /// Newest first, from just before the one with this id.
    pub async fn audit_log(
        &self,
        before: Option<&str>,
        limit: i64,
    ) -> anyhow::Result<Vec<Audited>> {
        let query = sql!(
            "SELECT id, at, actor, action, subject FROM audit WHERE id < $1 ORDER BY id DESC LIMIT $2",
            before.unwrap_or("z"),
            limit
        );
        let parse = |(id, at, actor, action, subject)| {
            Ok(Audited { id, at: Timestamp::from_millisecond(at)?, actor, action, subject })
        };
        self.all(query).await?.into_iter().map(parse).collect()
    }
}
