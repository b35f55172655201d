//! A short text as its runs of two to five letters, which a typo or another ending changes few of.

use unicode_segmentation::UnicodeSegmentation;

const LENGTHS: std::ops::RangeInclusive<usize> = 2..=5;
const MAX_LETTERS: usize = 400;
/// Runs are told apart by a hash of sixteen bits.
pub const KINDS: usize = 1 << 16;

/// Each kind of run in the text, with how often it occurs.
pub fn counts(text: &str) -> Vec<(u16, f32)> {
    let mut runs = vec![];
    let start = crate::words::folded(&text.chars().take(MAX_LETTERS).collect::<String>());
    let mut letters = vec![];
    for word in start.unicode_words() {
        letters.clear();
        letters.extend([' '].into_iter().chain(word.chars()).chain([' ']));
        runs.extend(LENGTHS.flat_map(|length| letters.windows(length)).map(hash));
    }
    runs.sort_unstable();
    runs.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f32)).collect()
}

/// It is saved with the index, so it must not change between builds as the standard one may.
fn hash(run: &[char]) -> u16 {
    (run.iter()
        .fold(0u32, |hash, letter| (hash ^ *letter as u32).wrapping_mul(0x9E37_79B1).rotate_left(5))
        .wrapping_mul(0x9E37_79B1)
        >> 16) as u16
}

/// Weighted by rarity, and of unit length.
pub struct Grams(Vec<(u16, f32)>);

impl Grams {
    pub fn new(text: &str, rarity: impl Fn(u16) -> f32) -> Self {
        let mut weights = counts(text);
        weights.iter_mut().for_each(|(kind, count)| {
            *count = rarity(*kind) * if *count > 1.0 { 1.0 + count.ln() } else { 1.0 }
        });
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        weights.iter_mut().for_each(|(_, weight)| *weight /= length);
        Self(weights)
    }

    /// Its cosine with each of the others. `table` is scratch space of `KINDS` zeros, and is left so.
    pub fn cosines<'a>(
        &self,
        others: impl Iterator<Item = &'a Self>,
        table: &mut [f32; KINDS],
    ) -> Vec<f32> {
        self.0.iter().for_each(|(kind, weight)| table[usize::from(*kind)] = *weight);
        let cosines = others
            .map(|other| {
                other.0.iter().map(|(kind, weight)| table[usize::from(*kind)] * weight).sum()
            })
            .collect();
        self.0.iter().for_each(|(kind, _)| table[usize::from(*kind)] = 0.0);
        cosines
    }
}
