//! Which of the customer's messages says what the ticket is about.

use serde::{Deserialize, Serialize};

use super::{Logged, Question, Said, Standing, Ticket, decide::Step};

const SUBJECT_CHARS: usize = 120;

/// How much a message says of what its writer wants, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gist {
    SmallTalk,
    /// A request for a person, and little else.
    Summons,
    /// A word or two, such as a name.
    Fragment,
    /// It may lean on what was said before.
    FollowUp,
    #[default]
    Whole,
}

impl Step<'_> {
    pub(super) fn note_subject(&mut self, said: &Said) {
        let ticket = &mut self.ticket;
        let passes_over_buttons = ticket
            .open_question()
            .is_some_and(|open| open.questions.iter().any(Question::offers_entries));
        let follows_an_answer =
            matches!(ticket.standing, Standing::Answered(_)) && !ticket.left_with_a_question;
        let says_more = ticket.standing == Standing::Nothing
            && ticket.subject_gist < said.gist.min(Gist::FollowUp);
        if says_more || ticket.subject.is_empty() {
            (ticket.subject, ticket.subject_gist) = (subject_of(&said.text), said.gist);
        } else if said.gist == Gist::Whole
            && (follows_an_answer || passes_over_buttons)
            && !ticket.is_with_staff()
        {
            ticket.next_subject = Some(subject_of(&said.text));
        }
    }
}

impl Ticket {
    /// The message that its subject is from.
    pub fn question_in<'a>(&self, log: &'a [Logged]) -> Option<&'a Logged> {
        log.iter().find(|logged| {
            logged.event.customer_text().is_some_and(|text| subject_of(&text) == self.subject)
        })
    }
}

pub(super) fn subject_of(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(SUBJECT_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use crate::ticket::{tests::*, *};

    fn write_as(story: &mut Story, gist: Gist, text: &str) {
        story.then(Input::Message(Said { gist, ..said(text) }));
    }

    #[test]
    fn staff_get_the_question_that_the_bot_could_not_answer() {
        for (gist, subject) in
            [(Gist::Whole, "Do you rent kayaks?"), (Gist::FollowUp, "Where is my refund?")]
        {
            let mut story = Story::new();
            write_as(story.bot(answer("a")), gist, "Do you rent kayaks?");
            assert_eq!(story.ticket.subject, "Where is my refund?");
            assert_eq!(story.bot(TurnResult::hand_off(Reason::NoAnswer)).ticket.subject, subject);
        }
    }

    #[test]
    fn the_problem_replaces_a_request_for_a_person_as_the_subject() {
        let mut story = Story::new();
        story.ticket.subject_gist = Gist::Summons;
        story.then(Input::Claim(agent("a")));
        for (gist, text) in [
            (Gist::SmallTalk, "Hello?"),
            (Gist::Fragment, "Amara Okafor"),
            (Gist::FollowUp, "It will not turn on"),
            (Gist::Whole, "My order number is 55120"),
        ] {
            write_as(&mut story, gist, text);
        }
        assert_eq!(story.ticket.subject, "It will not turn on");
    }
}
