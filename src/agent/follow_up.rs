//! How a message relates to those before it, as far as its words show without a language model.

use super::{local::chosen_entry, small_talk};
use crate::{
    knowledge::Passage,
    pattern,
    ticket::{Event, Logged},
};

const MAX_QUESTIONS: usize = 3;
const LONGEST_FOLLOW_UP: usize = 14;

pattern!(
    DID_NOT_HELP = r"(?ix) ^ (?: \W* (?: no|nope|nah|sorry|but|well|hm+|thanks|unfortunately|still|that|this|it|that's|it's|(?:i\ |i've\ )?tried|already|and
        | (?<verdict> (?:did|does|is|was|has|do)(?:n'?t|\ not)\ (?:really\ )?(?:help|work|fix|solve|answer|change)\w* (?:\ (?:me|it|at\ all|anything|my\ (?:question|problem)))?
            | (?:is\ )?not\ (?:helpful|helping|working|it|right|what\ i\ (?:asked|meant|need\w*)) | wrong\ answer | no\ luck | same\ (?:problem|issue|error) | 👎
            | no\ (?:me\ )?(?:ayudó|funciona|funcionó|sirvió) | não\ (?:ajudou|funcionou|resolveu) | ça\ ne\ marche\ pas | (?:das\ )?(?:hilft|funktioniert)\ nicht | non\ funziona | لم\ ينجح
        ) ) )+ \W* $"
);
pattern!(
    REFERS_BACK = r"(?i)^\W*(?:and|but|what about|how about|what if|even if|also)\b|\b(?:it|that|this|they|them|those|these|one)\b"
);
pattern!(
    NEXT_QUESTION = r"(?i)\?\s+|[.,;]?\s+(?:and )?also,? |,? and (?<asks>(?:how|what|when|where|why|can|could|do|does|is) (?:i|you|do|does|can|is|are|much|long)\b)"
);
pattern!(
    OPENS_A_QUESTION = r"(?i)^\W*(?:(?:and|also|btw),? )*(?:how|what|when|where|which|who|why|can|could|do|does|is|are|will|should)\b"
);

pattern!(
    /// Any run of a yes, a word of success, and thanks.
    SOLVED = r"(?ix) ^ (?: \W*
        (?: (?<yes> yes|yep|yeah|yup|s[ií]|sì|sim|oui|ja|نعم
              | (?:(?:that|this|it)(?:'s|\ is|\ has)?\ )? (?:worked|works|working|solved|fixed|sorted|did\ the\ trick)
                (?:\ (?:it|now|for\ me|(?:my|the)\ (?:problem|issue)))*
              | problem\ solved | all\ (?:sorted|fixed) )
          | (?:it|that)\ (?:did|helped) | thanks?(?:\ you)?(?:\ (?:so\ much|a\ lot))? | thx | ty | cheers
          | great | perfect | awesome | ok(?:ay)? | gracias | obrigad[oa] | merci | danke | grazie | شكرا
        ) \b )+ \W* $"
);
pattern!(
    UNSOLVED = r"(?ix) ^ \W* (?: (?:thanks|thank\ you) \W+ )?
      (?:no|nope|não|non|nein|لا) (?:\W+ (?:it|that)\ (?:did\ not|didn'?t))? [\s.!]* $"
);

/// A typed answer to "Did that solve it?".
pub fn verdict(text: &str) -> Option<bool> {
    let text = text.replace('’', "'");
    let solved = !text.contains(['?', '👎', '❌'])
        && SOLVED.captures(&text).is_some_and(|found| found.name("yes").is_some());
    (solved || UNSOLVED.is_match(&text)).then_some(solved)
}

pattern!(ASKS_FOR_NEWS = r"(?i)\b(?:news|updates?|eta|fixed|yet|still|how long|when)\b");
pattern!(OWN_THING = r"(?i)\b(?:my|our) (?:(?<the_same>issue|problem|ticket|case)|\w)");

pub fn only_asks_for_news(text: &str) -> bool {
    text.split_whitespace().nth(5).is_none()
        && ASKS_FOR_NEWS.is_match(text)
        && OWN_THING.captures(text).is_none_or(|found| found.name("the_same").is_some())
}

/// What the bot and the customer last said.
pub struct Recalled<'a> {
    /// What they last asked, with any earlier words that it followed up.
    pub question: Option<String>,
    /// Whether the bot's last reply was a question.
    pub asked_back: bool,
    answers: Vec<&'a str>,
}

impl<'a> From<&'a [Logged]> for Recalled<'a> {
    fn from(earlier: &'a [Logged]) -> Self {
        let events = || earlier.iter().rev().map(|logged| &logged.event);
        let typed =
            events().filter(|event| chosen_entry(event).is_none()).filter_map(Event::customer_text);
        let mut asked = typed.filter(|text| {
            small_talk::recognise(text).is_none() && !only_says_it_did_not_help(text)
        });
        let question = asked.next().map(|last| {
            asked
                .next()
                .filter(|_| refers_back(&last))
                .map_or(last.clone(), |before| format!("{before}\n{last}"))
        });
        let replies = || events().filter_map(Event::bot_reply);
        Self {
            question,
            asked_back: replies().next().is_some_and(|reply| !reply.questions.is_empty()),
            answers: replies()
                .filter(|reply| !reply.sources.is_empty())
                .map(|reply| reply.text.as_str())
                .collect(),
        }
    }
}

impl Recalled<'_> {
    pub fn has_given(&self, passage: &Passage) -> bool {
        self.answers.iter().any(|answer| answer.contains(&passage.text))
    }
}

pub fn only_says_it_did_not_help(text: &str) -> bool {
    text.len() < 200
        && DID_NOT_HELP
            .captures(&text.replace('’', "'"))
            .is_some_and(|found| found.name("verdict").is_some())
}

pattern!(
    NEXT_MATTER = r"(?i)(?:[.!?;,\n]\s*(?:and )?| and )(?:also|plus|btw|by the way|separately|(?:another|one more) thing)\b[,:]?\s*"
);

/// Empty unless the message itself sets several apart, as with "also".
pub fn separate_matters(text: &str) -> Vec<&str> {
    let mut parts: Vec<_> = NEXT_MATTER.splitn(text, MAX_QUESTIONS).collect();
    parts.retain(|part| stands_alone(part));
    if parts.len() > 1 { parts } else { vec![] }
}

fn stands_alone(part: &str) -> bool {
    part.split_whitespace().count() >= 3 && small_talk::recognise(part).is_none()
}

pub fn refers_back(text: &str) -> bool {
    text.split_whitespace().nth(LONGEST_FOLLOW_UP).is_none() && REFERS_BACK.is_match(text)
}

/// Empty unless it holds several that each stand by themselves.
pub fn separate_questions(text: &str) -> Vec<&str> {
    let (mut parts, mut start) = (vec![], 0);
    for found in NEXT_QUESTION.captures_iter(text) {
        let gap = found.get_match();
        let next = found.name("asks").map_or(gap.end(), |asks| asks.start());
        if OPENS_A_QUESTION.is_match(&text[next..]) {
            parts.push(&text[start..gap.start()]);
            start = next;
        }
    }
    parts.push(&text[start..]);
    parts.retain(|part| stands_alone(part));
    let leans_on_the_first = parts.iter().skip(1).any(|part| {
        part.split(|c: char| !c.is_alphabetic())
            .any(|word| ["it", "that", "they", "them"].contains(&word))
    });
    if (2..=MAX_QUESTIONS).contains(&parts.len()) && !leans_on_the_first { parts } else { vec![] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_bare_complaint_from_one_with_news() {
        assert_eq!(
            ["That didn’t help.", "nope, still not working", "tried that, didnt work", "👎"]
                .map(only_says_it_did_not_help),
            [true; 4]
        );
        assert_eq!(
            ["no thanks", "That did not work because the link has expired"]
                .map(only_says_it_did_not_help),
            [false; 2]
        );
    }

    #[test]
    fn a_new_question_is_no_request_for_news() {
        assert_eq!(
            ["Any news?", "Any update on my issue?", "When will it be fixed?"]
                .map(only_asks_for_news),
            [true; 3]
        );
        assert_eq!(["When is my refund due?", "Is it?"].map(only_asks_for_news), [false; 2]);
    }

    #[test]
    fn a_verdict_is_only_a_verdict() {
        assert_eq!(
            ["Yes, thanks", "thanks, that solved it!", "no it didn't"].map(verdict),
            [Some(true), Some(true), Some(false)]
        );
        for solved in [
            "yes that worked",
            "yes thanks that solved it",
            "that worked, thanks",
            "It works now 👍",
            "Sí, gracias",
        ] {
            assert_eq!(verdict(solved), Some(true), "{solved}");
        }
        for neither in [
            "yes but how?",
            "no thanks",
            "solved?",
            "thanks",
            "it worked yesterday",
            "not working",
            "Fixed? thanks",
            "working 👎",
            "ok",
        ] {
            assert_eq!(verdict(neither), None, "{neither}");
        }
    }

    #[test]
    fn splits_only_questions_that_stand_alone() {
        assert_eq!(
            separate_questions("Do you ship abroad and how do I pay?"),
            ["Do you ship abroad", "how do I pay?"]
        );
        assert_eq!(
            separate_questions("Where is my order? Also, can I get an invoice?"),
            ["Where is my order", "Also, can I get an invoice?"]
        );
        for one in [
            "Where is my order? Is it late?",
            "Do you sell tents and stoves?",
            "How are you? What does shipping cost?",
        ] {
            assert_eq!(separate_questions(one), [""; 0], "{one}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn questions_are_parts_of_the_message(text in r"(\? | and how do | also, |why |é|word |\.){0,16}") {
            assert!(separate_questions(&text).iter().all(|part| text.contains(part)));
        }
    }
}
