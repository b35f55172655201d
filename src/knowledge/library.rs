//! Keeps the index current. Tickets search the last good one while the next is built beside it.

use std::{
    collections::HashMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{
    Corpus, Embedder, Entry, Example, Index, Settings, Thresholds,
    indexing::rebuild,
    lessons::Lessons,
    settings::{DEFAULT_MODEL, Search, Source},
    sources::{self, Document},
};

/// Raise it when documents are read differently or the snapshot changes shape. Old ones are then rebuilt.
const FORMAT: u32 = 3;
const DESK: &str = "the desk";

pub struct Library {
    settings: Settings,
    /// Where the index is kept between starts.
    file: Option<PathBuf>,
    current: Mutex<Arc<Index>>,
    /// When each site was last crawled. Held while syncing.
    crawled: tokio::sync::Mutex<HashMap<String, Timestamp>>,
    /// Why the last sync failed, if it did.
    failure: Mutex<Option<String>>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    public: Arc<Corpus>,
    for_staff: Arc<Corpus>,
    crawled: HashMap<String, Timestamp>,
}

/// An entry that was written in the desk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub entry: Entry,
    pub staff_only: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sync {
    /// Nothing is being served yet: it takes every core, and crawls only sites that it has never read.
    Starting,
    /// It leaves room for tickets, and crawls the sites that are due.
    Serving,
    /// It crawls every site.
    Checking,
}

impl Library {
    /// With the index that was saved in `folder`, if that was made in the same way. Sync it before use.
    pub async fn open(settings: &Settings, folder: Option<&Path>) -> anyhow::Result<Self> {
        let file = folder.map(|folder| folder.join("index.bin"));
        let saved = file.clone().map(|file| (file, recipe(settings)));
        let saved = tokio::task::spawn_blocking(|| {
            saved.and_then(|(file, recipe)| restore(&fs::read(file).ok()?, &recipe))
        });
        let embedder = match settings.search {
            Search::Hybrid => Some(Arc::new(Embedder::start(settings).await?)),
            Search::Keyword => None,
        };
        let Snapshot { public, for_staff, crawled } = saved.await?.unwrap_or(Snapshot {
            public: Arc::default(),
            for_staff: Arc::default(),
            crawled: HashMap::new(),
        });
        let index = Index {
            public,
            for_staff,
            embedder,
            lessons: Arc::default(),
            thresholds: Thresholds::DEFAULT,
            has_the_default_model: settings.method() == DEFAULT_MODEL,
        };
        Ok(Self {
            settings: settings.clone(),
            file,
            current: Mutex::new(Arc::new(index)),
            crawled: crawled.into(),
            failure: Mutex::default(),
        })
    }

    pub fn index(&self) -> Arc<Index> {
        self.current.lock().clone()
    }

    pub fn failure(&self) -> Option<String> {
        self.failure.lock().clone()
    }

    pub fn note_failure(&self, failure: Option<String>) {
        *self.failure.lock() = failure;
    }

    pub fn recipe(&self) -> String {
        recipe(&self.settings)
    }

    /// The index as it was last saved, for another replica to adopt.
    pub async fn saved(&self) -> anyhow::Result<Vec<u8>> {
        Ok(tokio::fs::read(self.file.as_ref().context("the index is not saved")?).await?)
    }

    pub async fn adopt(&self, saved: Vec<u8>) -> anyhow::Result<()> {
        let (mut crawled, recipe) = (self.crawled.lock().await, self.recipe());
        let snapshot = tokio::task::spawn_blocking(move || restore(&saved, &recipe))
            .await?
            .context("the shared index is damaged")?;
        crawled.clone_from(&snapshot.crawled);
        self.install(snapshot).await
    }

    pub fn learn(&self, examples: Vec<Example>, thresholds: Option<Thresholds>) {
        let lessons = Arc::new(Lessons::new(examples));
        self.change(|index| {
            (index.lessons, index.thresholds) = (lessons, thresholds.unwrap_or(Thresholds::DEFAULT))
        });
    }

    /// A source that cannot be read keeps what it had, and is the error. So is one that is empty, which keeps nothing. The others are still synced.
    pub async fn sync(&self, written: &[Written], mode: Sync) -> anyhow::Result<()> {
        let result = self.try_sync(written, mode).await;
        self.note_failure(result.as_ref().err().map(|error| format!("{error:#}")));
        result
    }

    async fn try_sync(&self, written: &[Written], mode: Sync) -> anyhow::Result<()> {
        let mut crawled = self.crawled.lock().await;
        let (before, crawled_before, mut failure) = (self.index(), crawled.clone(), Ok(()));
        let mut for_staff = before.for_staff.clone();
        let mut public = before.public.clone();
        let (all, mut staff_documents) = (self.settings.all_sources(), vec![]);
        for (corpus, staff_only) in [(&mut for_staff, true), (&mut public, false)] {
            let entries = written
                .iter()
                .filter(|written| written.staff_only == staff_only)
                .map(|written| written.entry.clone());
            let mut documents = vec![Arc::new(Document {
                source: DESK.into(),
                name: DESK.into(),
                entries: entries.collect(),
                ..Document::default()
            })];
            for source in all.iter().filter(|source| source.staff_only == staff_only) {
                let name = source.name();
                let had: Vec<_> = corpus
                    .documents
                    .iter()
                    .filter(|document| document.source == name)
                    .cloned()
                    .collect();
                let mut read = match self.read(source.clone(), &had, mode, &mut crawled).await {
                    Ok(read) => {
                        failure = failure.and(has_entries(&name, &read));
                        read
                    }
                    Err(error) => {
                        failure = Err(error);
                        had
                    }
                };
                let staff_sites = all
                    .iter()
                    .filter(|other| other.staff_only && !staff_only)
                    .filter_map(|other| other.url.as_ref());
                for (own, theirs) in
                    staff_sites.filter_map(|theirs| source.url.as_ref().zip(Some(theirs)))
                {
                    sources::keep_for_staff(&mut read, own, theirs, &staff_documents);
                }
                documents.extend(read);
            }
            staff_documents.clone_from(&documents);
            if documents != corpus.documents {
                *corpus = Arc::new(rebuild(&before, documents, mode).await?);
            }
        }
        if !Arc::ptr_eq(&public, &before.public)
            || !Arc::ptr_eq(&for_staff, &before.for_staff)
            || *crawled != crawled_before
        {
            self.install(Snapshot { public, for_staff, crawled: crawled.clone() }).await?;
        }
        failure
    }

    async fn read(
        &self,
        source: Source,
        had: &[Arc<Document>],
        mode: Sync,
        crawled: &mut HashMap<String, Timestamp>,
    ) -> anyhow::Result<Vec<Arc<Document>>> {
        let name = source.name();
        let documents = match &source.url {
            Some(url) => {
                let is_due = crawled.get(&name).is_none_or(|last| {
                    *last + self.settings.crawl_every.signed() <= Timestamp::now()
                });
                if !had.is_empty() && (mode == Sync::Starting || mode == Sync::Serving && !is_due) {
                    return Ok(had.to_vec());
                }
                let pages = sources::crawl(url, &name, had, self.settings.max_pages)
                    .await
                    .with_context(|| format!("could not read {name}"))?;
                crawled.insert(name.clone(), Timestamp::now());
                pages
            }
            None => {
                let (all, had) = (self.settings.all_sources(), had.to_vec());
                tokio::task::spawn_blocking(move || sources::read_folder(&source, &all, &had))
                    .await??
            }
        };
        Ok(documents)
    }

    fn change(&self, change: impl FnOnce(&mut Index)) {
        change(Arc::make_mut(&mut self.current.lock()));
    }

    /// Puts it in use, and saves it.
    async fn install(&self, snapshot: Snapshot) -> anyhow::Result<()> {
        self.change(|index| {
            (index.public, index.for_staff) = (snapshot.public.clone(), snapshot.for_staff.clone())
        });
        let (Some(file), recipe) = (self.file.clone(), recipe(&self.settings)) else {
            return Ok(());
        };
        let write = move || {
            let mut partial = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
            postcard::to_io(&(recipe, snapshot), std::io::BufWriter::new(&mut partial))?.flush()?;
            partial.as_file().sync_all()?;
            anyhow::Ok(partial.persist(&file).map(drop)?)
        };
        tokio::task::spawn_blocking(write).await?.context("could not save the index in data_dir")
    }
}

fn has_entries(source: &str, documents: &[Arc<Document>]) -> anyhow::Result<()> {
    let cause =
        documents.iter().flat_map(|document| &document.problems).next().map_or("", String::as_str);
    ensure!(
        documents.iter().any(|document| !document.entries.is_empty()),
        "{source} holds no entries. Put documents or an FAQ table there. {cause}"
    );
    Ok(())
}

fn recipe(settings: &Settings) -> String {
    format!("{FORMAT} {}", settings.method())
}

fn restore(bytes: &[u8], wanted: &str) -> Option<Snapshot> {
    let (recipe, rest): (&str, _) = postcard::take_from_bytes(bytes).ok()?;
    postcard::from_bytes(Some(rest).filter(|_| recipe == wanted)?).ok()
}
