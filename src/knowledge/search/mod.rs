//! Scores entries against a query. `docs/knowledge.md` gives the method, and how its numbers were chosen.

mod grams;
mod keyword;
mod kinship;
mod neighbours;
mod texts;
mod verdict;

use std::{collections::HashMap, sync::Arc};

pub use kinship::{groups, is_the_same_matter, is_the_same_question};
pub use neighbours::{Questions, alike};
pub use texts::Texts;
pub use verdict::{Thresholds, Verdict, confidence, worth_reading};

use super::{Corpus, Embedder, Entry, Example, Passage, Vector, lessons::Lessons};
use neighbours::Neighbour;

const MAX_HITS: usize = 3;
/// Passages that are looked at beyond the ranking of rows. Many can belong to one article.
const CANDIDATES: usize = 200;
/// How much meaning counts against keywords. Long passages blur in an embedding.
const MEANING_IN_PASSAGES: f32 = 0.5;
/// What an entry's nearest question adds to the votes of all. By spelling alone, texts are less alike.
const NEAREST: f32 = 0.25;
const NEAREST_BY_SPELLING: f32 = 0.4;
/// What the votes of unanswerable questions take from every FAQ entry.
const AGAINST: f32 = 0.5;
/// The weight of examples for an article, whose own text says most.
const EXAMPLES_IN_ARTICLES: f32 = 0.4;
/// An example this alike is the same question, and decides by itself.
const SAME_QUESTION: f32 = 0.9;
/// An FAQ entry's answer can get it offered, and no more.
const MOST_FOR_AN_ANSWER: f32 = 0.4;
const DECISIVE_LEAD: f32 = 2.0;

#[derive(Clone)]
pub struct Index {
    pub public: Arc<Corpus>,
    /// Only [`Index::search_for_staff`] reads it.
    pub for_staff: Arc<Corpus>,
    pub thresholds: Thresholds,
    pub(super) lessons: Arc<Lessons>,
    pub(super) embedder: Option<Arc<Embedder>>,
    pub(super) has_the_default_model: bool,
}

pub struct Query {
    pub text: String,
    pub vector: Vector,
    /// Examples with this very text are left out, as in cross-validation.
    pub(super) unseen: bool,
}

impl From<Example> for Query {
    fn from(Example { text, vector, .. }: Example) -> Self {
        Self { text, vector, unseen: true }
    }
}

/// The best few entries, best first.
pub type Ranked<'a> = Vec<Hit<'a>>;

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

#[derive(Default)]
struct Evidence {
    votes: f32,
    nearest: f32,
    /// The best passage's position and score.
    passage: Option<(u32, f32)>,
}

impl Index {
    /// A passage that an earlier search found. The documents may have changed since.
    pub fn find(&self, id: &str, position: usize) -> Option<Hit<'_>> {
        let entry = self.public.get(id)?;
        (position < entry.passages.len()).then_some(Hit { entry, position, score: 1.0 })
    }

    pub async fn query(&self, text: &str) -> anyhow::Result<Query> {
        let vector = match &self.embedder {
            Some(embedder) => embedder.embed(text).await?,
            None => Vector::default(),
        };
        Ok(Query { text: text.to_owned(), vector, unseen: false })
    }

    /// The query's embedding, if it is by the model that Baton's own recognisers were trained with.
    pub fn familiar_meaning(&self, query: &Query) -> Option<Vec<f32>> {
        self.has_the_default_model.then(|| query.vector.to_floats())
    }

    pub async fn search(&self, text: &str) -> anyhow::Result<Ranked<'_>> {
        Ok(self.rank(&self.query(text).await?))
    }

    pub async fn search_for_staff(&self, text: &str) -> anyhow::Result<Ranked<'_>> {
        let query = self.query(text).await?;
        Ok(best([self.rank(&query), rank(&self.for_staff, &Lessons::default(), &query)].concat()))
    }

    /// The same as `search`, but without its cost when keywords leave no doubt which entry is best.
    /// Its scores are then on another scale, so they rank and must not be judged.
    pub async fn search_quickly(&self, text: &str) -> anyhow::Result<Ranked<'_>> {
        let corpus = &self.public;
        let mut by_entry = HashMap::new();
        let questions = corpus
            .questions
            .texts
            .best(text, &Vector::default(), 0.0, CANDIDATES)
            .into_iter()
            .map(|(row, score)| (corpus.question_rows[row].0, 0, score));
        let passages =
            corpus.passages.best(text, &Vector::default(), 0.0, CANDIDATES).into_iter().map(
                |(row, score)| (corpus.passage_rows[row].0, corpus.passage_rows[row].1, score),
            );
        for (row, position, score) in questions.chain(passages) {
            let hit = by_entry.entry(row).or_insert(Hit {
                entry: corpus.entry(row),
                position: position as usize,
                score,
            });
            hit.score = hit.score.max(score);
        }
        let hits = best(by_entry.into_values().collect());
        let runner_up = hits.get(1).map_or(0.0, |hit| hit.score);
        // What the team has taught must not be skipped.
        let was_taught = self
            .lessons
            .questions
            .texts
            .best(text, &Vector::default(), 0.0, 1)
            .first()
            .is_some_and(|(_, score)| *score >= SAME_QUESTION);
        let decisive = hits.first().is_some_and(|best| best.score >= DECISIVE_LEAD * runner_up);
        if decisive && !was_taught { Ok(hits) } else { self.search(text).await }
    }

    pub fn rank(&self, query: &Query) -> Ranked<'_> {
        rank(&self.public, &self.lessons, query)
    }

    /// The passage of this entry that fits best, other than those that `given` refuses.
    pub fn within<'a>(
        &'a self,
        id: &str,
        query: &Query,
        given: impl Fn(&Passage) -> bool,
    ) -> Option<Hit<'a>> {
        let (row, corpus) = (self.public.row_of(id)?, &self.public);
        let first = corpus.passage_rows.partition_point(|(entry, _)| *entry < row);
        let (entry, scores) = (
            corpus.entry(row),
            corpus.passages.scores(&query.text, &query.vector, MEANING_IN_PASSAGES),
        );
        let hits = (0..entry.passages.len()).map(|position| Hit {
            entry,
            position,
            score: passage_score(scores[first + position], query),
        });
        hits.filter(|hit| !given(hit.passage())).max_by(|a, b| a.score.total_cmp(&b.score))
    }
}

fn rank<'a>(corpus: &'a Corpus, lessons: &Lessons, query: &Query) -> Ranked<'a> {
    let mut evidence = HashMap::<u32, Evidence>::new();
    for (row, score) in
        corpus.passages.best(&query.text, &query.vector, MEANING_IN_PASSAGES, CANDIDATES)
    {
        let (entry, position) = corpus.passage_rows[row];
        evidence
            .entry(entry)
            .or_default()
            .passage
            .get_or_insert((position, passage_score(score, query)));
    }

    let written = corpus.questions.nearest(query).map(|(row, vector)| {
        let (entry, position) = corpus.question_rows[row];
        Neighbour {
            entry: Some(entry),
            text: &corpus.entry(entry).questions[position as usize],
            vector,
        }
    });
    let taught = lessons.questions.nearest(query).map(|(row, vector)| {
        let example = &lessons.examples[row];
        Neighbour {
            entry: example.entry.as_deref().and_then(|id| corpus.row_of(id)),
            text: &example.text,
            vector,
        }
    });
    let taught = taught.filter(|example| {
        !(query.unseen && example.text.to_lowercase() == query.text.to_lowercase())
    });
    let mut against = Evidence::default();
    for (entry, vote, likeness) in neighbours::votes(
        query,
        written.chain(taught).collect(),
        [&corpus.questions, &lessons.questions],
    ) {
        let evidence = entry.map_or(&mut against, |entry| evidence.entry(entry).or_default());
        evidence.votes += vote;
        evidence.nearest = evidence.nearest.max(likeness);
    }

    let hit = |(row, Evidence { votes, nearest, passage })| {
        let (entry, (position, by_text)) = (corpus.entry(row), passage.unwrap_or((0, 0.0)));
        let by_questions =
            votes + nearest * if query.vector.is_empty() { NEAREST_BY_SPELLING } else { NEAREST };
        let score = match entry.is_an_article() {
            false => {
                by_questions.max(by_text.min(MOST_FOR_AN_ANSWER)) - AGAINST * against.votes.max(0.0)
            }
            true if nearest.max(against.nearest) >= SAME_QUESTION => by_questions,
            true => by_text + EXAMPLES_IN_ARTICLES * (votes - against.votes),
        };
        Hit { entry, position: position as usize, score }
    };
    best(evidence.into_iter().map(hit).collect())
}

/// Puts a passage's score on the scale of the questions' votes, so that one threshold serves both.
fn passage_score(score: f32, query: &Query) -> f32 {
    let stretched = if query.vector.is_empty() { 1.6 * score - 0.4 } else { 2.9 * score - 0.8 };
    // A weak match stays above zero, since a language model may still find its answer there.
    stretched.max(0.3 * score)
}

fn best(mut hits: Vec<Hit<'_>>) -> Ranked<'_> {
    hits.retain(|hit| hit.score > 0.0);
    hits.sort_unstable_by(|a, b| {
        b.score.total_cmp(&a.score).then_with(|| a.entry.id.cmp(&b.entry.id))
    });
    hits.truncate(MAX_HITS);
    hits
}
