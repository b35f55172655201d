//! Fits the thresholds to labelled questions, and scores any thresholds on them.

use serde::{Deserialize, Serialize};

use super::{Index, Query, Thresholds, Verdict, confidence, search::Ranked};
use crate::rate::Rate;

/// With fewer unanswerable or answerable questions, that threshold stays as it is by default.
const ENOUGH: usize = 10;
/// The share of right entries that may be lost for not offering buttons on a weak match.
const ASK_LOSS: f32 = 0.015;

#[derive(Clone, Debug, Serialize)]
pub struct Labelled {
    pub text: String,
    /// `None` if the knowledge base cannot answer it.
    pub expect: Option<String>,
}

/// A labelled question with what search found for it.
pub struct Scored<'a> {
    pub expect: Option<&'a str>,
    pub hits: Ranked<'a>,
}

/// What became of labelled questions. `docs/knowledge.md` defines each rate.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub escalated: Rate,
    pub direct: Rate,
    pub wrong: Rate,
    pub buttons: Rate,
    pub shown: Rate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    pub method: String,
    pub escalate: f32,
    pub thresholds: Thresholds,
    /// Each question was scored without itself among the examples.
    pub tally: Tally,
}

impl Tally {
    /// `answered` is the entry of a direct answer, and `offered` those on buttons, if there were any.
    pub fn add(&mut self, expect: Option<&str>, answered: Option<&str>, offered: Option<&[&str]>) {
        self.shown.count(offered.is_some());
        if answered.is_some() {
            self.wrong.count(answered != expect);
        }
        match expect {
            None => self.escalated.count(answered.is_none()),
            Some(id) => {
                self.direct.count(answered == expect);
                self.buttons.count(
                    answered == expect || offered.is_some_and(|offered| offered.contains(&id)),
                );
            }
        }
    }

    pub fn of(questions: &[Scored], thresholds: Thresholds) -> Self {
        let mut tally = Self::default();
        for Scored { expect, hits } in questions {
            match thresholds.judge(hits.clone()) {
                Verdict::Answer(hit) => tally.add(*expect, Some(&hit.entry.id), None),
                Verdict::Ask(hits) => tally.add(
                    *expect,
                    None,
                    Some(&hits.iter().map(|hit| hit.entry.id.as_str()).collect::<Vec<_>>()),
                ),
                Verdict::Unknown => tally.add(*expect, None, None),
            }
        }
        tally
    }

    pub fn rates(&self) -> [(&'static str, Rate); 5] {
        [
            ("escalated", self.escalated),
            ("direct", self.direct),
            ("wrong", self.wrong),
            ("buttons", self.buttons),
            ("shown", self.shown),
        ]
    }
}

impl Index {
    pub fn has_learned(&self, text: &str) -> bool {
        self.lessons.examples.iter().any(|example| example.text == text)
    }

    /// How the present thresholds do on the team's own examples, and those that fit them. `escalate` is
    /// the percentage of unanswerable questions that must not get an answer.
    pub fn calibrate(&self, escalate: f32, method: String) -> Option<(Tally, Calibration)> {
        let questions = Some(self.score_examples(self)).filter(|all| !all.is_empty())?;
        let unanswerable: Vec<_> = questions
            .iter()
            .filter(|question| question.expect.is_none())
            .map(|question| confidence(&question.hits))
            .collect();
        let mut thresholds = Thresholds::DEFAULT;
        if unanswerable.len() >= ENOUGH {
            thresholds.answer = to_answer_from(unanswerable, 1.0 - escalate / 100.0);
        }
        // Examples may paraphrase each other, while a new question is like none of them.
        let untaught = Self { lessons: Default::default(), ..self.clone() };
        thresholds.ask = to_ask_from(&questions).min(to_ask_from(&self.score_examples(&untaught)));
        let tally = Tally::of(&questions, thresholds);
        Some((
            Tally::of(&questions, self.thresholds),
            Calibration { method, escalate, thresholds, tally },
        ))
    }

    /// Each is searched for in `index` as if it and its copies had never been seen.
    fn score_examples<'a>(&'a self, index: &'a Self) -> Vec<Scored<'a>> {
        let usable = self.lessons.examples.iter().filter(|example| {
            example.customer.is_none()
                && example.entry.as_ref().is_none_or(|id| self.public.get(id).is_some())
        });
        usable
            .map(|example| {
                let query = Query::from(example.clone());
                Scored { expect: example.entry.as_deref(), hits: index.rank(&query) }
            })
            .collect()
    }
}

impl Calibration {
    pub fn has_too_few_unanswerable(&self) -> bool {
        (self.tally.escalated.of as usize) < ENOUGH
    }
}

fn to_ask_from(questions: &[Scored]) -> f32 {
    let findable = questions.iter().filter(|question| {
        question.hits.iter().any(|hit| Some(hit.entry.id.as_str()) == question.expect)
    });
    let mut best: Vec<_> = findable.map(|question| question.hits[0].score).collect();
    best.sort_by(f32::total_cmp);
    // The lowest of n scores is undercut by one new score in n + 1, so a small sample must go lower.
    match (ASK_LOSS * (best.len() + 1) as f32) as usize {
        _ if best.len() < ENOUGH => Thresholds::DEFAULT.ask,
        0 => best[0].min(Thresholds::DEFAULT.ask),
        rank => best[rank - 1],
    }
}

/// It leaves the default only as far as the sample can show so rare a miss, unless the sample itself passes the default too often.
fn to_answer_from(mut unanswerable: Vec<f32>, share: f32) -> f32 {
    unanswerable.sort_by(|a, b| b.total_cmp(a));
    let (misses, default) = (unanswerable.len() as f32 * share, Thresholds::DEFAULT.answer);
    // Never on a value itself, where all of a sample that is alike would count as answered.
    let seen = unanswerable[misses.round() as usize] + 1e-4;
    seen.max(default + (exceeded_by(unanswerable, share) - default) * (misses / 2.0).min(1.0))
}

/// The value that this share of new values will pass. A small sample has no value that rare, so it is read
/// from a line through the sample's top, drawn on a scale on which a bell curve's tail is straight.
fn exceeded_by(mut values: Vec<f32>, share: f32) -> f32 {
    values.sort_by(|a, b| b.total_cmp(a));
    let count = values.len() as f32;
    let straightened = |share: f32| (-2.0 * share.ln()).sqrt();
    let top = ((count * (2.0 * share).max(0.25)) as usize).clamp(5, values.len());
    let points: Vec<_> = (1..)
        .zip(&values[..top])
        .map(|(rank, value)| (straightened(rank as f32 / (count + 1.0)), *value))
        .collect();
    let mean = |of: &dyn Fn(&(f32, f32)) -> f32| points.iter().map(of).sum::<f32>() / top as f32;
    let (x, y) = (mean(&|point| point.0), mean(&|point| point.1));
    let slope = mean(&|point| (point.0 - x) * (point.1 - y)) / mean(&|point| (point.0 - x).powi(2));
    y + slope * (straightened(share) - x)
}

#[cfg(test)]
mod tests {
    use proptest::{
        prelude::RngExt,
        test_runner::{RngAlgorithm, TestRng},
    };

    use super::*;

    #[test]
    fn a_few_easy_questions_barely_lower_the_threshold_and_a_few_hard_ones_raise_it() {
        assert!(
            to_answer_from(vec![0.1; 11], 0.02) > 0.6
                && to_answer_from(vec![0.1; 100], 0.02) < 0.11
        );
        assert!(to_answer_from([vec![0.1; 10], vec![0.9]].concat(), 0.02) > 0.9);
    }

    #[test]
    fn the_threshold_holds_on_questions_that_it_was_not_fitted_to() {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut sample = |size| {
            (0..size).map(|_| (0..6).map(|_| random.random::<f32>()).sum()).collect::<Vec<f32>>()
        };
        for (size, share) in [(40, 0.02), (150, 0.02), (150, 0.1)] {
            let passed = |_| {
                let threshold = exceeded_by(sample(size), share);
                sample(200).iter().filter(|value| **value >= threshold).count() as f32 / 200.0
            };
            let mean = (0..200).map(passed).sum::<f32>() / 200.0;
            assert!((mean - share).abs() < 0.01, "{size} {share} {mean}");
        }
    }
}
