//! Which language a customer writes in.

use whatlang::Lang;

/// Enough to tell by, however long the message.
const SAMPLE_CHARS: usize = 400;

/// Its two-letter code, if the text is clearly in one of those that Baton has words for.
pub fn detect(text: &str) -> Option<&'static str> {
    // Ids, addresses and code are in no language.
    let is_a_word =
        |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "@/_=<>{}[]".contains(c));
    let words =
        text.split_whitespace().filter(is_a_word).flat_map(|word| word.chars().chain([' ']));
    let found = whatlang::detect(&words.take(SAMPLE_CHARS).collect::<String>())
        // Of Baton's languages, only one is written in Arabic script.
        .filter(|found| found.is_reliable() || found.lang() == Lang::Ara)?;
    Some(match found.lang() {
        Lang::Eng => "en",
        Lang::Spa => "es",
        Lang::Por => "pt",
        Lang::Fra => "fr",
        Lang::Deu => "de",
        Lang::Ita => "it",
        Lang::Ara => "ar",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wording::{ENGLISH, Wording};

    #[test]
    fn each_language_is_told_apart_and_has_its_words() {
        for code in ["es", "pt", "fr", "de", "it", "ar"] {
            let words = Wording::in_language(code);
            assert_ne!(words.say("talk-to-a-human"), ENGLISH.say("talk-to-a-human"));
            assert_eq!(
                detect(&format!("{} {}", words.say("chat-intro"), words.say("handoff-notice"))),
                Some(code)
            );
        }
    }

    #[test]
    fn a_short_text_says_nothing_about_the_language() {
        assert_eq!(
            ["ok", "order 55120", "jo@example.com", "SOF ortho price"].map(detect),
            [None; 4]
        );
    }
}
