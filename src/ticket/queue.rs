//! A ticket's time with staff: the hand-off, its target, moves between queues, and the way back.

use jiff::Timestamp;

use super::{
    Agent, Asked, BotState, Closer, Effect, Event, Gist, Handoff, Outcome, Priority, Reason,
    Rejection, Reply, Route, Standing, Status, decide::Step,
};

impl Step<'_> {
    /// Queues the ticket and tells the customer. Any running turn ends with the bot's state.
    pub(super) fn hand_off(&mut self, reason: Reason, reply: Option<Reply>) {
        self.hand_off_to(Route::default(), reason, reply);
    }

    pub(super) fn hand_off_to(&mut self, route: Route, reason: Reason, reply: Option<Reply>) {
        let queue = match self.ticket.shadow {
            true => String::new(),
            false => self.record_handoff(route, reason),
        };
        let (first, wait) = (self.introduce(), self.rules.policy.wait(&queue, self.now));
        self.ticket.status = Status::Queued;
        self.ticket.customer_spoke_last = false;
        self.ticket.asked = Asked::default();
        self.ticket.handled = self.log(Event::HandedOff { reason, reply, wait, first });
        if self.ticket.shadow {
            // Staff are answering by themselves, so there is nothing to queue.
            self.close(Outcome::Uncounted, Closer::Shadow);
        }
    }

    /// The next event must be the one that tells of it. Returns the queue.
    pub(super) fn record_handoff(&mut self, wish: Route, reason: Reason) -> String {
        self.effects.extend([Effect::Summarise, Effect::Announce(self.ticket.seq + 1)]);
        self.ticket.record.excused = false;
        if let Some(subject) = self.ticket.next_subject.take().filter(|_| reason != Reason::Upset) {
            (self.ticket.subject, self.ticket.subject_gist) = (subject, Gist::Whole);
        }
        let (queue, priority) = self.rules.policy.route(&self.ticket, reason, wish);
        self.ticket.handoff = Some(Handoff {
            target: self.rules.policy.target(&queue, self.now),
            queue: queue.clone(),
            at: self.now,
            waited: None,
            quiet_at: None,
            passed_by: vec![],
            pressed: false,
            reason,
            priority,
        });
        queue
    }

    pub(super) fn press(&mut self) {
        self.ticket.handoff.iter_mut().for_each(|handoff| handoff.pressed = true);
    }

    /// `None` unless it is with staff.
    pub(super) fn route_by_the_rules(&self) -> Option<(String, Priority)> {
        let handoff = self.ticket.handoff.as_ref().filter(|_| self.ticket.is_with_staff())?;
        Some(self.rules.policy.route(
            &self.ticket,
            handoff.reason,
            Route { queue: Some(handoff.queue.clone()), priority: handoff.priority },
        ))
    }

    /// For a new topic that makes another rule apply. A claimed ticket stays with its owner.
    pub(super) fn reroute(&mut self, before: Option<(String, Priority)>) -> Result<(), Rejection> {
        let after =
            self.route_by_the_rules().filter(|after| before.is_some_and(|before| before != *after));
        let Some(((queue, priority), handoff)) = after.zip(self.ticket.handoff.as_mut()) else {
            return Ok(());
        };
        handoff.priority = handoff.priority.max(priority);
        if self.ticket.status == Status::Queued && handoff.queue != queue {
            self.move_to(None, queue)
        } else {
            Ok(())
        }
    }

    /// Only while it still waits, so that it never takes a ticket from someone who has claimed it.
    pub(super) fn assign(&mut self, agent: Agent) -> Result<(), Rejection> {
        if self.ticket.status != Status::Queued {
            return Err(Rejection::NotQueued);
        }
        self.transfer(agent)
    }

    pub(super) fn move_to(&mut self, by: Option<Agent>, queue: String) -> Result<(), Rejection> {
        if !self.rules.policy.has_queue(&queue) {
            return Err(Rejection::UnknownQueue { queue });
        }
        match self.ticket.status {
            Status::Resolved { .. } => return Err(Rejection::AlreadyResolved),
            Status::Bot(_) => self.hand_off(Reason::TakenOver, None),
            Status::Claimed { .. } => self.requeue(false),
            Status::Queued => {}
        }
        if let Some(handoff) = &mut self.ticket.handoff {
            handoff.target = self.rules.policy.target(&queue, self.now);
            handoff.queue.clone_from(&queue);
        }
        self.log(Event::Moved { queue, by });
        Ok(())
    }

    /// The owner is remembered, so that the ticket is not assigned straight back to them.
    pub(super) fn requeue(&mut self, went_quiet: bool) {
        let Status::Claimed { agent } = std::mem::replace(&mut self.ticket.status, Status::Queued)
        else {
            return;
        };
        if let Some(handoff) = &mut self.ticket.handoff {
            handoff.quiet_at = None;
            handoff.target =
                handoff.target.or_else(|| self.rules.policy.target(&handoff.queue, self.now));
            handoff.passed_by.retain(|id| *id != agent.id);
            handoff.passed_by.push(agent.id.clone());
        }
        let seq = self.log(Event::Released { agent, went_quiet });
        self.effects.extend(went_quiet.then_some(Effect::TellStaff(seq)));
    }

    /// The bot answers what the customer has written since staff last did. An earlier request for a person does not fire again.
    pub(super) fn hand_back(&mut self, agent: Agent) -> Result<(), Rejection> {
        match &self.ticket.status {
            Status::Resolved { .. } => return Err(Rejection::AlreadyResolved),
            Status::Bot(_) => return Err(Rejection::NotClaimed),
            Status::Claimed { agent: owner } if owner.id != agent.id => {
                return Err(Rejection::claimed_by(owner));
            }
            Status::Claimed { .. } | Status::Queued => {}
        }
        self.ticket.status = Status::Bot(BotState::default());
        self.ticket.standing = Standing::Unanswered;
        let seq = self.log(Event::HandedBack { agent });
        if self.ticket.customer_spoke_last || self.ticket.owes_a_result {
            self.start_turn();
        } else {
            self.ticket.handled = seq;
            self.wait_for_customer();
        }
        Ok(())
    }

    /// From now the owner owes the customer a reply, unless they did already.
    pub(super) fn expect_a_reply(&mut self) {
        if let (Status::Claimed { .. }, Some(handoff)) =
            (&self.ticket.status, &mut self.ticket.handoff)
        {
            handoff.quiet_at =
                handoff.quiet_at.or_else(|| self.rules.policy.quiet_at(&handoff.queue, self.now));
        }
    }

    pub(super) fn watch_the_clock(&mut self) -> Result<(), Rejection> {
        let (now, with_staff) = (self.now, self.ticket.is_with_staff());
        let has_come = |time: Option<Timestamp>| time.is_some_and(|time| time <= now);
        if with_staff && has_come(self.ticket.handoff.as_ref().and_then(|handoff| handoff.quiet_at))
        {
            self.requeue(true);
        }
        let Some(handoff) = self.ticket.handoff.as_mut().filter(|_| with_staff) else {
            return Ok(());
        };
        let Some(target) = handoff.target.as_mut().filter(|target| !target.missed) else {
            return Ok(());
        };
        if target.due_at <= now {
            (target.missed, target.remind_at) = (true, None);
            self.ticket.record.met_target = Some(false);
            let next_tier = self.rules.policy.next_tier(&handoff.queue);
            handoff.priority = handoff.priority.max(Priority::High);
            let queue = handoff.queue.clone();
            let seq = self.log(Event::MissedTarget { queue });
            self.effects.push(Effect::TellStaff(seq));
            return next_tier.map_or(Ok(()), |queue| self.move_to(None, queue));
        }
        if has_come(target.remind_at) {
            target.remind_at = None;
            let seq = self.log(Event::NearlyDue);
            self.effects.push(Effect::TellStaff(seq));
        }
        Ok(())
    }
}
