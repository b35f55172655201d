//! A ticket's current state. Its size does not grow with the conversation.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Account, Agent, Answer, Approval, Asked, ChecklistStep, Customer, Epoch, Gist, Handoff,
    Outcome, Platform, Question, Record, Seq, Thread, TicketId,
};

/// What a customer without a name is called, before the start of their id.
pub const VISITOR: &str = "Visitor ";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub id: TicketId,
    pub customer: Customer,
    /// For display only.
    pub customer_name: Option<String>,
    pub account: Account,
    /// Its id is then only for staff to see. Tools get what the lookup says at the time.
    #[serde(default)]
    pub account_was_looked_up: bool,
    /// The chat channel that it was opened in.
    pub origin: Option<String>,
    pub thread: Option<Thread>,
    /// The public thread that it was carried over from.
    pub left_thread: Option<Thread>,
    /// The bot only drafts for staff, and the customer does not know that the ticket exists.
    pub shadow: bool,
    /// Whether a colleague of the customer has written in it.
    pub shared_with_colleagues: bool,
    /// The start of the message that says what they want.
    pub subject: String,
    #[serde(default)]
    pub subject_gist: Gist,
    /// What they went on to ask after an answer. It becomes the subject if staff get the ticket.
    pub next_subject: Option<String>,
    /// The last one that the customer clearly wrote in, as a two-letter code.
    pub language: Option<String>,
    /// Those of the team's topics that the customer has brought up.
    pub topics: Vec<String>,
    /// What they were last asked for.
    #[serde(default)]
    pub asked: Asked,
    /// Whether the last words to them end in a question.
    #[serde(default)]
    pub left_with_a_question: bool,
    /// Whether their last words still wait for a reply.
    pub customer_spoke_last: bool,
    /// The last agent who wrote to the customer.
    pub helped_by: Option<Agent>,
    pub opened_at: Timestamp,
    /// When the customer last wrote.
    pub heard_at: Timestamp,
    pub status: Status,
    /// The latest hand-off. It stays set for good, since the ticket then counts as escalated.
    pub handoff: Option<Handoff>,
    pub standing: Standing,
    /// The last event in the log.
    pub seq: Seq,
    /// The last event that needs no further reply from the bot.
    pub handled: Seq,
    /// The last deletion. A summary of the log before it may hold what was deleted.
    pub retracted_at: Seq,
    pub epoch: Epoch,
    /// Whether the customer has been told that replies are automated.
    pub introduced: bool,
    pub checklist: Vec<ChecklistStep>,
    /// Actions that wait for staff, or are running.
    pub approvals: Vec<Approval>,
    /// An action ended while staff held the ticket, and nobody has written to the customer since.
    #[serde(default)]
    pub owes_a_result: bool,
    /// The incident whose end the customer waits to hear of.
    pub incident: Option<String>,
    pub record: Record,
    /// From 1 to 5.
    pub score: Option<u8>,
    pub erased: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "state", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Bot(BotState),
    Queued,
    Claimed {
        agent: Agent,
    },
    Resolved {
        outcome: Outcome,
        /// Who has written to the customer since, and so gets their answer.
        followed_up_by: Option<Agent>,
    },
}

impl Status {
    pub fn name(&self) -> &'static str {
        self.into()
    }
}

/// What exists only while the bot holds the ticket, and so ends when a human takes over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BotState {
    pub turn: Option<Turn>,
    pub question: Option<OpenQuestion>,
    pub idle_at: Option<Timestamp>,
    /// When to say that it will close, if that is still to be said.
    pub remind_at: Option<Timestamp>,
    /// How the ticket had ended before the message that is being answered.
    pub reopened_from: Option<Outcome>,
    /// The customer has brought up a topic that the team keeps for people.
    pub needs_a_person: bool,
    /// Answers that the customer said did not help.
    pub unhelpful: u8,
    /// A fingerprint of the last reply, and how many times in a row it was given.
    pub repeated: (u64, u8),
}

/// A reply that is being worked out, under a lease.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub lease_until: Timestamp,
    /// How often the lease has run out.
    pub lapses: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenQuestion {
    pub seq: Seq,
    pub questions: Vec<Question>,
    /// Those that have been answered while others have not.
    pub answered: Vec<Answer>,
}

/// What the customer last got from the bot, which decides what their silence means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// At most small talk.
    Nothing,
    /// A cited answer, in this message.
    Answered(Seq),
    /// The customer said that the last reply did not help.
    Unhelped,
    Unanswered,
}

impl Ticket {
    pub fn new(id: TicketId, customer: Customer, now: Timestamp) -> Self {
        Self {
            id,
            customer,
            customer_name: None,
            account: Account::default(),
            account_was_looked_up: false,
            origin: None,
            thread: None,
            left_thread: None,
            shadow: false,
            shared_with_colleagues: false,
            subject: String::new(),
            subject_gist: Gist::SmallTalk,
            next_subject: None,
            language: None,
            topics: vec![],
            asked: Asked::default(),
            left_with_a_question: false,
            customer_spoke_last: true,
            helped_by: None,
            opened_at: now,
            heard_at: now,
            status: Status::Bot(BotState::default()),
            handoff: None,
            standing: Standing::Nothing,
            seq: 0,
            handled: 0,
            retracted_at: 0,
            epoch: 0,
            introduced: false,
            checklist: vec![],
            approvals: vec![],
            owes_a_result: false,
            incident: None,
            record: Record::default(),
            score: None,
            erased: false,
        }
    }

    pub fn bot(&self) -> Option<&BotState> {
        match &self.status {
            Status::Bot(bot) => Some(bot),
            _ => None,
        }
    }

    pub(super) fn bot_mut(&mut self) -> Option<&mut BotState> {
        match &mut self.status {
            Status::Bot(bot) => Some(bot),
            _ => None,
        }
    }

    pub fn assignee(&self) -> Option<&Agent> {
        match &self.status {
            Status::Claimed { agent } => Some(agent),
            _ => None,
        }
    }

    /// What staff call the customer.
    pub fn customer_label(&self) -> String {
        match (&self.customer_name, self.customer.platform) {
            (Some(name), _) => name.clone(),
            (None, Platform::Web) => format!("{VISITOR}{:.6}", self.customer.id),
            (None, _) => self.customer.id.clone(),
        }
    }

    pub fn is_with_staff(&self) -> bool {
        matches!(self.status, Status::Queued | Status::Claimed { .. })
    }

    pub fn is_resolved(&self) -> bool {
        matches!(self.status, Status::Resolved { .. })
    }

    pub fn running_turn(&self) -> Option<Epoch> {
        self.bot()?.turn.as_ref().map(|_| self.epoch)
    }

    pub fn open_question(&self) -> Option<&OpenQuestion> {
        self.bot()?.question.as_ref()
    }

    /// When the ticket next needs an [`Input::Tick`](super::Input::Tick).
    pub fn wake_at(&self) -> Option<Timestamp> {
        let tools = self.approvals.iter().filter_map(|approval| approval.lease_until);
        let staff =
            self.handoff.as_ref().filter(|_| self.is_with_staff()).and_then(Handoff::wake_at);
        tools
            .chain(staff)
            .chain(self.turn_lease())
            .chain(self.remind_at())
            .chain(self.idle_at())
            .min()
    }

    pub(super) fn turn_lease(&self) -> Option<Timestamp> {
        Some(self.bot()?.turn.as_ref()?.lease_until)
    }

    /// A customer who waits for an approval, or for an incident to end, is not the one being idle.
    pub(super) fn idle_at(&self) -> Option<Timestamp> {
        self.bot()?.idle_at.filter(|_| self.approvals.is_empty() && self.incident.is_none())
    }

    pub(super) fn remind_at(&self) -> Option<Timestamp> {
        self.idle_at().and(self.bot()?.remind_at)
    }

    /// Whether the customer can be asked for a score: once, after a ticket that was more than small talk.
    pub fn takes_a_score(&self) -> bool {
        self.is_resolved() && self.score.is_none() && self.own_outcome() != Outcome::Uncounted
    }

    pub fn waiting_approvals(&self) -> impl Iterator<Item = &Approval> {
        self.approvals.iter().filter(|approval| approval.lease_until.is_none())
    }

    /// Whether people other than the customer and staff can read it.
    pub fn is_public(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| thread.public)
    }
}
