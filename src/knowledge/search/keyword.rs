//! BM25, scaled so that a score says how much of the query a text covers.
//!
//! A search library ranks, but a threshold needs more: a word that no text has must count against
//! every match, and the scale must not depend on the query or on the size of the knowledge base.

use std::collections::HashMap;

const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Very short texts would otherwise score far above full coverage.
const MAX_SCORE: f32 = 1.2;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Keywords {
    /// For each stem, the texts that have it and its saturated frequency there.
    postings: HashMap<String, Vec<(u32, f32)>>,
    texts: usize,
}

impl Keywords {
    pub fn new(texts: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let mut postings: HashMap<String, Vec<(u32, f32)>> = HashMap::new();
        let mut lengths = vec![];
        for (index, text) in (0..).zip(texts) {
            let stems = sorted_stems(text.as_ref());
            for same in stems.chunk_by(|a, b| a == b) {
                postings.entry(same[0].clone()).or_default().push((index, same.len() as f32));
            }
            lengths.push(stems.len() as f32);
        }
        let mean_length = lengths.iter().sum::<f32>() / lengths.len() as f32;
        for (index, frequency) in postings.values_mut().flatten() {
            let length = lengths[*index as usize] / mean_length;
            *frequency = *frequency * (K1 + 1.0) / (*frequency + K1 * (1.0 - B + B * length));
        }
        Self { postings, texts: lengths.len() }
    }

    /// A score for each text: about 1 when it has every word of the query.
    pub fn scores(&self, query: &str) -> Vec<f32> {
        if self.texts == 0 {
            return vec![];
        }
        let mut stems = sorted_stems(query);
        stems.dedup();
        let (mut scores, mut whole) = (vec![0.0; self.texts], f32::EPSILON);
        for stem in &stems {
            let postings = self.postings.get(stem).map_or(&[][..], Vec::as_slice);
            let (with, all) = (postings.len() as f32, self.texts as f32);
            let rarity = ((all - with + 0.5) / (with + 0.5)).ln_1p();
            whole += rarity;
            for (index, frequency) in postings {
                scores[*index as usize] += rarity * frequency;
            }
        }
        scores.into_iter().map(|score| (score / whole).min(MAX_SCORE)).collect()
    }
}

fn sorted_stems(text: &str) -> Vec<String> {
    let mut stems = crate::words::stems(text);
    stems.sort_unstable();
    stems
}
