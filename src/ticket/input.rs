//! Everything that can happen to a ticket, from any channel.

use std::collections::BTreeMap;

use super::{
    Account, Agent, Asked, Attachment, Colleague, Epoch, FactKind, Finding, Gist, Outcome,
    Priority, Reason, Rejection, Reply, Retraction, Seq, Spend, Thread, TicketId, ToolResult,
};

pub const SCORES: std::ops::RangeInclusive<u8> = 1..=5;
pub const MAX_TEXT_CHARS: usize = 32_000;

#[derive(Clone, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Input {
    Message(Said),
    /// Answers to the questions in message `seq`, keyed by question text.
    Answers {
        seq: Seq,
        answers: BTreeMap<String, Said>,
        /// For channels that take one click at a time: the rest may follow.
        partial: bool,
    },
    /// "Did that solve it?", for the answer in message `about`, or else the latest.
    Feedback {
        solved: bool,
        about: Option<Seq>,
    },
    /// How the support was, once the ticket is resolved.
    Score(u8),
    Escalate,
    /// The customer ends the ticket without saying that it was solved.
    Close,
    /// Carries a public ticket over to a private thread.
    GoPrivate,
    Retract(Retraction),

    Claim(Agent),
    Reply {
        agent: Agent,
        text: Text,
        in_thread: bool,
    },
    Note {
        agent: Agent,
        text: Text,
    },
    Release(Agent),
    Resolve(Agent),
    Spam(Agent),
    /// Gives the ticket to a colleague, whoever holds it.
    Transfer {
        agent: Agent,
        to: Agent,
    },
    /// Gives the ticket to this agent, if it is still waiting.
    Assign(Agent),
    Move {
        agent: Agent,
        queue: String,
    },
    HandBack(Agent),
    Amend {
        agent: Agent,
        old: Option<String>,
        new: Option<Text>,
    },
    Reopen(Agent),
    /// Approves or declines the action that event `seq` asked for.
    Review {
        agent: Agent,
        seq: Seq,
        approved: bool,
    },
    /// A reviewer's verdict on how it ended.
    Judge {
        agent: Agent,
        needed_a_human: bool,
    },
    /// The customer opened this later ticket about the same problem.
    CameBack(TicketId, Outcome),
    /// For a ticket that was handed off before the incident had its notice.
    Incident {
        id: String,
        notice: String,
        /// It is about something else too, so it stays with staff.
        says_more: bool,
    },
    IncidentOver(String),
    Erase,
    /// Erases it if it has been resolved since before this time.
    Expire(jiff::Timestamp),
    /// Someone other than the model has changed the customer's memory.
    MemoryChanged,
    /// What the team's own server knows of the customer.
    Identified(Account),

    /// The turn is still running and wants to keep its lease.
    TurnAlive(Epoch),
    TurnDone(Epoch, TurnResult, Vec<Finding>),
    ToolAlive(Seq),
    ToolDone(Seq, ToolResult),
    /// The process that held the leases is known to be gone, so they need not run out.
    LeasesLost,
    /// Model calls that led to no reply: a dropped turn, or a summary.
    Spent(Spend),
    Summary {
        text: String,
        upto: Seq,
    },
    /// Time has passed: act on any deadline that is due.
    Tick,
    Undelivered {
        seq: Seq,
        cause: String,
    },
    ThreadOpened(Thread),
    /// Someone who is neither the customer nor staff is about to join the thread.
    ThreadShared,
    ThreadGone,
}

impl Input {
    /// Whether its point is to tell the customer something, or to have staff do so through Baton.
    pub(super) fn reaches_the_customer(&self) -> bool {
        matches!(
            self,
            Self::Escalate
                | Self::GoPrivate
                | Self::Claim(_)
                | Self::Transfer { .. }
                | Self::Move { .. }
                | Self::Reopen(_)
                | Self::Reply { in_thread: false, .. }
        )
    }

    pub fn by_staff(&self) -> Option<&Agent> {
        match self {
            Self::Claim(agent)
            | Self::Release(agent)
            | Self::Resolve(agent)
            | Self::Spam(agent)
            | Self::HandBack(agent)
            | Self::Reopen(agent)
            | Self::Reply { agent, .. }
            | Self::Note { agent, .. }
            | Self::Transfer { agent, .. }
            | Self::Move { agent, .. }
            | Self::Amend { agent, .. }
            | Self::Review { agent, .. }
            | Self::Judge { agent, .. } => Some(agent),
            _ => None,
        }
    }

    pub fn by_colleague(&self) -> Option<&Colleague> {
        match self {
            Self::Message(said) => said.colleague.as_ref(),
            _ => None,
        }
    }

    pub fn is_from_the_customer(&self) -> bool {
        matches!(
            self,
            Self::Message(_)
                | Self::Answers { .. }
                | Self::Feedback { .. }
                | Self::Score(_)
                | Self::Escalate
                | Self::Close
                | Self::GoPrivate
        )
    }
}

/// Text that is neither blank nor over the size limit.
#[derive(Clone, Debug)]
pub struct Text(String);

impl Text {
    pub fn new(text: &str) -> Result<Self, Rejection> {
        if text.chars().count() > MAX_TEXT_CHARS {
            Err(Rejection::TextTooLong { limit: MAX_TEXT_CHARS })
        } else if text.trim().is_empty() {
            Err(Rejection::EmptyText)
        } else {
            Ok(Self(text.to_owned()))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

/// A customer's words with secrets masked, and the facts found in them.
#[derive(Clone, Debug)]
pub struct Said {
    pub text: String,
    /// Not a label that Baton itself offered.
    pub typed: bool,
    pub facts: Vec<Found>,
    pub files: Vec<Attachment>,
    /// `None` when the text is too short to tell.
    pub language: Option<&'static str>,
    /// The earlier message that this is an edit of.
    pub corrects: Option<Seq>,
    pub colleague: Option<Colleague>,
    /// What it was heard as the reply to.
    pub asked: Asked,
    pub gist: Gist,
    /// By the platform's clock. After downtime, that is long before Baton reads it.
    pub posted_at: Option<jiff::Timestamp>,
}

impl Said {
    /// For text that Baton itself offered, such as a button's label.
    pub fn label(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            typed: false,
            facts: vec![],
            files: vec![],
            language: None,
            corrects: None,
            colleague: None,
            asked: Asked::default(),
            gist: Gist::default(),
            posted_at: None,
        }
    }
}

/// Where the engine wants a ticket to go, if it has a wish.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub queue: Option<String>,
    pub priority: Priority,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Found {
    pub kind: FactKind,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TurnResult {
    Reply(Reply),
    /// A reply to a greeting. After an answer, "hello?" means that the customer still wants something.
    Greeting(String),
    /// A reply to a thank-you or the like, which leaves the ticket's standing as it was.
    SmallTalk(String),
    /// The customer wrote whether the last answer solved it, and no more.
    Verdict {
        solved: bool,
    },
    Incident {
        id: String,
        notice: String,
    },
    HandOff {
        reason: Reason,
        reply: Option<Reply>,
        route: Route,
    },
}

impl TurnResult {
    pub fn hand_off(reason: Reason) -> Self {
        Self::HandOff { reason, reply: None, route: Route::default() }
    }
}
