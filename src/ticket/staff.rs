//! What staff can do, whether from a chat platform, the desk or the API.

use super::{
    Agent, Closer, Effect, Event, Outcome, Reason, Rejection, Route, Status, Text, decide::Step,
};

impl Step<'_> {
    pub(super) fn claim(&mut self, agent: Agent) -> Result<(), Rejection> {
        match &self.ticket.status {
            Status::Claimed { agent: owner } if owner.id == agent.id => {}
            Status::Claimed { agent: owner } => return Err(Rejection::claimed_by(owner)),
            Status::Resolved { .. } => return Err(Rejection::AlreadyResolved),
            Status::Bot(_) | Status::Queued => self.take_over(agent),
        }
        Ok(())
    }

    /// Replying takes a ticket that nobody holds, so the bot never talks over a human.
    pub(super) fn reply(&mut self, agent: Agent, text: Text, in_thread: bool) {
        match &mut self.ticket.status {
            _ if self.ticket.shadow => {}
            Status::Bot(_) | Status::Queued => self.take_over(agent.clone()),
            Status::Resolved { followed_up_by, .. } => *followed_up_by = Some(agent.clone()),
            Status::Claimed { .. } => {}
        }
        let with_staff = self.ticket.is_with_staff();
        if let Some(handoff) = &mut self.ticket.handoff {
            // Staff who step in by themselves kept nobody waiting.
            if with_staff && handoff.reason != Reason::TakenOver {
                let record = &mut self.ticket.record;
                record.staff_replied_after.get_or_insert_with(|| {
                    self.rules.policy.working_time(&handoff.queue, handoff.at, self.now)
                });
                record.met_target =
                    record.met_target.or(handoff.target.map(|target| self.now <= target.due_at));
            }
            (handoff.target, handoff.quiet_at) = (None, None);
        }
        self.find_a_new_home();
        self.prompt_with(text.as_str());
        self.ticket.helped_by = Some(agent.clone());
        let seq = self.log(Event::AgentReplied { agent, text: text.into_string(), in_thread });
        if with_staff {
            self.ticket.handled = seq;
        }
    }

    pub(super) fn amend(&mut self, agent: Agent, old: Option<String>, new: Option<Text>) {
        self.log(Event::Amended { agent, old, new: new.map(Text::into_string) });
        self.restart_model();
    }

    pub(super) fn note(&mut self, agent: Agent, text: Text) {
        self.log(Event::Noted { agent, text: text.into_string() });
    }

    pub(super) fn release(&mut self, agent: Agent) -> Result<(), Rejection> {
        let owner = self.ticket.assignee().ok_or(Rejection::NotClaimed)?;
        if owner.id != agent.id {
            return Err(Rejection::claimed_by(owner));
        }
        self.requeue(false);
        Ok(())
    }

    pub(super) fn resolve(&mut self, agent: Agent) -> Result<(), Rejection> {
        if self.ticket.is_resolved() {
            return Err(Rejection::AlreadyResolved);
        }
        self.decline_waiting(&agent);
        self.close(self.silent_outcome(), Closer::Agent(agent));
        Ok(())
    }

    pub(super) fn mark_as_spam(&mut self, agent: Agent) {
        self.decline_waiting(&agent);
        (self.ticket.record.excused, self.ticket.incident) = (true, None);
        self.close(self.silent_outcome(), Closer::Spam(agent));
    }

    pub(super) fn transfer(&mut self, to: Agent) -> Result<(), Rejection> {
        if self.ticket.is_resolved() {
            return Err(Rejection::AlreadyResolved);
        }
        self.take_over(to);
        self.effects.push(Effect::TellStaff(self.ticket.seq));
        Ok(())
    }

    pub(super) fn reopen_for(&mut self, agent: Agent) -> Result<(), Rejection> {
        let Status::Resolved { followed_up_by, .. } = &mut self.ticket.status else {
            return Err(Rejection::NotResolved);
        };
        *followed_up_by = Some(agent);
        self.reopen();
        Ok(())
    }

    /// Leaves only what the anonymous counts need.
    pub(super) fn erase(&mut self) {
        if !self.ticket.is_resolved() {
            self.ticket.status =
                Status::Resolved { outcome: self.silent_outcome(), followed_up_by: None };
        }
        // The later ticket is being closed too, and this one can no longer hear of it.
        if let Some((_, later @ Outcome::Open)) = &mut self.ticket.record.came_back {
            *later = Outcome::Abandoned;
        }
        self.ticket.customer.id.clear();
        self.ticket.customer_name = None;
        self.ticket.account.id = None;
        self.ticket.subject.clear();
        self.ticket.next_subject = None;
        self.ticket.checklist.clear();
        self.ticket.approvals.clear();
        (self.ticket.thread, self.ticket.left_thread, self.ticket.incident) = (None, None, None);
        self.ticket.erased = true;
        self.effects.push(Effect::Forget);
    }

    pub(super) fn take_over(&mut self, agent: Agent) {
        if self.ticket.bot().is_some() {
            self.record_handoff(Route::default(), Reason::TakenOver);
        }
        if let Some(handoff) = &mut self.ticket.handoff {
            handoff.waited.get_or_insert_with(|| {
                self.rules.policy.working_time(&handoff.queue, handoff.at, self.now)
            });
            handoff.quiet_at = None;
        }
        self.ticket.status = Status::Claimed { agent: agent.clone() };
        self.expect_a_reply();
        self.log(Event::Claimed { agent });
    }
}
