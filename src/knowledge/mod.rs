//! The team's documents: reading them, searching them, and judging how good a match is.

mod download;
mod embedder;
mod entry;
mod faq;
mod index;
mod keyword;
mod markdown;
mod read;
mod verdict;

use std::path::PathBuf;

use anyhow::ensure;
use embedder::Embedder;
pub use entry::{Entry, Passage};
pub use index::{Hit, Index};
use serde::Deserialize;
use url::Url;
pub use verdict::{Verdict, worth_reading};

/// The name by which `path` chooses the compiled-in sample.
const SAMPLE: &str = "sample";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub path: Option<PathBuf>,
    pub search: Search,
    pub base_url: Option<Url>,
    pub model_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Search {
    #[default]
    Hybrid,
    Keyword,
}

impl Settings {
    /// The team's folder, or `None` for the sample.
    pub fn folder(&self) -> Option<&PathBuf> {
        self.path.as_ref().filter(|path| path.as_os_str() != SAMPLE)
    }
}

/// The index, and what had to be skipped, with why.
pub async fn load(settings: &Settings) -> anyhow::Result<(Index, Vec<String>)> {
    let mut library = match settings.folder() {
        Some(folder) => read::folder(folder)?,
        None => read::sample(),
    };
    ensure!(
        !library.entries.is_empty(),
        "knowledge.path holds no entries. Put Markdown files or a faq.jsonl in that folder. {}",
        library.problems.first().map_or("", String::as_str)
    );
    if let Some(base) = &settings.base_url {
        library.link_articles(base);
    }
    let embedder = match (settings.search, &settings.model_dir) {
        (Search::Keyword, _) => None,
        (Search::Hybrid, Some(folder)) => Some(Embedder::start(folder.clone()).await?),
        (Search::Hybrid, None) => Some(Embedder::start(download::cached_model().await?).await?),
    };
    Ok((Index::build(library.entries, embedder).await?, library.problems))
}
