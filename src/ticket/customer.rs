//! What a customer can do: write, answer a question, rate an answer, ask for a human.

use std::collections::BTreeMap;

use super::{
    Account, Answer, BotState, Closer, Effect, Event, Fact, Found, Meaning, Outcome, Question,
    Reason, Rejection, Reply, SCORES, Said, Seq, Standing, Status, Thread, decide::Step,
};

const MAX_UNHELPFUL_ANSWERS: u8 = 2;

impl Step<'_> {
    pub(super) fn message(&mut self, said: Said) -> Result<(), Rejection> {
        let was_asked_for_a_score = self.ticket.takes_a_score()
            && matches!(self.ticket.status, Status::Resolved { followed_up_by: None, .. });
        if let Some(score) = said
            .text
            .trim()
            .parse()
            .ok()
            .filter(|score| was_asked_for_a_score && SCORES.contains(score))
        {
            return self.score(score);
        }
        self.ticket.heard_at = said.posted_at.unwrap_or(self.now);
        let breaks_a_silence = !std::mem::replace(&mut self.ticket.customer_spoke_last, true);
        self.ticket.shared_with_colleagues |= said.colleague.is_some();
        if let Some(open) = self.ticket.open_question()
            && let [question] = open.questions.as_slice()
            && question.choice(&said.text).is_some()
            && said.files.is_empty()
            && said.corrects.is_none()
        {
            return self.answers(open.seq, BTreeMap::from([(question.text.clone(), said)]), false);
        }
        if let Some(open) = self.ticket.open_question().filter(|open| !open.answered.is_empty()) {
            self.log_choices(open.seq, open.answered.clone());
        }
        if let Some(language) = said.language {
            self.ticket.language = Some(language.to_owned());
        }
        self.note_subject(&said);
        let route = self.route_by_the_rules();
        let needs_a_person = self.note_topics(&said.text);
        let seq = self.log(Event::CustomerWrote {
            text: said.text,
            files: said.files,
            corrects: said.corrects,
            colleague: said.colleague,
            asked: said.asked,
        });
        self.pin(seq, said.facts);
        self.reopen();
        self.expect_a_reply();
        if breaks_a_silence && self.ticket.assignee().is_some() && !self.ticket.is_public() {
            self.effects.push(Effect::TellStaff(seq));
        }
        self.start_turn_or_hand_off(needs_a_person);
        self.press();
        self.reroute(route)
    }

    /// The turn does the handing off, since the customer's tier may have to be looked up first.
    fn start_turn_or_hand_off(&mut self, needs_a_person: bool) {
        if let Some(bot) = self.ticket.bot_mut() {
            bot.needs_a_person |= needs_a_person;
        }
        self.start_turn();
    }

    /// Whether one of them is new, and kept for people.
    fn note_topics(&mut self, text: &str) -> bool {
        let mut topics = self.rules.policy.topics_in(text);
        topics.retain(|topic| !self.ticket.topics.contains(&topic.name));
        self.ticket.topics.extend(topics.iter().map(|topic| topic.name.clone()));
        topics.iter().any(|topic| topic.hands_off)
    }

    /// What the channel or a signed identity has said already stands.
    pub(super) fn identify(&mut self, found: Account) {
        let known = std::mem::take(&mut self.ticket.account);
        self.ticket.account_was_looked_up |= known.id.is_none();
        self.ticket.account =
            Account { id: known.id.or(found.id), tier: known.tier.or(found.tier) };
    }

    pub(super) fn answers(
        &mut self,
        seq: Seq,
        mut given: BTreeMap<String, Said>,
        partial: bool,
    ) -> Result<(), Rejection> {
        let open = self.ticket.bot_mut().and_then(|bot| bot.question.as_mut());
        let open = open.filter(|open| open.seq == seq).ok_or(Rejection::StaleQuestion)?;
        if let Some(text) =
            given.keys().find(|text| open.questions.iter().all(|q| q.text != **text))
        {
            return Err(Rejection::UnknownQuestion { question: text.clone() });
        }
        let mut answers = vec![];
        for question in &open.questions {
            let earlier = open.answered.iter().find(|answer| answer.question == question.text);
            match (given.remove(&question.text), earlier) {
                (Some(said), _) => answers.push(answer_to(question, said)),
                (None, Some(earlier)) => answers.push(earlier.clone()),
                (None, None) if partial => {}
                (None, None) => {
                    return Err(Rejection::MissingAnswer { question: question.text.clone() });
                }
            }
        }
        if answers.len() < open.questions.len() {
            open.answered = answers;
            self.wait_for_customer();
            return Ok(());
        }
        let none_fit = answers.iter().any(|answer| answer.meaning == Some(Meaning::NoneOfThese));
        let typed = answers
            .iter()
            .filter(|answer| answer.meaning.is_none())
            .map(|answer| answer.text.as_str());
        let needs_a_person = self.note_topics(&typed.collect::<Vec<_>>().join("\n"));
        self.ticket.customer_spoke_last = true;
        self.log_choices(seq, answers);
        if none_fit {
            self.hand_off(Reason::NoneOfThese, None);
        } else {
            self.start_turn_or_hand_off(needs_a_person);
        }
        Ok(())
    }

    fn log_choices(&mut self, question: Seq, mut answers: Vec<Answer>) {
        let facts =
            answers.iter_mut().flat_map(|answer| std::mem::take(&mut answer.facts)).collect();
        let seq = self.log(Event::CustomerChose { question, answers });
        self.pin(seq, facts);
    }

    pub(super) fn feedback(&mut self, solved: bool, about: Option<Seq>) -> Result<(), Rejection> {
        let outdated = about.is_some_and(|seq| self.ticket.standing != Standing::Answered(seq));
        let repeated = !solved && self.ticket.standing == Standing::Unhelped;
        if outdated || repeated {
            return Err(Rejection::StaleFeedback);
        }
        let settled = matches!(
            self.ticket.status,
            Status::Resolved { outcome: Outcome::Confirmed | Outcome::Escalated, .. }
                | Status::Resolved { followed_up_by: Some(_), .. }
        );
        if solved && settled {
            return Err(Rejection::AlreadyResolved);
        }
        self.rate(solved);
        Ok(())
    }

    pub(super) fn rate(&mut self, solved: bool) {
        self.log(Event::Rated { solved });
        if solved {
            let was_only_greeted =
                self.ticket.standing == Standing::Nothing && self.ticket.introduced;
            return self.close(
                if was_only_greeted { Outcome::Uncounted } else { Outcome::Confirmed },
                Closer::Customer,
            );
        }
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
        self.press();
        if self.ticket.bot().is_some() {
            self.hand_off(Reason::Requested, None);
        }
    }

    pub(super) fn score(&mut self, score: u8) -> Result<(), Rejection> {
        if !SCORES.contains(&score) {
            return Err(Rejection::BadScore);
        } else if !self.ticket.takes_a_score() {
            return Err(Rejection::StaleFeedback);
        }
        self.ticket.score = Some(score);
        self.log(Event::Scored { score });
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Result<(), Rejection> {
        if self.ticket.is_resolved() {
            return Err(Rejection::AlreadyResolved);
        }
        self.close(self.silent_outcome(), Closer::CustomerLeft);
        Ok(())
    }

    pub(super) fn go_private(&mut self) -> Result<(), Rejection> {
        let public =
            self.ticket.thread.take_if(|thread| thread.public).ok_or(Rejection::AlreadyPrivate)?;
        self.ticket.thread = Some(Thread::private_in(public.channel.clone()));
        self.ticket.left_thread = Some(public);
        self.log(Event::WentPrivate);
        if let Some(open) = self.ticket.open_question() {
            self.say(Reply { questions: open.questions.clone(), ..Reply::default() }, false);
            self.ticket.handled = self.ticket.seq;
        }
        self.restart_model();
        Ok(())
    }

    pub(super) fn reopen(&mut self) {
        if let Status::Resolved { outcome, followed_up_by } = self.ticket.status.clone() {
            let bot = BotState { reopened_from: Some(outcome), ..BotState::default() };
            self.ticket.status = Status::Bot(bot);
            self.find_a_new_home();
            self.log(Event::Reopened);
            if let Some(agent) = followed_up_by {
                // Staff go on where they left off, so it is no new hand-off.
                if let Some(handoff) = &mut self.ticket.handoff {
                    (handoff.target, self.ticket.record.excused) = (None, false);
                    // While it was closed, nobody was waiting for a first reply.
                    if self.ticket.record.staff_replied_after.is_none() {
                        handoff.at = self.now;
                    }
                    self.ticket.status = Status::Queued;
                }
                self.take_over(agent);
            }
        }
    }

    /// For a chat ticket whose thread is gone, and that has something to say again.
    pub(super) fn find_a_new_home(&mut self) {
        if self.ticket.thread.is_none() {
            self.ticket.thread = self.ticket.origin.clone().map(Thread::private_in);
        }
    }

    fn pin(&mut self, seq: Seq, facts: Vec<Found>) {
        for Found { kind, text } in facts {
            self.log(Event::Pinned(Fact { kind, text, seq, replaces: None }));
        }
    }
}

fn answer_to(question: &Question, said: Said) -> Answer {
    let meaning = question.choice(&said.text).map(|choice| choice.meaning.clone());
    let facts = if meaning.is_none() { said.facts } else { vec![] };
    Answer { question: question.text.clone(), text: said.text, meaning, facts }
}
