//! A ticket's part in an incident: it gets the notice, waits, and is told of the end.

use super::{BotState, Closer, Event, Reason, Standing, Status, decide::Step};

impl Step<'_> {
    /// A ticket that waits in the queue leaves it, unless its customer asked for a person.
    pub(super) fn join_incident(&mut self, incident: String, notice: String) {
        let needs_a_person = self.ticket.handoff.as_ref().is_some_and(|handoff| {
            matches!(handoff.reason, Reason::Requested | Reason::Topic | Reason::UnconfirmedAction)
        });
        if self.ticket.bot().is_some() || self.ticket.status == Status::Queued && !needs_a_person {
            self.ticket.status = Status::Bot(BotState::default());
            self.ticket.standing = Standing::Unanswered;
            self.ticket.record.excused = true;
        }
        self.ticket.incident = Some(incident);
        let first = self.introduce();
        self.ticket.handled = self.log(Event::Bulletin { text: notice, first });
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
