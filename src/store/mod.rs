//! All SQL. Each query is written once and runs on both SQLite and PostgreSQL.
//!
//! Reads are methods of [`Store`]. Writes are collected in [`Changes`] and committed together.

mod audit;
mod bookmarks;
mod context;
mod copies;
mod incidents;
mod indexes;
mod knowledge;
mod leases;
mod memories;
mod migrations;
mod notes;
mod outbox;
mod passes;
mod postgres;
mod queues;
mod receipts;
mod spending;
mod sql;
mod sqlite;
mod switches;
mod team;
mod tickets;
mod totals;

use std::path::Path;

use anyhow::Context;
pub use audit::Audited;
pub use incidents::Incident;
pub use knowledge::{Origin, StoredExample};
pub use migrations::Older;
pub use outbox::{Delivery, Lane};
pub use passes::PassKind;
pub use receipts::Receipt;
use sql::{Row, Statement};
use sqlx::PgPool;
pub use tickets::Stored;
pub use totals::Uncounted;

#[derive(Clone)]
pub struct Store(Backend);

#[derive(Clone)]
enum Backend {
    Sqlite(sqlite::Database),
    Postgres(PgPool),
}

/// Writes that take effect together or not at all.
#[derive(Default)]
pub struct Changes(Vec<Statement>);

#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Done,
    /// A row was not as the changes expected, because someone else wrote first. Nothing changed.
    Conflict,
}

impl Store {
    pub async fn sqlite(file: &Path, older: Older) -> anyhow::Result<Self> {
        let database = sqlite::Database::open(file, older).await;
        Ok(Self(Backend::Sqlite(
            database.with_context(|| format!("could not open {}", file.display()))?,
        )))
    }

    pub async fn postgres(url: &str, older: Older) -> anyhow::Result<Self> {
        let pool = postgres::connect(url, older).await;
        Ok(Self(Backend::Postgres(pool.context("could not open the database at database_url")?)))
    }

    /// Whether other processes may be serving from the same database.
    pub fn is_shared(&self) -> bool {
        matches!(self.0, Backend::Postgres(_))
    }

    pub async fn ping(&self) -> anyhow::Result<()> {
        self.value::<i64>(sql::sql!("SELECT count(*) FROM leases")).await.map(drop)
    }

    /// Returns once the changes are on disk.
    pub async fn commit(&self, changes: Changes) -> anyhow::Result<Commit> {
        match &self.0 {
            _ if changes.0.is_empty() => Ok(Commit::Done),
            Backend::Sqlite(database) => database.commit(changes).await,
            Backend::Postgres(pool) => Box::pin(postgres::commit(pool, changes)).await,
        }
    }

    /// Overwrites deleted text that would otherwise linger in SQLite's write-ahead log.
    pub async fn scrub(&self) -> anyhow::Result<()> {
        match &self.0 {
            Backend::Sqlite(database) => database.truncate_log().await,
            Backend::Postgres(_) => Ok(()),
        }
    }

    async fn write(&self, statement: Statement) -> anyhow::Result<Commit> {
        self.commit(Changes(vec![statement])).await
    }

    async fn all<T: Row>(&self, statement: Statement) -> anyhow::Result<Vec<T>> {
        Ok(match &self.0 {
            Backend::Sqlite(database) => statement.fetch(&mut *database.reader().await).await?,
            // Boxed, or every waiting request and turn would hold room for opening a connection.
            Backend::Postgres(pool) => {
                statement.fetch(&mut *Box::pin(pool.acquire()).await?).await?
            }
        })
    }

    /// The one column of the first row.
    async fn value<T>(&self, statement: Statement) -> anyhow::Result<Option<T>>
    where
        (T,): Row,
    {
        Ok(self.first::<(T,)>(statement).await?.map(|(value,)| value))
    }

    async fn first<T: Row>(&self, statement: Statement) -> anyhow::Result<Option<T>> {
        Ok(self.all(statement).await?.into_iter().next())
    }
}
