//! Text as the words that it is matched by.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

/// In order, in lower case, and without English endings.
pub fn stems(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let text = text.to_lowercase().replace('’', "'");
    text.unicode_words().map(|word| stemmer.stem(word).into_owned()).collect()
}
