//! What a customer can do: write, answer a question, rate an answer, ask for a human.

use std::collections::BTreeMap;

use super::{
    Answer, BotState, Closer, Event, Fact, Found, Meaning, Outcome, Reason, Rejection, Said, Seq,
    Standing, Status, decide::Step,
};

const SUBJECT_CHARS: usize = 120;
const MAX_UNHELPFUL_ANSWERS: u8 = 2;

impl Step<'_> {
    pub(super) fn message(&mut self, said: Said) -> Result<(), Rejection> {
        if let Some(open) = self.ticket.open_question()
            && let [question] = open.questions.as_slice()
            && question.choice(&said.text).is_some()
        {
            return self.answers(open.seq, BTreeMap::from([(question.text.clone(), said)]));
        }
        let only_small_talk_so_far = self.ticket.standing == Standing::Nothing
            && self.ticket.bot().is_some_and(|bot| bot.turn.is_none());
        if only_small_talk_so_far {
            self.ticket.subject = subject_of(&said.text);
        }
        let seq = self.log(Event::CustomerWrote { text: said.text });
        self.pin(seq, said.facts);
        self.reopen();
        self.start_turn();
        Ok(())
    }

    pub(super) fn answers(
        &mut self,
        seq: Seq,
        mut given: BTreeMap<String, Said>,
    ) -> Result<(), Rejection> {
        let open = self.ticket.open_question().filter(|open| open.seq == seq);
        let questions = &open.ok_or(Rejection::StaleQuestion)?.questions;
        if let Some(text) = given.keys().find(|text| questions.iter().all(|q| q.text != **text)) {
            return Err(Rejection::UnknownQuestion { question: text.clone() });
        }
        let (mut answers, mut facts) = (vec![], vec![]);
        for question in questions {
            let missing = || Rejection::MissingAnswer { question: question.text.clone() };
            let said = given.remove(&question.text).ok_or_else(missing)?;
            let meaning = question.choice(&said.text).map(|choice| choice.meaning.clone());
            if meaning.is_none() {
                facts.extend(said.facts);
            }
            answers.push(Answer { question: question.text.clone(), text: said.text, meaning });
        }
        let none_fit = answers.iter().any(|answer| answer.meaning == Some(Meaning::NoneOfThese));
        let chosen = self.log(Event::CustomerChose { question: seq, answers });
        self.pin(chosen, facts);
        if none_fit {
            self.hand_off(Reason::NoneOfThese, None);
        } else {
            self.start_turn();
        }
        Ok(())
    }

    pub(super) fn feedback(&mut self, solved: bool, about: Option<Seq>) -> Result<(), Rejection> {
        let outdated = about.is_some_and(|seq| self.ticket.standing != Standing::Answered(seq));
        let repeated = !solved && self.ticket.standing == Standing::Unhelped;
        if outdated || repeated {
            return Err(Rejection::StaleFeedback);
        }
        let settled = matches!(
            self.ticket.status,
            Status::Resolved { outcome: Outcome::Confirmed | Outcome::Escalated }
        );
        if solved && settled {
            return Err(Rejection::AlreadyResolved);
        }
        self.log(Event::Rated { solved });
        if solved {
            self.close(Outcome::Confirmed, Closer::Customer);
        } else {
            self.did_not_help();
        }
        Ok(())
    }

    fn did_not_help(&mut self) {
        self.ticket.standing = Standing::Unhelped;
        self.reopen();
        let Some(bot) = self.ticket.bot_mut() else { return };
        bot.reopened_from = None;
        bot.unhelpful += 1;
        if bot.unhelpful >= MAX_UNHELPFUL_ANSWERS {
            self.hand_off(Reason::Unhelpful, None);
        } else if bot.turn.is_none() {
            self.log(Event::InvitedDetails);
            self.wait_for_customer();
        }
    }

    pub(super) fn escalate(&mut self) {
        self.reopen();
        if self.ticket.bot().is_some() {
            self.hand_off(Reason::Requested, None);
        }
    }

    fn reopen(&mut self) {
        if let Status::Resolved { outcome } = self.ticket.status {
            let bot = BotState { reopened_from: Some(outcome), ..BotState::default() };
            self.ticket.status = Status::Bot(bot);
            self.log(Event::Reopened);
        }
    }

    fn pin(&mut self, seq: Seq, facts: Vec<Found>) {
        for Found { kind, text } in facts {
            self.log(Event::Pinned(Fact { kind, text, seq }));
        }
    }
}

fn subject_of(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(SUBJECT_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
