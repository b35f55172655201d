use std::path::PathBuf;

use anyhow::ensure;
use serde::Deserialize;
use url::Url;

use crate::period::Period;

/// The name by which `path` chooses the compiled-in sample.
const SAMPLE: &str = "sample";
pub const ESCALATE: std::ops::Range<f32> = 50.0..100.0;
pub const DEFAULT_MODEL: &str = "Xenova/all-MiniLM-L6-v2";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub path: Option<PathBuf>,
    pub base_url: Option<Url>,
    pub url: Option<Url>,
    pub staff_path: Option<PathBuf>,
    pub sources: Vec<Source>,
    pub sync_every: Period,
    pub crawl_every: Period,
    pub max_pages: usize,
    pub search: Search,
    pub model: String,
    pub model_dir: Option<PathBuf>,
    /// The percentage of unanswerable questions that must not get an answer.
    pub escalate: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            path: None,
            base_url: None,
            url: None,
            staff_path: None,
            sources: vec![],
            sync_every: Period::seconds(30),
            crawl_every: Period::seconds(6 * 3600),
            max_pages: 2000,
            search: Search::Hybrid,
            model: DEFAULT_MODEL.into(),
            model_dir: None,
            escalate: 98.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Search {
    Hybrid,
    Keyword,
}

/// A folder or a site. With neither, the sample.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Source {
    pub path: Option<PathBuf>,
    pub base_url: Option<Url>,
    pub url: Option<Url>,
    pub staff_only: bool,
}

impl Source {
    pub fn name(&self) -> String {
        match (&self.path, &self.url) {
            (Some(folder), _) => folder.display().to_string(),
            (_, Some(site)) => site[..url::Position::AfterPath]
                .replace(&site[url::Position::BeforeUsername..url::Position::BeforeHost], ""),
            _ => "the sample shop".into(),
        }
    }
}

impl Settings {
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(
            ESCALATE.contains(&self.escalate),
            "knowledge.escalate is a percentage from 50 to under 100, such as 98"
        );
        for Source { path, url, .. } in &self.sources {
            ensure!(
                path.is_some() != url.is_some(),
                "each of knowledge.sources needs either a path or a url"
            );
        }
        Ok(())
    }

    /// Whether the team has said what customers are to be answered from.
    pub fn names_a_source(&self) -> bool {
        self.path.is_some()
            || self.url.is_some()
            || self.sources.iter().any(|source| !source.staff_only)
    }

    pub fn all_sources(&self) -> Vec<Source> {
        let main = (self.path.is_some() || !self.names_a_source()).then(|| Source {
            path: self.path.clone(),
            base_url: self.base_url.clone(),
            ..Source::default()
        });
        let site = self.url.clone().map(|url| Source { url: Some(url), ..Source::default() });
        let staff = self.staff_path.clone().map(|path| Source {
            path: Some(path),
            staff_only: true,
            ..Source::default()
        });
        let all = [main, site, staff].into_iter().flatten().chain(self.sources.clone());
        all.map(|source| Source {
            path: source.path.filter(|path| path.as_os_str() != SAMPLE),
            ..source
        })
        .collect()
    }

    /// Names how texts are compared. Vectors and thresholds hold only for the method that made them.
    pub fn method(&self) -> &str {
        if self.search == Search::Keyword { "keyword" } else { &self.model }
    }
}
