//! Opens the database that the settings name.

use std::{
    fs::{DirBuilder, File, TryLockError},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use secrecy::ExposeSecret;

use crate::{
    config::Settings,
    store::{Older, Store},
};

/// For `serve`, which must be the only one on a SQLite file. Keep the lock while serving.
pub async fn open_to_serve(settings: &Settings) -> anyhow::Result<(Store, Option<File>)> {
    make_data_dir(settings)?;
    let lock = match settings.database_url {
        Some(_) => None,
        None => Some(lock_data_dir(settings)?),
    };
    let (store, file) = (open(settings, Older::Upgrade).await?, sqlite_file(settings));
    // Once it has served from PostgreSQL, the two can no longer be joined.
    if lock.is_none() && file.exists() && !store.has_tickets().await? {
        ensure!(
            !Store::sqlite(&file, Older::Refuse).await?.has_tickets().await?,
            "{} has tickets, and PostgreSQL has none. Bring them along with `baton migrate`, or move that file away.",
            file.display()
        );
    }
    Ok((store, lock))
}

/// For the other commands, where a missing database means a wrong folder.
pub async fn open_existing(settings: &Settings) -> anyhow::Result<Store> {
    if settings.database_url.is_none() {
        existing_file(settings)?;
    }
    open(settings, Older::Refuse).await
}

pub fn existing_file(settings: &Settings) -> anyhow::Result<PathBuf> {
    let file = sqlite_file(settings);
    ensure!(
        file.exists(),
        "there is no database at {}. Use the same folder and settings as `baton serve`.",
        file.display()
    );
    Ok(file)
}

/// For the commands that may come before the first `serve`.
pub async fn open_or_create(settings: &Settings) -> anyhow::Result<Store> {
    make_data_dir(settings)?;
    open(settings, Older::Refuse).await
}

/// For `check`, which makes nothing: a SQLite database that does not exist yet is stood in for.
pub async fn open_or_borrow(settings: &Settings, scratch: &Path) -> anyhow::Result<Store> {
    if settings.database_url.is_some() || sqlite_file(settings).exists() {
        open(settings, Older::Refuse).await
    } else {
        Store::sqlite(&scratch.join("empty.db"), Older::Refuse).await
    }
}

async fn open(settings: &Settings, older: Older) -> anyhow::Result<Store> {
    match &settings.database_url {
        Some(url) => Store::postgres(url.expose_secret(), older).await,
        None => Store::sqlite(&sqlite_file(settings), older).await,
    }
}

fn sqlite_file(settings: &Settings) -> PathBuf {
    settings.data_dir.join("baton.db")
}

fn make_data_dir(settings: &Settings) -> anyhow::Result<()> {
    let folder = &settings.data_dir;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .with_context(|| format!("could not write to data_dir {}", folder.display()))
}

fn lock_data_dir(settings: &Settings) -> anyhow::Result<File> {
    let lock = File::create(settings.data_dir.join("serve.lock"))
        .with_context(|| format!("could not write to data_dir {}", settings.data_dir.display()))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => bail!(
            "another `baton serve` is using {}. Stop it, or set another BATON_DATA_DIR. \
             Several replicas need PostgreSQL.",
            sqlite_file(settings).display()
        ),
        Err(TryLockError::Error(error)) => Err(error).context("could not lock data_dir"),
    }
}
