//! Copies of a whole SQLite database: as a file, or in PostgreSQL.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use futures_util::{Stream, TryStreamExt};
use sha2::{Digest, Sha256};
use sqlx::{
    AssertSqlSafe, ConnectOptions, PgConnection, SqliteConnection, sqlite::SqliteConnectOptions,
};

use super::{Backend, Store};

const BATCH_BYTES: usize = 4 << 20;

/// How many rows there are, and a hash of them that does not depend on their order.
#[derive(Default, PartialEq)]
struct Fingerprint(u64, u128);

impl Store {
    /// Copies a SQLite file of any version, as it is. `to` must be empty or absent.
    pub async fn back_up(file: &Path, to: &Path) -> anyhow::Result<()> {
        let mut database = SqliteConnectOptions::new().filename(file).connect().await?;
        let to = to.to_str().context("the path is not UTF-8")?;
        sqlx::query("VACUUM INTO $1").bind(to).execute(&mut database).await?;
        Ok(())
    }

    /// Commits only if every row reads back the same. Returns each table's number of rows.
    pub async fn copy_to(&self, target: &Self) -> anyhow::Result<Vec<(String, u64)>> {
        let (Backend::Sqlite(database), Backend::Postgres(pool)) = (&self.0, &target.0) else {
            bail!("set database_url to the PostgreSQL to move to")
        };
        let (mut reader, mut transaction) = (database.reader().await, pool.begin().await?);
        let (mut source, mut copied) = (sqlx::Connection::begin(&mut *reader).await?, vec![]);
        sqlx::query("SET LOCAL idle_in_transaction_session_timeout = 0")
            .execute(&mut *transaction)
            .await?;
        let tables = "SELECT t.name, group_concat('''' || c.name || ''', \"' || c.name || '\"') FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND t.name NOT GLOB '*sql*' GROUP BY t.name";
        for (table, fields) in
            sqlx::query_as::<_, (String, String)>(tables).fetch_all(&mut *source).await?
        {
            let rows = copy_table(&table, &fields, &mut source, &mut transaction)
                .await
                .with_context(|| format!("nothing was moved, because of the table {table}"))?;
            copied.push((table, rows));
        }
        transaction.commit().await?;
        Ok(copied)
    }
}

async fn copy_table(
    table: &str,
    fields: &str,
    source: &mut SqliteConnection,
    target: &mut PgConnection,
) -> anyhow::Result<u64> {
    let rows_as = |function| {
        sqlx::SqlSafeStr::into_sql_str(AssertSqlSafe(format!(
            "SELECT CAST({function}({fields}) AS TEXT) FROM {table}"
        )))
    };
    let any_row = sqlx::query(AssertSqlSafe(format!("SELECT 1 FROM {table} LIMIT 1")))
        .fetch_optional(&mut *target)
        .await?;
    ensure!(any_row.is_none(), "it has rows in PostgreSQL already. Move into an empty database");

    let (mut rows, mut batch) = (
        sqlx::query_scalar::<_, String>(rows_as("json_object")).fetch(&mut *source),
        String::new(),
    );
    loop {
        let row = rows.try_next().await?;
        if !batch.is_empty() && (row.is_none() || batch.len() > BATCH_BYTES) {
            let insert = format!(
                "INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, $1::json)"
            );
            sqlx::query(AssertSqlSafe(insert))
                .bind(format!("[{}]", &std::mem::take(&mut batch)[1..]))
                .execute(&mut *target)
                .await?;
        }
        let Some(row) = row else { break };
        batch.extend([",", &row]);
    }
    drop(rows);

    let original = fingerprint(sqlx::query_scalar(rows_as("json_object")).fetch(source)).await?;
    ensure!(
        original
            == fingerprint(sqlx::query_scalar(rows_as("json_build_object")).fetch(target)).await?,
        "its copy differs"
    );
    Ok(original.0)
}

async fn fingerprint(
    mut rows: impl Stream<Item = sqlx::Result<String>> + Unpin,
) -> anyhow::Result<Fingerprint> {
    let mut all = Fingerprint::default();
    while let Some(row) = rows.try_next().await? {
        let hash = Sha256::digest(serde_json::from_str::<serde_json::Value>(&row)?.to_string());
        all =
            Fingerprint(all.0 + 1, all.1.wrapping_add(u128::from_le_bytes(hash[..16].try_into()?)));
    }
    Ok(all)
}
