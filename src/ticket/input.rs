//! Everything that can happen to a ticket, from any channel.

use std::collections::BTreeMap;

use super::{Agent, Epoch, FactKind, Reason, Rejection, Reply, Seq};

pub const MAX_TEXT_CHARS: usize = 32_000;

#[derive(Clone, Debug)]
pub enum Input {
    Message(Said),
    /// Answers to the questions in message `seq`, keyed by question text.
    Answers {
        seq: Seq,
        answers: BTreeMap<String, Said>,
    },
    /// "Did that solve it?", for the answer in message `about`, or else the latest.
    Feedback {
        solved: bool,
        about: Option<Seq>,
    },
    Escalate,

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
    Erase,

    /// The turn is still running and wants to keep its lease.
    TurnAlive(Epoch),
    TurnDone(Epoch, TurnResult),
    /// The process that ran the turn is known to be gone, so its lease need not run out.
    TurnLost,
    /// Time has passed: act on any deadline that is due.
    Tick,
    Undelivered {
        seq: Seq,
        cause: String,
    },
    ThreadGone,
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
    pub facts: Vec<Found>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub kind: FactKind,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TurnResult {
    Reply(Reply),
    /// A reply to a greeting or a thank-you, which leaves the ticket's standing as it was.
    SmallTalk(String),
    HandOff {
        reason: Reason,
        reply: Option<Reply>,
    },
}

impl TurnResult {
    pub fn hand_off(reason: Reason) -> Self {
        Self::HandOff { reason, reply: None }
    }
}
