//! SQLite with one writer, which commits everything that is waiting under one disk sync.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, ensure};
use futures_util::future::select_all;
use sqlx::{
    ConnectOptions, Connection, SqliteConnection,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous},
};
use tokio::sync::{Mutex, MutexGuard, mpsc, oneshot};

use super::{Changes, Commit, Older, migrations};

const READERS: usize = 3;
/// 256 KiB. Every commit empties a reader's cache, so a larger one would only take up memory.
const READER_CACHE: &str = "-256";
const GROUP_SIZE: usize = 256;

type Write = (Changes, oneshot::Sender<anyhow::Result<Commit>>);

#[derive(Clone)]
pub struct Database {
    /// sqlx's pool pings a connection whenever it gets one back, which costs as much as a read.
    readers: Arc<[Mutex<SqliteConnection>]>,
    writes: mpsc::Sender<Write>,
}

impl Database {
    pub async fn open(file: &Path, older: Older) -> anyhow::Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(file)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("secure_delete", "on")
            .busy_timeout(Duration::from_secs(10));
        let mut writer = options.connect().await?;
        migrations::run(&mut writer, older).await?;
        let mut connections = vec![];
        for _ in 0..READERS {
            connections.push(Mutex::new(
                options.clone().pragma("cache_size", READER_CACHE).connect().await?,
            ));
        }
        let (writes, waiting) = mpsc::channel(4 * GROUP_SIZE);
        tokio::spawn(write_in_groups(writer, waiting));
        Ok(Self { readers: connections.into(), writes })
    }

    /// The first to come free, so that no read waits behind a long search.
    pub async fn reader(&self) -> MutexGuard<'_, SqliteConnection> {
        match self.readers.iter().find_map(|connection| connection.try_lock().ok()) {
            Some(idle) => idle,
            None => {
                select_all(self.readers.iter().map(|connection| Box::pin(connection.lock())))
                    .await
                    .0
            }
        }
    }

    pub async fn commit(&self, changes: Changes) -> anyhow::Result<Commit> {
        let (report, result) = oneshot::channel();
        self.writes.send((changes, report)).await.map_err(|_| anyhow!("the writer stopped"))?;
        result.await.context("the writer stopped")?
    }

    pub async fn truncate_log(&self) -> anyhow::Result<()> {
        let checkpoint = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
        let blocked: bool = checkpoint.fetch_one(&mut *self.reader().await).await?;
        ensure!(!blocked, "another connection kept the write-ahead log from being emptied");
        Ok(())
    }
}

async fn write_in_groups(mut connection: SqliteConnection, mut waiting: mpsc::Receiver<Write>) {
    let mut group = vec![];
    while waiting.recv_many(&mut group, GROUP_SIZE).await > 0 {
        let mut refused = vec![];
        let outcome = loop {
            match write_group(&mut connection, &group).await {
                Ok(Some((culprit, result))) => refused.push((group.remove(culprit).1, result)),
                ended => break ended.map(|_| Commit::Done),
            }
        };
        let result =
            || outcome.as_ref().copied().map_err(|error| anyhow!("could not commit: {error}"));
        group.drain(..).for_each(|(_, waiter)| drop(waiter.send(result())));
        // Only now, since what they conflict with may be in this group, and they will want to read it.
        refused.into_iter().for_each(|(waiter, own)| drop(waiter.send(result().and(own))));
    }
}

/// Commits the whole group, or else nothing, and names the write that stood in the way.
/// That is rare enough that starting again is cheaper than a savepoint for every write.
async fn write_group(
    connection: &mut SqliteConnection,
    group: &[Write],
) -> sqlx::Result<Option<(usize, anyhow::Result<Commit>)>> {
    let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
    for (position, (changes, _)) in group.iter().enumerate() {
        match changes.apply(&mut *transaction).await {
            Ok(Commit::Done) => {}
            other => return Ok(Some((position, other.map_err(Into::into)))),
        }
    }
    transaction.commit().await?;
    Ok(None)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_read_takes_whichever_connection_comes_free() -> anyhow::Result<()> {
        let folder = tempfile::tempdir()?;
        let database = Database::open(&folder.path().join("baton.db"), Older::Upgrade).await?;
        for freed in 0..READERS {
            let locks = database.readers.iter().map(|connection| connection.try_lock());
            let mut busy = locks.collect::<Result<Vec<_>, _>>()?;
            let mut waiting = Box::pin(database.reader());
            assert!((&mut waiting).now_or_never().is_none());
            drop(busy.remove(freed));
            assert!(waiting.now_or_never().is_some());
        }
        Ok(())
    }
}
