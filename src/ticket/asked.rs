//! What the bot or an agent has just asked for, which says what a bare reply is.

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::pattern;

pattern!(
    /// Up to the end of its sentence.
    REQUEST = r"(?ix)
        (?: \b what (?:'s|\ is|\ was|\ are)
          | \b (?:may|can|could) \ (?:i|we) \ (?:please\ |also\ |just\ )? (?:have|get|take|ask|know) (?:\ for)?
          | \b (?: give|tell|send|let ) \ (?:me|us) (?:\ know)?
          | \b (?: you\ (?:please\ )? | please\ ) (?: provide|confirm|share|verify|state|spell|send|give|enter|type|paste ) (?:\ (?:me|us)(?:\ with)?)?
          | \b (?:i|we) (?:'ll|\ will)? \ (?:also\ |just\ )? need
          | (?: ^ | [.,!?]\s ) (?:and|now|also)
        ) \ (?<what> (?:your|the) \ [^.!?\n]* )"
);
pattern!(BARE_REQUEST = r"(?i)(?:^|[.,!?]\s)(?<what>(?:your )?[a-z ]{3,30})(?:,? please|\?)");
pattern!(
    NAME =
        r"(?i)\b(?:your|full|first|last|customer) (?:full |first |last )?name\b|^name$|[,d] name\b"
);
pattern!(BIRTH = r"(?i)\b(?:birth|birthday|birthdate|dob)\b");
pattern!(NUMBER = r"(?i)\b(?:id|number|reference)\b");
pattern!(
    PIN = r"(?i)\b(?:pin|otp|cv[vc]|passcode|(?:security|verification|login) code)\b(?: ?code)?"
);
pattern!(
    SECRET_WORD = r"(?ix) \b (?: pass(?:word|phrase) (?:$|,|\ (?:please|and|for|as)\b) | maiden\ name | security\ (?:answer|question) | memorable
        | name\ of\ (?:your|the)\ (?:\w+\ )?(?:pet|school) | pet(?:'s)?\ name )"
);

pattern!(
    /// Not in a heading above, nor in a link.
    CLOSING_QUESTION = r"[?؟](?:[ *_)][^\n]*)?\s*$"
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub name: bool,
    pub birth: bool,
    pub number: bool,
    pub pin: bool,
    /// A password, or the answer to a security question.
    pub secret_word: bool,
}

pub fn ends_in_a_question(said: &str) -> bool {
    CLOSING_QUESTION.is_match(said)
}

impl Asked {
    pub fn in_words(said: &str) -> Self {
        Self::default().and(said)
    }

    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn and(self, said: &str) -> Self {
        let (mut asked, said) = (self, said.replace('’', "'"));
        // "Did you reset your PIN?" asks for nothing, unlike "Your PIN, please".
        let is_only_a_noun = |bare: &&str| {
            bare.trim_start().to_lowercase().starts_with("your ")
                || bare.split_whitespace().count() <= 2
        };
        let asked_by = |pattern: &'static Regex| {
            pattern.captures_iter(&said).filter_map(|found| Some(found.name("what")?.as_str()))
        };
        for what in asked_by(&REQUEST).chain(asked_by(&BARE_REQUEST).filter(is_only_a_noun)) {
            asked.name |= NAME.is_match(what);
            asked.birth |= BIRTH.is_match(what);
            asked.number |= NUMBER.is_match(what);
            // In India, a PIN code is a postcode.
            asked.pin |= PIN
                .find_iter(what)
                .any(|pin| !pin.as_str().to_lowercase().replace(' ', "").starts_with("pincode"));
            asked.secret_word |= SECRET_WORD.is_match(what);
        }
        asked
    }
}

#[cfg(test)]
mod tests {
    use crate::ticket::{tests::*, *};

    #[test]
    fn a_request_counts_wherever_staff_put_it_but_not_inside_a_guide() {
        let long = format!("Please confirm your PIN. {}", "It keeps the account safe. ".repeat(20));
        let reply =
            Input::Reply { agent: agent("a"), text: Text::new(&long).unwrap(), in_thread: false };
        assert!(Story::new().then(reply).ticket.asked.pin);
        assert!(!Story::new().bot(answer(&long)).ticket.asked.pin);
    }

    #[test]
    fn only_a_closing_question_is_one_to_the_customer() {
        for (text, asks) in [
            ("Done. Shall I send a label?", true),
            ("Shall I send a label? Just say.", true),
            ("**Can I return it?**\n\nWithin 30 days.", false),
            ("See https://example.com/returns?from=chat", false),
        ] {
            assert_eq!(Story::new().bot(answer(text)).ticket.left_with_a_question, asks, "{text}");
        }
    }
}
