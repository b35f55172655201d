//! How much a message says of what its writer wants, as far as its words show.

use super::{
    follow_up,
    human_request::asks_for_a_human,
    intent::{self, Intent, Offer},
    small_talk,
};
use crate::ticket::{Gist, Reason, Said};

const FRAGMENT_WORDS: usize = 2;
/// As in "My order number is 55120".
const WORDS_AROUND_A_FACT: usize = 6;

pub fn gist(Said { text, facts, files, .. }: &Said) -> Gist {
    let is_within = |words| text.split_whitespace().nth(words).is_none();
    let is_a_request = asks_for_a_human(text);
    let sounds_like_one =
        || Intent::of(text, None).outweighs(Offer::Guess) == Some(Reason::Requested);
    let only_gives_a_fact =
        !facts.is_empty() && !text.contains('?') && is_within(WORDS_AROUND_A_FACT);
    if text.lines().count() <= files.len() || small_talk::recognise(text).is_some() {
        Gist::SmallTalk
    } else if !intent::says_more_than_a_request(text) && (is_a_request || sounds_like_one()) {
        Gist::Summons
    } else if is_within(FRAGMENT_WORDS) || only_gives_a_fact {
        Gist::Fragment
    } else if is_a_request
        || follow_up::refers_back(text)
        || follow_up::only_says_it_did_not_help(text)
    {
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
            ("Charged twice, need a human", Gist::FollowUp),
            ("I would like to speak to a real person please", Gist::Summons),
            ("My order number is 55120", Gist::Fragment),
        ] {
            assert_eq!(gist(&crate::memory::hear(text).unwrap()), expected, "{text}");
        }
    }
}
