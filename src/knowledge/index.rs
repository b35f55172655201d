//! Scores every entry against a query, by meaning and by keywords.

use std::{collections::HashMap, ops::Range};

use indicatif::ProgressBar;

use super::{
    Entry, Passage, Verdict,
    embedder::{Embedder, Vector, dot},
    keyword::Keywords,
    verdict::Thresholds,
};

/// How much meaning counts against keywords. Long passages blur in an embedding.
const MEANING_IN_QUESTIONS: f32 = 0.65;
const MEANING_IN_PASSAGES: f32 = 0.5;
/// A question resembles the passage that answers it less than it does a similar question.
const PASSAGE_BOOST: f32 = 1.15;
/// An entry's three nearest questions vote, so that one stray wording cannot carry it.
const QUESTION_VOTES: [f32; 3] = [1.0, 0.6, 0.3];
const DECISIVE_LEAD: f32 = 2.0;
const MAX_HITS: usize = 3;

pub struct Index {
    entries: Vec<Entry>,
    by_id: HashMap<String, usize>,
    /// For each entry, its rows in `keywords` and `vectors`.
    rows: Vec<Range<usize>>,
    keywords: Keywords,
    vectors: Vec<Vector>,
    embedder: Option<Embedder>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub entry: &'a Entry,
    /// The position of the entry's best passage.
    pub position: usize,
    pub score: f32,
}

impl<'a> Hit<'a> {
    pub fn passage(&self) -> &'a Passage {
        &self.entry.passages[self.position]
    }
}

impl Index {
    pub(super) async fn build(
        entries: Vec<Entry>,
        embedder: Option<Embedder>,
    ) -> anyhow::Result<Self> {
        let (mut texts, mut rows) = (vec![], vec![]);
        for entry in &entries {
            let start = texts.len();
            texts.extend(searchable_texts(entry));
            rows.push(start..texts.len());
        }
        let mut vectors = vec![];
        if let Some(embedder) = &embedder {
            let progress = ProgressBar::new(texts.len() as u64);
            for text in progress.wrap_iter(texts.iter()) {
                vectors.push(embedder.embed(text).await?);
            }
            progress.finish_and_clear();
        }
        let keywords = Keywords::new(texts.iter().map(String::as_str));
        let by_id = entries.iter().enumerate().map(|(i, entry)| (entry.id.clone(), i)).collect();
        Ok(Self { entries, by_id, rows, keywords, vectors, embedder })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// A passage that an earlier search found. The documents may have changed since.
    pub fn find(&self, id: &str, position: usize) -> Option<Hit<'_>> {
        let entry = &self.entries[*self.by_id.get(id)?];
        (position < entry.passages.len()).then_some(Hit { entry, position, score: 1.0 })
    }

    /// The best few entries, best first.
    pub async fn search(&self, query: &str) -> anyhow::Result<Vec<Hit<'_>>> {
        let mut scores = self.keywords.scores(query);
        if let Some(embedder) = &self.embedder {
            self.mix_in_meaning(&embedder.embed(query).await?, &mut scores);
        }
        Ok(self.rank(scores))
    }

    /// The same, but without the cost of an embedding when keywords leave no doubt which entry is
    /// best. Its scores are then on another scale, so they rank and must not be judged.
    pub async fn search_quickly(&self, query: &str) -> anyhow::Result<Vec<Hit<'_>>> {
        let hits = self.rank(self.keywords.scores(query));
        let runner_up = hits.get(1).map_or(0.0, |hit| hit.score);
        let decisive = hits.first().is_some_and(|best| best.score >= DECISIVE_LEAD * runner_up);
        if decisive || self.embedder.is_none() { Ok(hits) } else { self.search(query).await }
    }

    fn rank(&self, mut scores: Vec<f32>) -> Vec<Hit<'_>> {
        let entries = self.entries.iter().zip(&self.rows);
        let mut hits: Vec<_> =
            entries.map(|(entry, rows)| best(entry, &mut scores[rows.clone()])).collect();
        hits.retain(|hit| hit.score > 0.0);
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.truncate(MAX_HITS);
        hits
    }

    pub fn judge<'a>(&self, hits: Vec<Hit<'a>>) -> Verdict<'a> {
        let thresholds =
            if self.embedder.is_some() { Thresholds::HYBRID } else { Thresholds::KEYWORD };
        thresholds.judge(hits)
    }

    fn mix_in_meaning(&self, query: &Vector, scores: &mut [f32]) {
        for (entry, rows) in self.entries.iter().zip(&self.rows) {
            let (weight, boost) = match entry.questions.is_empty() {
                true => (MEANING_IN_PASSAGES, PASSAGE_BOOST),
                false => (MEANING_IN_QUESTIONS, 1.0),
            };
            for row in rows.clone() {
                let meaning = dot(query, &self.vectors[row]);
                scores[row] = boost * (weight * meaning + (1.0 - weight) * scores[row]);
            }
        }
    }
}

/// An FAQ entry is found by its questions, an article by its passages.
fn searchable_texts(entry: &Entry) -> Vec<String> {
    if !entry.questions.is_empty() {
        return entry.questions.clone();
    }
    let with_context = |passage: &Passage| match &passage.heading {
        Some(heading) => format!("{}. {heading}. {}", entry.title, passage.text),
        None => format!("{}. {}", entry.title, passage.text),
    };
    entry.passages.iter().map(with_context).collect()
}

fn best<'a>(entry: &'a Entry, scores: &mut [f32]) -> Hit<'a> {
    if entry.questions.is_empty() {
        let ranked = scores.iter().copied().enumerate().rev();
        let (position, score) = ranked.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        return Hit { entry, position, score };
    }
    scores.sort_unstable_by(|a, b| b.total_cmp(a));
    let votes = &QUESTION_VOTES[..scores.len().min(QUESTION_VOTES.len())];
    Hit {
        entry,
        position: 0,
        score: dot(votes, &scores[..votes.len()]) / votes.iter().sum::<f32>(),
    }
}
