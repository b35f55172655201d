//! What Baton keeps of a customer's words, and what it refuses to keep.

mod facts;
mod files;
mod language;
mod names;
mod path;
mod redact;
mod secrets;

pub use facts::{PinnedFact, pinned};
pub use files::{Command, Files};
pub use path::ROOT;
pub use redact::without_personal_details;
pub use secrets::mask;

use crate::ticket::{Asked, Input, Rejection, Said, Text};

/// The only way in for a customer's text: checks its size, masks secrets and finds facts.
pub fn hear(text: &str) -> Result<Said, Rejection> {
    let text = secrets::mask(Text::new(text)?.as_str());
    Ok(Said {
        language: language::detect(&text),
        facts: facts::extract(&text, Asked::default()),
        typed: true,
        ..Said::label(&text)
    })
}

/// Hears a message again as the reply to what was asked, which may show it to be a name or a secret.
pub fn hear_again(said: &mut Said, asked: Asked) {
    if !asked.is_nothing() {
        said.text = secrets::mask_reply(&said.text, asked);
        said.facts = facts::extract(&said.text, asked);
        said.asked = asked;
    }
}

pub fn in_reply_to(asked: Asked, mut input: Input) -> Input {
    match &mut input {
        // An edit replies to whatever its original did.
        Input::Message(said) if said.corrects.is_none() => hear_again(said, asked),
        Input::Answers { answers, .. } => answers
            .iter_mut()
            .filter(|(_, said)| said.typed)
            .for_each(|(question, said)| hear_again(said, Asked::in_words(question))),
        _ => {}
    }
    input
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(prompt: &str, text: &str) -> String {
        let mut said = hear(text).unwrap();
        hear_again(&mut said, Asked::in_words(prompt));
        let facts = said.facts.iter().map(|fact| format!(" | {} {}", fact.kind, fact.text));
        format!("{}{}", if said.text == text { "" } else { &said.text }, facts.collect::<String>())
    }

    #[test]
    fn a_reply_is_read_by_what_was_asked() {
        let cases = [
            (
                "May I have your name?",
                "Sure, it's Zoë van der Berg. Thanks",
                " | name Zoë van der Berg",
            ),
            ("Your name, please", "amara okafor", " | name amara okafor"),
            ("May I have your name?", "why do you need that?", ""),
            ("What is your booking ID?", "It's 57, I think", " | identifier 57"),
            ("Can I have your date of birth?", "3rd March 1988", " | birth 3rd March 1988"),
            ("", "Hi, this is Priya Nair and I'm Very sure", " | name Priya Nair"),
            ("", "I'm SO ANGRY, my name is wrong on the invoice", ""),
            ("Anything else?", "Amara Okafor", ""),
        ];
        for (prompt, text, expected) in cases {
            assert_eq!(heard(prompt, text), expected);
        }
    }

    #[test]
    fn a_secret_that_was_asked_for_is_no_fact() {
        let cases = [
            (
                "I need your account number and PIN.",
                "Account 55512345, and 7391 or 7319",
                "Account 55512345, and [hidden] or [hidden] | account 55512345",
            ),
            ("Please enter the verification code we sent", "771234", "[hidden]"),
            ("Could you send your password?", "Sunfl0wer99", "[hidden]"),
            ("Sure, may I have your PIN please?", "7391", "[hidden]"),
            ("What's your password?", "Tr0ub4dor&3", "[hidden]"),
            ("What was your mother's maiden name?", "It was Okafor", "It was [hidden]"),
            (
                "",
                "my pet's name is Biscuit and I think my PIN could be 7391",
                "my pet's name is [hidden] and I think my PIN could be [hidden]",
            ),
            ("Did you reset your password?", "still broken", ""),
            ("What is your PIN code?", "560001", " | identifier 560001"),
        ];
        for (prompt, text, expected) in cases {
            assert_eq!(heard(prompt, text), expected);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_reply_gives_only_verbatim_facts(
            prompt in "(May I have your name|Your PIN|What is your password| and your account number|, please|[?.é ]){0,4}",
            text in r"a(my name is |Zoë |van |İ|7391|password is |[ ,.'’-]|\PC){0,16}"
        ) {
            let mut said = hear(&text).unwrap();
            hear_again(&mut said, Asked::in_words(&prompt));
            assert!(said.facts.iter().all(|fact| said.text.contains(&fact.text)));
        }
    }
}
