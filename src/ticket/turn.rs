//! The bot's turns: starting one, its lease, and accepting or dropping its result.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{
    Closer, Effect, Epoch, Event, Finding, OpenQuestion, Reason, Rejection, Reply, Standing, Turn,
    TurnResult, decide::Step,
};

/// A turn that keeps dying goes to a human.
const MAX_LAPSES: u8 = 8;
/// The same reply this many times in a row is a loop. So is repeating one that did not help.
const LOOP_LENGTH: u8 = 3;
/// In bytes. Before that, "enter your PIN" is a step in a guide, and no request.
const ANSWERS_ENDING: usize = 200;

impl Step<'_> {
    /// Overtakes any running turn, so that one reply covers everything still unanswered.
    pub(super) fn start_turn(&mut self) {
        self.lease_turn(0);
    }

    pub(super) fn retry_turn(&mut self) {
        match self.ticket.bot().and_then(|bot| bot.turn.as_ref()).map(|turn| turn.lapses) {
            Some(MAX_LAPSES..) => self.hand_off(Reason::Failure, None),
            Some(lapses) => self.lease_turn(lapses + 1),
            None => {}
        }
    }

    fn lease_turn(&mut self, lapses: u8) {
        let lease_until = self.now + self.rules.lease;
        let Some(bot) = self.ticket.bot_mut() else { return };
        bot.turn = Some(Turn { lease_until, lapses });
        bot.question = None;
        bot.idle_at = None;
        self.ticket.epoch += 1;
        self.effects.push(Effect::RunTurn);
    }

    pub(super) fn renew_turn(&mut self, epoch: Epoch) -> Result<(), Rejection> {
        let lease_until = self.now + self.rules.lease;
        if let Some(turn) = self.own_turn(epoch)? {
            turn.lease_until = lease_until;
        }
        Ok(())
    }

    pub(super) fn finish_turn(
        &mut self,
        epoch: Epoch,
        result: TurnResult,
        findings: Vec<Finding>,
    ) -> Result<(), Rejection> {
        *self.own_turn(epoch)? = None;
        let reopened_from = self.ticket.bot_mut().and_then(|bot| bot.reopened_from.take());
        let result = match result {
            TurnResult::Greeting(text) if self.ticket.standing != Standing::Nothing => {
                TurnResult::Reply(Reply::plain(text))
            }
            other => other,
        };
        match result {
            TurnResult::HandOff { reason, reply, route } => self.hand_off_to(route, reason, reply),
            TurnResult::Incident { notice, .. } if self.loops(&Reply::plain(&notice)) => {
                self.hand_off(Reason::Loop, None)
            }
            TurnResult::Incident { id, notice } => self.join_incident(id, notice, false),
            TurnResult::Verdict { solved } => self.rate(solved),
            TurnResult::Reply(reply) if self.loops(&reply) => self.hand_off(Reason::Loop, None),
            TurnResult::Reply(reply) => {
                let next = self.ticket.seq + 1;
                self.ticket.standing =
                    if reply.is_answer() { Standing::Answered(next) } else { Standing::Unanswered };
                let record = &mut self.ticket.record;
                record.excused &= self.ticket.incident.is_some();
                record.spoke_uncited |= reply.sources.is_empty() && reply.questions.is_empty();
                if reply.is_answer() {
                    record.answered_from = Some(reply.sources[0].id.clone());
                }
                self.say(reply, false);
            }
            TurnResult::Greeting(text) | TurnResult::SmallTalk(text) => {
                self.say(Reply::plain(text), true);
                if let Some(outcome) = reopened_from {
                    self.close(outcome, Closer::SmallTalk);
                }
            }
        }
        let reply =
            self.events.iter().find_map(|e| Some((e.seq, e.event.bot_reply()?.text.clone())));
        for finding in findings {
            self.keep(finding, reply.as_ref());
        }
        self.ticket.handled = self.ticket.seq;
        Ok(())
    }

    /// The fence: only the newest turn, while the bot still holds the ticket, gets through.
    fn own_turn(&mut self, epoch: Epoch) -> Result<&mut Option<Turn>, Rejection> {
        let current = self.ticket.running_turn() == Some(epoch);
        let bot = self.ticket.bot_mut().filter(|_| current);
        bot.map(|bot| &mut bot.turn).ok_or(Rejection::StaleTurn)
    }

    pub(super) fn say(&mut self, reply: Reply, small_talk: bool) {
        let (questions, text) = (reply.questions.clone(), &reply.text);
        let quoted = if reply.is_answer() { text.len().saturating_sub(ANSWERS_ENDING) } else { 0 };
        self.prompt_with(&text[text.ceil_char_boundary(quoted)..]);
        questions.iter().for_each(|question| self.prompt_with(&question.text));
        let first = self.introduce();
        let seq = self.log(Event::BotReplied { reply, first, small_talk });
        if let Some(bot) = self.ticket.bot_mut() {
            bot.question = (!questions.is_empty()).then_some(OpenQuestion {
                seq,
                questions,
                answered: vec![],
            });
        }
        self.wait_for_customer();
    }

    fn loops(&mut self, reply: &Reply) -> bool {
        let rejected = self.ticket.standing == Standing::Unhelped;
        let enabled = self.rules.hand_off_on_loop;
        let Some(bot) = self.ticket.bot_mut().filter(|_| enabled) else { return false };
        let labels = reply.questions.iter().flat_map(|q| &q.choices).map(|c| c.label.as_str());
        let mut hasher = DefaultHasher::new();
        labels.chain([reply.text.as_str()]).for_each(|part| part.hash(&mut hasher));
        let fingerprint = hasher.finish();
        let (last, times) = &mut bot.repeated;
        *times = if *last == fingerprint { *times + 1 } else { 1 };
        *last = fingerprint;
        *times >= if rejected { 2 } else { LOOP_LENGTH }
    }
}
