//! Brings the library and the database together, for the server and the commands alike.

use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{
    config::Settings,
    knowledge::{Calibration, Library, Sync, Tally, Thresholds},
    store::{Changes, Store},
};

const CALIBRATION: &str = "calibration";

#[derive(Clone, Copy)]
pub struct Curator<'a> {
    pub library: &'a Library,
    pub store: &'a Store,
    pub settings: &'a Settings,
}

/// Tells one set of examples and thresholds from another.
#[derive(PartialEq)]
pub struct Syllabus {
    /// As `Store::examples_version` gives it.
    pub examples: (i64, Option<String>),
    pub thresholds: Option<Thresholds>,
}

impl Curator<'_> {
    /// Makes the library ready. A source that fails is fatal only if there is nothing else to answer from.
    pub async fn prepare(self, mode: Sync) -> anyhow::Result<()> {
        let synced = self.library.sync(&self.store.entries().await?, mode).await;
        let index = self.library.index();
        match synced {
            Err(error) if index.public.entries().len() == 0 => return Err(error),
            Err(error) if mode != Sync::Checking => {
                tracing::warn!("going on with the documents that there are: {error:#}")
            }
            _ => {}
        }
        if mode != Sync::Checking {
            index
                .public
                .problems()
                .chain(index.for_staff.problems())
                .for_each(|problem| tracing::warn!("skipped {problem}"));
        }
        self.study().await.map(drop)
    }

    /// Gives the library the examples and the thresholds as they are stored now.
    pub async fn study(self) -> anyhow::Result<Syllabus> {
        let (method, index) = (self.settings.knowledge.method(), &self.library.index());
        let mut stored = self.store.examples(method).await?;
        let new: Vec<_> = stored
            .iter()
            .enumerate()
            .filter(|(_, stored)| !stored.is_embedded)
            .map(|(at, stored)| (at, stored.example.text.clone()))
            .collect();
        let embedded = stream::iter(new)
            .map(|(at, text)| async move { anyhow::Ok((at, index.query(&text).await?.vector)) });
        let mut changes = Changes::default();
        for (at, vector) in embedded.buffer_unordered(4).try_collect::<Vec<_>>().await? {
            changes.keep_vector(&stored[at].id, method, &vector)?;
            stored[at].example.vector = vector;
        }
        let _ = self.store.commit(changes).await?;
        let thresholds = self.calibration().await?.map(|calibration| calibration.thresholds);
        let examples = (stored.len() as i64, stored.first().map(|newest| newest.id.clone()));
        self.library.learn(stored.into_iter().map(|stored| stored.example).collect(), thresholds);
        Ok(Syllabus { examples, thresholds })
    }

    /// `None` unless there is one for the search that is in use.
    pub async fn calibration(self) -> anyhow::Result<Option<Calibration>> {
        let stored: Option<Calibration> = self.store.note(CALIBRATION).await?;
        Ok(stored.filter(|calibration| calibration.method == self.settings.knowledge.method()))
    }

    /// What today's thresholds do with the team's examples, and new ones fitted to them. It stores nothing.
    pub async fn try_out(self, escalate: f32) -> anyhow::Result<Option<(Tally, Calibration)>> {
        let (index, method) = (self.library.index(), self.settings.knowledge.method().to_owned());
        Ok(tokio::task::spawn_blocking(move || index.calibrate(escalate, method)).await?)
    }

    pub async fn adopt(self, by: &str, calibration: &Calibration) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        changes.note(CALIBRATION, calibration)?;
        self.store.commit_as(by, "calibrate", format!("{}%", calibration.escalate), changes).await
    }
}
