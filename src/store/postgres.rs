use std::time::Duration;

use sqlx::{Connection, PgConnection, PgPool, postgres::PgPoolOptions};

use super::{Changes, Commit, Older, migrations};

const CONNECTIONS: u32 = 16;

pub async fn connect(url: &str, older: Older) -> anyhow::Result<PgPool> {
    // A pool would retry until it timed out, and then hide the cause.
    let mut first = PgConnection::connect(url).await?;
    migrations::run(&mut first, older).await?;
    first.close().await?;
    // A replica that freezes in a transaction must not keep its locks from the others.
    let options =
        PgPoolOptions::new().max_connections(CONNECTIONS).after_connect(|connection, _| {
            Box::pin(async {
                sqlx::query("SET idle_in_transaction_session_timeout = '5s'")
                    .execute(connection)
                    .await
                    .map(drop)
            })
        });
    Ok(options.acquire_timeout(Duration::from_secs(10)).connect_lazy(url)?)
}

pub async fn commit(pool: &PgPool, changes: Changes) -> anyhow::Result<Commit> {
    let mut transaction = pool.begin().await?;
    let commit = changes.apply(&mut *transaction).await?;
    match commit {
        Commit::Done => transaction.commit().await?,
        Commit::Conflict => transaction.rollback().await?,
    }
    Ok(commit)
}
