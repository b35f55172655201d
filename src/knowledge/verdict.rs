//! Decides between answering, asking and not knowing. `docs/knowledge.md` gives the method.

use super::Hit;

/// How much a lead over the runner-up adds to confidence.
const LEAD_WEIGHT: f32 = 2.0;
/// What an unrelated entry scores. A lead is measured from here at least, or else a tiny
/// knowledge base would be sure of everything.
const UNRELATED: f32 = 0.3;
/// Once it asks, Baton also offers entries a little under the bar.
const OFFER_SHARE: f32 = 0.8;

/// A model is shown entries down to this share of the best one.
const READ_SHARE: f32 = 0.6;

#[derive(Debug)]
pub enum Verdict<'a> {
    Answer(Hit<'a>),
    /// One to three entries that may be what was meant.
    Ask(Vec<Hit<'a>>),
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Thresholds {
    answer: f32,
    ask: f32,
}

impl Thresholds {
    pub const HYBRID: Self = Self { answer: 0.9, ask: 0.32 };
    pub const KEYWORD: Self = Self { answer: 1.0, ask: 0.15 };

    pub fn judge(self, mut hits: Vec<Hit<'_>>) -> Verdict<'_> {
        let Some(&best) = hits.first().filter(|hit| hit.score >= self.ask) else {
            return Verdict::Unknown;
        };
        let runner_up = hits.get(1).map_or(UNRELATED, |hit| hit.score.max(UNRELATED));
        if best.score + LEAD_WEIGHT * (best.score - runner_up) >= self.answer {
            return Verdict::Answer(best);
        }
        hits.retain(|hit| hit.score >= self.ask * OFFER_SHARE);
        Verdict::Ask(hits)
    }
}

/// The hits to show a language model. It does its own judging, so even a weak best one is shown.
pub fn worth_reading(mut hits: Vec<Hit<'_>>) -> Vec<Hit<'_>> {
    let best = hits.first().map_or(0.0, |hit| hit.score);
    hits.retain(|hit| hit.score >= best * READ_SHARE);
    hits
}
