//! Keeps the index current while serving. On a shared database one replica syncs, and the others take its index.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    knowledge::{Sync, Written},
    runtime::{Runtime, passes},
    store::Changes,
};

#[derive(Default)]
pub struct Syncing {
    /// When this replica last synced, and the desk's entries as they were then.
    last: Option<(Instant, Vec<Written>)>,
    /// The hash of the shared index that is in use here.
    shared: Option<String>,
}

impl Runtime {
    /// Makes the library ready to answer from.
    pub(in crate::runtime) async fn load_knowledge(&self) -> anyhow::Result<()> {
        self.follow_the_shared_index().await?;
        let mut syncing = self.syncing.lock().await;
        if syncing.shared.is_some() {
            return self.keep_studying().await;
        }
        if !self.store.is_shared() {
            syncing.last = Some((Instant::now(), self.store.entries().await?));
        }
        self.curator().prepare(Sync::Starting).await
    }

    pub(in crate::runtime) fn sync_pause(&self) -> Duration {
        self.settings.knowledge.sync_every.get().min(Duration::from_secs(2))
    }

    pub(in crate::runtime) async fn sync_if_due(&self) -> anyhow::Result<()> {
        let (mut syncing, written, library) =
            (self.syncing.lock().await, self.store.entries().await?, self.library());
        if syncing.last.as_ref().is_some_and(|(at, then)| {
            *then == written && at.elapsed() < self.settings.knowledge.sync_every.get()
        }) {
            return Ok(());
        }
        let (before, known_fault) = (library.index(), library.failure());
        if let Err(error) = library.sync(&written, Sync::Serving).await
            && library.failure() != known_fault
        {
            tracing::warn!("going on with the last good index: {error:#}");
        }
        if self.store.is_shared() {
            let (after, mut changes) = (library.index(), Changes::default());
            let is_unchanged = Arc::ptr_eq(&before.public, &after.public)
                && Arc::ptr_eq(&before.for_staff, &after.for_staff);
            // Until the commit, nothing is known to be shared, so a failed one is made up for.
            let mut hash = syncing.shared.take().filter(|_| is_unchanged);
            if hash.is_none() || self.store.shared_index(&self.recipe()).await?.is_none() {
                let bytes = library.saved().await?;
                changes.share_index(&self.recipe(), hash.insert(passes::hash(&bytes)), &bytes);
            }
            changes.note_sync_failure(library.failure());
            let _ = self.store.commit(changes).await?;
            syncing.shared = hash;
        }
        syncing.last = Some((Instant::now(), written));
        Ok(())
    }

    pub(in crate::runtime) async fn follow_the_shared_index(&self) -> anyhow::Result<()> {
        let (true, Ok(mut syncing)) = (self.store.is_shared(), self.syncing.try_lock()) else {
            return Ok(());
        };
        let Some((hash, failure)) = self.store.shared_index(&self.recipe()).await? else {
            return Ok(());
        };
        if syncing.shared.as_ref() != Some(&hash)
            && let Some(bytes) = self.store.index_bytes(&hash).await?
        {
            self.library().adopt(bytes).await?;
            syncing.shared = Some(hash);
        }
        self.library().note_failure(failure);
        Ok(())
    }

    /// A replica with other sources, as during an upgrade, must not take this index.
    fn recipe(&self) -> String {
        passes::hash(format!(
            "{} {:?}",
            self.library().recipe(),
            self.settings.knowledge.all_sources()
        ))
    }
}
