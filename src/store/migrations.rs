//! Brings a database to this version's format.

use anyhow::{anyhow, ensure};
use sqlx::{
    Acquire,
    migrate::{Migrate, MigrateError, Migrator},
};

static MIGRATIONS: Migrator = sqlx::migrate!();

/// What to do with a database of an older version, which may still be serving from it.
#[derive(Clone, Copy, PartialEq)]
pub enum Older {
    Upgrade,
    Refuse,
}

pub(super) async fn run<C: Migrate>(connection: &mut C, older: Older) -> anyhow::Result<()>
where
    for<'a> &'a mut C: Acquire<'a, Connection = &'a mut C>,
{
    if older == Older::Refuse {
        // An empty database has no such table.
        let applied = connection
            .list_applied_migrations(&MIGRATIONS.table_name)
            .await
            .map_or(0, |all| all.len());
        ensure!(
            applied == 0 || applied >= MIGRATIONS.iter().len(),
            "it is from an older version of Baton. Back it up, and let `baton serve` upgrade it."
        );
    }
    MIGRATIONS.run(connection).await.map_err(|error| match error {
        MigrateError::VersionMissing(_) => {
            anyhow!("it was written by a newer version of Baton. Upgrade this one.")
        }
        other => other.into(),
    })
}
