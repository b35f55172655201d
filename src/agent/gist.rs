//! How much a message says of what its writer wants, as far as its words show.

use super::{
    follow_up,
    human_request::asks_for_a_human,
    intent::{Intent, Offer},
    small_talk,
};
use crate::ticket::{Gist, Reason};

/// A request for a person that is longer than this mostly says what for.
const SUMMONS_WORDS: usize = 8;
const FRAGMENT_WORDS: usize = 2;

pub fn gist(text: &str) -> Gist {
    let is_within = |words| text.split_whitespace().nth(words).is_none();
    if small_talk::recognise(text).is_some() {
        Gist::SmallTalk
    } else if is_within(SUMMONS_WORDS)
        && (asks_for_a_human(text)
            || Intent::of(text, None).outweighs(Offer::Guess) == Some(Reason::Requested))
    {
        Gist::Summons
    } else if is_within(FRAGMENT_WORDS) {
        Gist::Fragment
    } else if follow_up::refers_back(text) || follow_up::only_says_it_did_not_help(text) {
        Gist::FollowUp
    } else {
        Gist::Whole
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_problem_from_what_comes_before_and_after_it() {
        for (text, expected) in [
            ("Hello there", Gist::SmallTalk),
            ("I want to talk to a human", Gist::Summons),
            ("quiero hablar con una persona", Gist::Summons),
            ("Amara Okafor", Gist::Fragment),
            ("What about in Canada?", Gist::FollowUp),
            ("My order is late", Gist::Whole),
            ("I was charged twice for my order, so get me a human", Gist::Whole),
        ] {
            assert_eq!(gist(text), expected, "{text}");
        }
    }
}
