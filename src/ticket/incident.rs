//! A ticket's part in an incident: it gets the notice, waits, and is told of the end.

use super::{BotState, Closer, Event, Reason, Standing, Status, decide::Step};

impl Step<'_> {
    /// A ticket leaves the queue only if the notice is all that it lacked.
    pub(super) fn join_incident(&mut self, incident: String, notice: String, says_more: bool) {
        let only_lacked_an_answer = self.ticket.handoff.as_ref().is_some_and(|handoff| {
            Reason::FOR_WANT_OF_AN_ANSWER.contains(&handoff.reason)
                && !handoff.pressed
                && handoff.waited.is_none()
        });
        if self.ticket.bot().is_some()
            || self.ticket.status == Status::Queued && only_lacked_an_answer && !says_more
        {
            let repeated = self.ticket.bot().map(|bot| bot.repeated).unwrap_or_default();
            self.ticket.status = Status::Bot(BotState { repeated, ..BotState::default() });
            self.ticket.standing = Standing::Unanswered;
            self.ticket.record.excused = true;
        }
        self.ticket.incident = Some(incident);
        let first = self.introduce();
        let seq = self.log(Event::Bulletin { text: notice, first });
        if self.ticket.bot().is_some() {
            (self.ticket.handled, self.ticket.customer_spoke_last) = (seq, false);
        }
    }

    pub(super) fn leave_incident(&mut self, update: String) {
        if self.ticket.incident.take().is_none() {
            return;
        }
        self.log(Event::Bulletin { text: update, first: false });
        let only_waited =
            self.ticket.bot().is_some_and(|bot| bot.turn.is_none() && bot.question.is_none());
        if only_waited && self.ticket.approvals.is_empty() {
            self.close(self.silent_outcome(), Closer::Incident);
        } else if self.ticket.running_turn().is_none() {
            self.wait_for_customer();
        }
    }
}
