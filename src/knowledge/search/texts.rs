use serde::{Deserialize, Serialize};

use super::keyword::Keywords;
use crate::knowledge::Vector;

/// Rows of text, to be scored by meaning and by keywords together.
#[derive(Default, Serialize, Deserialize)]
pub struct Texts {
    keywords: Keywords,
    pub vectors: Vec<Vector>,
}

impl Texts {
    pub fn new(rows: impl Iterator<Item = (impl AsRef<str>, Vector)>) -> Self {
        let mut vectors = vec![];
        let keywords = Keywords::new(rows.map(|(text, vector)| {
            vectors.push(vector);
            text
        }));
        Self { keywords, vectors }
    }

    /// `meaning` is the weight of the vectors, where the query has one.
    pub(super) fn scores(&self, text: &str, vector: &Vector, meaning: f32) -> Vec<f32> {
        let mut scores = self.keywords.scores(text);
        if !vector.is_empty() {
            for (score, row) in scores.iter_mut().zip(&self.vectors) {
                *score = meaning * vector.cosine(row) + (1.0 - meaning) * *score;
            }
        }
        scores
    }

    /// The best rows that match at all, best first.
    pub(super) fn best(
        &self,
        text: &str,
        vector: &Vector,
        meaning: f32,
        most: usize,
    ) -> Vec<(usize, f32)> {
        let mut rows: Vec<_> = self
            .scores(text, vector, meaning)
            .into_iter()
            .enumerate()
            .filter(|(_, score)| *score > 0.0)
            .collect();
        let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if rows.len() > most {
            rows.select_nth_unstable_by(most, order);
            rows.truncate(most);
        }
        rows.sort_unstable_by(order);
        rows
    }
}
