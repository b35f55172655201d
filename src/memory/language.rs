//! Which language a customer writes in.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use whatlang::{Info, Lang};

const COMMON_WORDS: &str = include_str!("../../config/common-words.txt");
const WORDS_TO_GO_BY: usize = 2;
const PLAIN_LEAD: usize = 3;
/// Enough to tell by, however long the message.
const SAMPLE_CHARS: usize = 400;

/// Its two-letter code, if the text is clearly in one of those that Baton has words for.
pub fn detect(text: &str) -> Option<&'static str> {
    // Ids, addresses and code are in no language.
    let is_a_word =
        |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "@/_=<>{}[]".contains(c));
    let words =
        text.split_whitespace().filter(is_a_word).flat_map(|word| word.chars().chain([' ']));
    let sample: String = words.take(SAMPLE_CHARS).collect();
    let by_words = by_common_words(&sample);
    // Telling by letters takes far longer, and most messages are plainly English.
    if sample.is_ascii() && matches!(by_words, Some(("en", PLAIN_LEAD..))) {
        return Some("en");
    }
    // Of Baton's languages, only one is written in Arabic script.
    let is_clear = |found: &Info| found.is_reliable() || found.lang() == Lang::Ara;
    let Some(found) = whatlang::detect(&sample).filter(is_clear) else {
        // A few English words turn up in every language.
        return by_words.map(|(code, _)| code).filter(|code| *code != "en");
    };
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

/// The language that has most of its words, and by how many it leads. It serves where a sentence is too short to tell by its letters.
fn by_common_words(text: &str) -> Option<(&'static str, usize)> {
    static LANGUAGES: LazyLock<HashMap<&str, HashSet<&str>>> = LazyLock::new(|| {
        let lines = COMMON_WORDS.lines().filter_map(|line| line.split_once(": "));
        lines.map(|(code, words)| (code, words.split(' ').collect())).collect()
    });
    let text = crate::words::folded(text);
    let is_no_domain = |token: &&str| !token.trim_end_matches('.').contains('.');
    let tokens = text.split(' ').filter(is_no_domain);
    let words: HashSet<_> =
        tokens.flat_map(|token| token.split(|c: char| !c.is_alphabetic())).collect();
    let mut counts: Vec<_> = LANGUAGES
        .iter()
        .map(|(code, common)| (common.intersection(&words).count(), *code))
        .collect();
    counts.sort_unstable();
    let [.., (next, _), (most, code)] = counts[..] else { return None };
    // The shortest words alone are also those of names, as in Las Vegas and Los Angeles.
    let has_a_longer_one = LANGUAGES[code].intersection(&words).any(|word| word.len() > 3);
    let is_enough = most >= WORDS_TO_GO_BY && (has_a_longer_one || code == "en");
    (is_enough && most > next).then_some((code, most - next))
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
    fn one_short_sentence_is_enough() {
        for (text, code) in [
            ("Hola, necesito hablar con una persona por favor", "es"),
            ("Where is my order?", "en"),
            ("Je veux parler à un conseiller", "fr"),
            ("Bonjour, où est ma commande ?", "fr"),
            ("Hallo, wo ist meine Bestellung?", "de"),
            ("Dov'è il mio ordine?", "it"),
            ("Onde está o meu pedido?", "pt"),
            ("¿Dónde está mi pedido?", "es"),
        ] {
            assert_eq!(detect(text), Some(code), "{text}");
        }
        for text in [
            "Do you ship to La Paz or El Paso?",
            "is the la mer set on sale",
            "mera order kab aayega",
            "Costa Rica price per kilo?",
            "Las Vegas or Los Angeles",
            "Hi, um, shop.com down?",
        ] {
            assert!(matches!(detect(text), None | Some("en")), "{text}");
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
