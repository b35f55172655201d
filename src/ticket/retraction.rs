//! A message that its author deleted leaves the log, the facts, the card and the model's history.

use super::{Effect, Event, Gist, Logged, Seq, Ticket, decide::Step, subject::subject_of};

/// Worked out from the log, which `decide` does not see.
#[derive(Clone, Debug, PartialEq)]
pub struct Retraction {
    events: Vec<Seq>,
    files: Vec<String>,
    subject: String,
    next_subject: Option<String>,
    /// The last event that the log had when this was worked out.
    read_to: Seq,
    leaves_something_to_answer: bool,
}

impl Retraction {
    /// The message, its corrections, the facts pinned from them, and any later summary or look-up.
    pub fn of(seq: Seq, ticket: &Ticket, log: &[Logged]) -> Self {
        let (mut events, mut files, mut kept) = (vec![seq], vec![], vec![]);
        for logged in log {
            let goes = match &logged.event {
                _ if logged.seq == seq => true,
                Event::CustomerWrote { corrects, .. } => *corrects == Some(seq),
                Event::Pinned(fact) => events.contains(&fact.seq),
                Event::Summarised { upto, .. } => *upto >= seq,
                Event::LookedUp { .. } => logged.seq > seq,
                _ => false,
            };
            if goes {
                files.extend(logged.event.files().iter().filter_map(|file| file.id.clone()));
            } else {
                kept.push(logged);
            }
            events.extend(Some(logged.seq).filter(|other| goes && *other != seq));
        }
        let mut subjects = kept
            .iter()
            .filter_map(|logged| logged.event.customer_text())
            .map(|text| subject_of(&text));
        let needs_a_reply = |logged: &&Logged| {
            logged.event.customer_text().is_some()
                || matches!(logged.event, Event::ToolFinished { .. })
        };
        Self {
            next_subject: ticket
                .next_subject
                .clone()
                .filter(|next| subjects.clone().any(|kept| kept == *next)),
            subject: subjects
                .clone()
                .find(|subject| *subject == ticket.subject)
                .or_else(|| subjects.next())
                .unwrap_or("…".into()),
            leaves_something_to_answer: kept
                .iter()
                .filter(|logged| logged.seq > ticket.handled)
                .any(needs_a_reply),
            read_to: ticket.seq,
            events,
            files,
        }
    }
}

impl Step<'_> {
    pub(super) fn retract(&mut self, retraction: Retraction) {
        let Retraction {
            events,
            files,
            subject,
            next_subject,
            read_to,
            leaves_something_to_answer,
        } = retraction;
        let has_moved_on = self.ticket.seq > read_to;
        self.effects.extend(events.into_iter().map(Effect::Blank));
        self.effects.extend(files.into_iter().map(Effect::DropFile));
        self.effects.push(Effect::ForgetContext);
        if subject != self.ticket.subject {
            // It only stands in, until they say again what they want.
            self.ticket.subject_gist = Gist::SmallTalk;
        }
        (self.ticket.subject, self.ticket.next_subject) = (subject, next_subject);
        self.ticket.retracted_at = self.log(Event::Retracted);
        if self.ticket.running_turn().is_none() {
            return;
        }
        // The running turn has read the message, so it must not finish.
        if leaves_something_to_answer || has_moved_on {
            self.start_turn();
        } else if let Some(bot) = self.ticket.bot_mut() {
            bot.turn = None;
            self.wait_for_customer();
        }
    }
}
