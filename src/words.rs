//! Text as the words that it is matched by.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// In lower case, and the same however its accents and apostrophes were typed.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfc().collect::<String>().to_lowercase().replace('’', "'")
    }
}

/// In order, in lower case, and without English endings.
pub fn stems(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    folded(text).unicode_words().map(|word| stemmer.stem(word).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_accent_is_the_same_in_either_form() {
        assert_eq!(super::stems("Malmo\u{308}’s Parcels"), ["malmö", "parcel"]);
    }
}
