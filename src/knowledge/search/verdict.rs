//! Decides between answering, asking and not knowing.

use serde::{Deserialize, Serialize};

use super::Hit;

/// How much the runner-up takes from confidence.
const RIVAL: f32 = 0.4;
/// A model is shown entries down to this share of the best one.
const READ_SHARE: f32 = 0.6;

#[derive(Debug)]
pub enum Verdict<'a> {
    Answer(Hit<'a>),
    /// One to three entries that may be what was meant.
    Ask(Vec<Hit<'a>>),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// The confidence from which Baton answers.
    pub answer: f32,
    /// The best entry's score from which it offers buttons.
    pub ask: f32,
}

impl Thresholds {
    pub const DEFAULT: Self = Self { answer: 0.68, ask: 0.2 };

    pub fn judge(self, hits: Vec<Hit<'_>>) -> Verdict<'_> {
        match hits.first() {
            Some(best) if confidence(&hits) >= self.answer => Verdict::Answer(*best),
            Some(best) if best.score >= self.ask => Verdict::Ask(hits),
            _ => Verdict::Unknown,
        }
    }
}

pub fn confidence(hits: &[Hit]) -> f32 {
    let score = |position: usize| hits.get(position).map_or(0.0, |hit| hit.score);
    score(0) - RIVAL * score(1)
}

/// The hits to show a language model. It does its own judging, so even a weak best one is shown.
pub fn worth_reading(mut hits: Vec<Hit<'_>>) -> Vec<Hit<'_>> {
    let best = hits.first().map_or(0.0, |hit| hit.score);
    hits.retain(|hit| hit.score >= best * READ_SHARE);
    hits
}
