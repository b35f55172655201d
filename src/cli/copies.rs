//! `baton backup` and `baton migrate`.

use std::path::Path;

use anstream::println;
use anyhow::{Context, ensure};

use super::database;
use crate::{config::Settings, store::Store};

pub async fn back_up(settings: &Settings, file: &Path) -> anyhow::Result<()> {
    ensure!(!file.exists(), "{} exists already. Name a new file", file.display());
    ensure!(settings.database_url.is_none(), "back PostgreSQL up with pg_dump");
    let database = database::existing_file(settings)?;
    let write = async {
        // Only its owner can read it, and it takes its name only once it is whole.
        let partial =
            tempfile::NamedTempFile::new_in(std::path::absolute(file)?.with_file_name(""))?;
        Store::back_up(&database, partial.path()).await?;
        partial.as_file().sync_all()?;
        anyhow::Ok(partial.persist_noclobber(file)?)
    };
    write.await.with_context(|| format!("could not write {}", file.display()))?;
    println!("Wrote {}.", file.display());
    Ok(())
}

pub async fn migrate(settings: &Settings) -> anyhow::Result<()> {
    let on_sqlite = Settings { database_url: None, ..settings.clone() };
    database::open_existing(&on_sqlite).await?;
    let (source, _lock) = database::open_to_serve(&on_sqlite).await?;
    for (table, rows) in source.copy_to(&database::open_existing(settings).await?).await? {
        println!("{rows:>10}  {table}");
    }
    println!(
        "Copied, and read back the same. The SQLite file is left as it was: delete it once you are content."
    );
    Ok(())
}
