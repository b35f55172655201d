//! Tells how likely it is that a message asks for a person, or is angry, without a language model.
//!
//! It is a logistic regression on words, on the order of kinds of word, and on the embedding.
//! `cargo run --release --example train_intents` makes its weights from `tests/tools/intents`.

use std::{collections::HashMap, sync::LazyLock};

use unicode_segmentation::UnicodeSegmentation;

use crate::ticket::Reason;

const CONCEPTS: &str = include_str!("../../config/intents/concepts.txt");
const WEIGHTS: &str = include_str!("../../config/intents/weights.tsv");
/// How far apart two kinds of word can be, and still count as a pair.
const REACH: usize = 4;
const WORD_SCALE: f32 = 0.3;
const MEANING_SCALE: f32 = 1.5;
/// What it was trained on. A longer text would add up to certainty by its length alone.
const MAX_WORDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Intent {
    pub wants_a_person: f32,
    pub is_angry: f32,
}

/// What the bot has for the customer.
#[derive(Clone, Copy)]
pub enum Offer {
    Answer,
    Guess,
    Nothing,
}

impl Intent {
    /// `meaning` must be from the default embedding model.
    pub fn of(text: &str, meaning: Option<&[f32]>) -> Self {
        // For a person and for anger, without the embedding and then with it.
        static TABLE: LazyLock<HashMap<&str, Vec<f32>>> = LazyLock::new(|| {
            let rows = WEIGHTS.lines().filter_map(|line| line.split_once('\t'));
            rows.map(|(name, weights)| {
                (name, weights.split('\t').filter_map(|weight| weight.parse().ok()).collect())
            })
            .collect()
        });
        let features = features(text, meaning);
        let [wants_a_person, is_angry] = [0, 1].map(|label| {
            let column = label + if meaning.is_some() { 2 } else { 0 };
            probability(
                features
                    .iter()
                    .filter_map(|(name, value)| Some(TABLE.get(name.as_str())?[column] * value))
                    .sum(),
            )
        });
        Self { wants_a_person, is_angry }
    }

    /// The better the bot could do by itself, the surer it must be that the customer wants something else.
    pub fn outweighs(self, offer: Offer) -> Option<Reason> {
        let (for_a_person, for_anger) = match offer {
            Offer::Answer => (0.97, 0.97),
            Offer::Guess => (0.7, 0.8),
            Offer::Nothing => (0.6, 0.6),
        };
        (self.wants_a_person >= for_a_person)
            .then_some(Reason::Requested)
            .or((self.is_angry >= for_anger).then_some(Reason::Upset))
    }
}

/// Whether it has two longer words that are of none of the kinds that requests are made of.
pub fn says_more_than_a_request(text: &str) -> bool {
    let text = crate::words::folded(text);
    let mut own =
        text.unicode_words().filter(|word| word.chars().count() > 3 && concept(word).is_none());
    own.nth(1).is_some()
}

pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn features(text: &str, meaning: Option<&[f32]>) -> Vec<(String, f32)> {
    let text = crate::words::folded(text);
    let mut words: Vec<_> = text.unicode_words().collect();
    if words.len() > MAX_WORDS {
        // A request opens a long message, or closes it.
        words.drain(MAX_WORDS / 3..words.len() - 2 * MAX_WORDS / 3);
    }
    let kinds: Vec<_> = words.iter().map(|word| concept(word)).collect();
    let general = words
        .iter()
        .zip(&kinds)
        .map(|(word, kind)| kind.map_or((*word).to_owned(), |kind| format!("#{kind}")));
    let general: Vec<_> = ["^".into()].into_iter().chain(general).chain(["$".into()]).collect();

    let mut names: Vec<_> = words
        .iter()
        .map(|word| (*word).to_owned())
        .chain(general.windows(2).map(|pair| pair.join(" ")))
        .collect();
    for (position, kind) in kinds.iter().enumerate() {
        let Some(kind) = kind else { continue };
        names.push(format!("#{kind}"));
        names.extend(
            kinds[position + 1..]
                .iter()
                .take(REACH)
                .flatten()
                .map(|later| format!("#{kind}…#{later}")),
        );
    }
    names.sort_unstable();
    names.dedup();
    let dimensions = meaning
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(position, value)| (format!("~{position}"), value * MEANING_SCALE));
    names
        .into_iter()
        .map(|name| (name, WORD_SCALE))
        .chain(dimensions)
        .chain([("~".into(), 1.0)])
        .collect()
}

fn concept(word: &str) -> Option<&'static str> {
    static KINDS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let lines = CONCEPTS.lines().rev().filter_map(|line| line.split_once(": "));
        lines.flat_map(|(kind, words)| words.split(' ').map(move |word| (word, kind))).collect()
    });
    let mut beginnings = word
        .char_indices()
        .take(20)
        .map(|(at, letter)| format!("{}*", &word[..at + letter.len_utf8()]));
    KINDS
        .get(word)
        .or_else(|| beginnings.find_map(|beginning| KINDS.get(beginning.as_str())))
        .copied()
}
