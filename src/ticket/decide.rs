//! The one entry to the rules, and the moves that several inputs share.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::{
    Asked, Closer, Event, Input, Logged, Outcome, Policy, Reason, Rejection, Seq, Standing, Status,
    Ticket, asked::ends_in_a_question,
};

/// The settings that the rules depend on.
pub struct Rules {
    pub idle_close: SignedDuration,
    /// How long before an idle close the customer is reminded.
    pub idle_notice: SignedDuration,
    pub lease: SignedDuration,
    pub hand_off_on_loop: bool,
    pub policy: Arc<dyn Policy>,
}

#[derive(Clone, Debug)]
pub struct Decision {
    pub ticket: Ticket,
    pub events: Vec<Logged>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Work out a reply, and report it under the ticket's current epoch.
    RunTurn,
    /// Show this event in the ticket's thread.
    Deliver(Seq),
    /// Post the hand-off card, or bring it up to date.
    RefreshCard,
    /// Have a model sum the ticket up for the card, if there is one.
    Summarise,
    /// Show this event in the staff channel, such as an action to approve.
    TellStaff(Seq),
    /// Tell the team's own server of the hand-off or resolution in this event.
    Announce(Seq),
    /// Run the action that this event asked for, once.
    RunTool(Seq),
    /// Overwrite this event with [`Event::Retracted`].
    Blank(Seq),
    DropFile(String),
    /// Delete the model's history, so that it begins again from the log.
    ForgetContext,
    /// Delete the log.
    Forget,
}

pub fn decide(
    ticket: &Ticket,
    input: Input,
    rules: &Rules,
    now: Timestamp,
) -> Result<Decision, Rejection> {
    if ticket.erased {
        return Err(Rejection::Erased);
    }
    if ticket.shadow && input.reaches_the_customer() {
        return Err(Rejection::Shadow);
    }
    let mut step = Step { ticket: ticket.clone(), events: vec![], effects: vec![], rules, now };
    match input {
        Input::Message(said) => step.message(said)?,
        Input::Answers { seq, answers, partial } => step.answers(seq, answers, partial)?,
        Input::Feedback { solved, about } => step.feedback(solved, about)?,
        Input::Escalate => step.escalate(),
        Input::Score(score) => step.score(score)?,
        Input::Close => step.leave()?,
        Input::GoPrivate => step.go_private()?,
        Input::Retract(retraction) => step.retract(retraction),
        Input::Claim(agent) => step.claim(agent)?,
        Input::Reply { agent, text, in_thread } => step.reply(agent, text, in_thread),
        Input::Note { agent, text } => step.note(agent, text),
        Input::Release(agent) => step.release(agent)?,
        Input::Resolve(agent) => step.resolve(agent)?,
        Input::Spam(agent) => step.mark_as_spam(agent),
        Input::Transfer { to, .. } => step.transfer(to)?,
        Input::Assign(agent) => step.assign(agent)?,
        Input::Move { agent, queue } => step.move_to(Some(agent), queue)?,
        Input::HandBack(agent) => step.hand_back(agent)?,
        Input::Amend { agent, old, new } => step.amend(agent, old, new),
        Input::Identified(account) => step.identify(account),
        Input::Reopen(agent) => step.reopen_for(agent)?,
        Input::Review { agent, seq, approved } => step.review(agent, seq, approved)?,
        Input::Judge { needed_a_human, .. } => {
            step.ticket.record.reviewed_as.get_or_insert(ticket.own_outcome());
            step.ticket.record.needed_a_human = Some(needed_a_human);
        }
        Input::CameBack(later, outcome) => step.ticket.record.came_back = Some((later, outcome)),
        Input::Incident { id, notice, says_more }
            if ticket.is_with_staff() && ticket.incident.is_none() =>
        {
            step.join_incident(id, notice, says_more)
        }
        Input::IncidentOver(update) => step.leave_incident(update),
        Input::Erase => step.erase(),
        Input::Expire(cutoff)
            if ticket.is_resolved() && ticket.record.resolved_at <= Some(cutoff) =>
        {
            step.erase()
        }
        Input::Incident { .. } | Input::Expire(_) => {}
        Input::TurnAlive(epoch) => step.renew_turn(epoch)?,
        Input::TurnDone(epoch, result, findings) => step.finish_turn(epoch, result, findings)?,
        Input::ToolAlive(seq) => step.renew_tool(seq)?,
        Input::ToolDone(seq, result) => step.finish_tool(seq, result)?,
        Input::LeasesLost => step.expire_leases(Timestamp::MAX)?,
        Input::Spent(spend) => step.spend(spend),
        Input::Summary { upto, .. } if upto < ticket.retracted_at => {}
        Input::Summary { text, upto } => drop(step.log(Event::Summarised { text, upto })),
        Input::Tick => step.tick()?,
        Input::Undelivered { seq, cause } => step.undelivered(seq, cause),
        Input::ThreadOpened(thread) => step.ticket.thread = Some(thread),
        Input::MemoryChanged => step.memory_changed(),
        Input::ThreadShared => step.thread_shared(),
        Input::ThreadGone => step.thread_gone(),
    }
    Ok(step.finish())
}

/// A decision in the making. The sibling files add one method for each input.
pub(super) struct Step<'a> {
    pub ticket: Ticket,
    pub events: Vec<Logged>,
    pub effects: Vec<Effect>,
    pub rules: &'a Rules,
    pub now: Timestamp,
}

impl Step<'_> {
    pub fn log(&mut self, event: Event) -> Seq {
        self.ticket.seq += 1;
        let seq = self.ticket.seq;
        if self.ticket.shadow {
            let is_a_draft = matches!(
                event,
                Event::BotReplied { small_talk: false, .. } | Event::HandedOff { .. }
            );
            self.effects.extend(is_a_draft.then_some(Effect::TellStaff(seq)));
        } else if self.ticket.thread.is_some() && shows_in_thread(seq, &event) {
            self.effects.push(Effect::Deliver(seq));
        }
        self.events.push(Logged { seq, at: self.now, event });
        seq
    }

    /// What follows one message of ours without a reply in between adds to it.
    pub fn prompt_with(&mut self, text: &str) {
        let adds = !std::mem::take(&mut self.ticket.customer_spoke_last);
        self.ticket.asked = if adds { self.ticket.asked } else { Asked::default() }.and(text);
        self.ticket.owes_a_result = false;
        self.ticket.left_with_a_question = ends_in_a_question(text);
    }

    /// Whether this is the first thing that the bot says.
    pub fn introduce(&mut self) -> bool {
        self.ticket
            .record
            .bot_replied_after
            .get_or_insert(self.now.duration_since(self.ticket.opened_at));
        !std::mem::replace(&mut self.ticket.introduced, true)
    }

    pub fn close(&mut self, outcome: Outcome, by: Closer) {
        let outcome = if self.ticket.handoff.is_some() { Outcome::Escalated } else { outcome };
        self.ticket.status = Status::Resolved { outcome, followed_up_by: None };
        self.ticket.customer_spoke_last = false;
        if by != Closer::SmallTalk {
            self.ticket.record.resolved_at = Some(self.now);
        }
        let is_news = by != Closer::SmallTalk && !self.ticket.shadow;
        self.ticket.handled = self.log(Event::Resolved { outcome, by });
        self.effects.extend(is_news.then_some(Effect::Announce(self.ticket.seq)));
    }

    /// What it means if the ticket ends now, without the customer's verdict.
    pub fn silent_outcome(&self) -> Outcome {
        match self.ticket.standing {
            _ if self.ticket.running_turn().is_some() => Outcome::Abandoned,
            Standing::Nothing => Outcome::Uncounted,
            Standing::Answered(_) => Outcome::Assumed,
            Standing::Unhelped | Standing::Unanswered => Outcome::Abandoned,
        }
    }

    pub fn wait_for_customer(&mut self) {
        let idle_at = self.now + self.rules.idle_close;
        let worth_it = self.ticket.standing != Standing::Nothing
            && self.rules.idle_notice < self.rules.idle_close;
        let remind_at = worth_it.then(|| idle_at - self.rules.idle_notice);
        if let Some(bot) = self.ticket.bot_mut() {
            (bot.idle_at, bot.remind_at) = (Some(idle_at), remind_at);
        }
    }

    fn tick(&mut self) -> Result<(), Rejection> {
        self.expire_leases(self.now)?;
        if self.ticket.idle_at().is_some_and(|at| at <= self.now) {
            self.close(self.silent_outcome(), Closer::Idleness);
        } else if self.ticket.remind_at().is_some_and(|at| at <= self.now)
            && let Some(bot) = self.ticket.bot_mut()
        {
            bot.remind_at = None;
            self.log(Event::Reminded);
        }
        self.watch_the_clock()
    }

    fn expire_leases(&mut self, ending_by: Timestamp) -> Result<(), Rejection> {
        self.abandon_tools(ending_by)?;
        if self.ticket.turn_lease().is_some_and(|until| until <= ending_by) {
            self.retry_turn();
        }
        Ok(())
    }

    fn undelivered(&mut self, seq: Seq, cause: String) {
        self.log(Event::Undelivered { seq, cause });
        if self.ticket.bot().is_some() {
            // An answer that never arrived must not close as a success.
            self.hand_off(Reason::Failure, None);
        }
    }

    fn thread_shared(&mut self) {
        if let Some(thread) = self.ticket.thread.as_mut().filter(|thread| !thread.public) {
            thread.public = true;
            // It may have been carried over from another ticket.
            self.ticket.checklist.clear();
            self.restart_model();
        }
    }

    /// For when what the model may use has changed: it drops its history and any running turn.
    pub fn restart_model(&mut self) {
        self.effects.push(Effect::ForgetContext);
        if self.ticket.running_turn().is_some() {
            self.start_turn();
        }
    }

    fn memory_changed(&mut self) {
        self.restart_model();
        self.effects.extend(self.ticket.is_with_staff().then_some(Effect::RefreshCard));
    }

    fn thread_gone(&mut self) {
        self.ticket.thread = None;
        // The customer deleted the post that it hung from, and another of theirs still needs its answer.
        if self.ticket.running_turn().is_some() && self.ticket.retracted_at > self.ticket.handled {
            self.find_a_new_home();
        } else if !self.ticket.is_resolved() {
            self.close(self.silent_outcome(), Closer::ThreadGone);
        }
    }

    fn finish(mut self) -> Decision {
        let news = self.events.iter().any(|logged| !matches!(logged.event, Event::Spent(_)));
        if self.ticket.handoff.is_some() && (news || self.ticket.erased) {
            self.effects.push(Effect::RefreshCard);
        }
        Decision { ticket: self.ticket, events: self.events, effects: self.effects }
    }
}

fn shows_in_thread(seq: Seq, event: &Event) -> bool {
    match event {
        // The first message is what opens the thread.
        Event::CustomerWrote { .. } => seq == 1,
        Event::AgentReplied { in_thread, .. } => !in_thread,
        Event::BotReplied { .. }
        | Event::Bulletin { .. }
        | Event::InvitedDetails
        | Event::WentPrivate
        | Event::Reminded
        | Event::HandedOff { .. }
        | Event::Claimed { .. }
        | Event::Released { .. }
        | Event::HandedBack { .. }
        | Event::Resolved { .. } => true,
        Event::CustomerChose { .. }
        | Event::Rated { .. }
        | Event::Scored { .. }
        | Event::Pinned(_)
        | Event::Noted { .. }
        | Event::Moved { .. }
        | Event::NearlyDue
        | Event::MissedTarget { .. }
        | Event::Amended { .. }
        | Event::Reopened
        | Event::Retracted
        | Event::Undelivered { .. }
        | Event::ChecklistChanged { .. }
        | Event::LookedUp { .. }
        | Event::ApprovalRequested(_)
        | Event::Reviewed { .. }
        | Event::ToolFinished { .. }
        | Event::Summarised { .. }
        | Event::Spent(_) => false,
    }
}
