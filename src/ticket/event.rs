//! The entries of a ticket's log, which is its transcript and its audit trail.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Agent, Asked, ChecklistStep, Colleague, Found, Meaning, Outcome, Reason, Reply, Seq, Spend,
    ToolCall, ToolResult, Wait,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Logged {
    pub seq: Seq,
    pub at: Timestamp,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    CustomerWrote {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        files: Vec<Attachment>,
        /// The earlier message that this is an edit of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        corrects: Option<Seq>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        colleague: Option<Colleague>,
        /// What it was heard as the reply to.
        #[serde(default, skip_serializing_if = "Asked::is_nothing")]
        asked: Asked,
    },
    CustomerChose {
        question: Seq,
        answers: Vec<Answer>,
    },
    Rated {
        solved: bool,
    },
    Pinned(Fact),
    BotReplied {
        reply: Reply,
        /// The ticket's first reply, which says that it is automated.
        first: bool,
        small_talk: bool,
    },
    /// The bot asks what is still wrong after an answer that did not help.
    InvitedDetails,
    HandedOff {
        reason: Reason,
        /// What the bot had to say before passing the ticket on.
        reply: Option<Reply>,
        wait: Wait,
        first: bool,
    },
    Claimed {
        agent: Agent,
    },
    AgentReplied {
        agent: Agent,
        text: String,
        /// Written in the customer's thread, so there is nothing to deliver.
        in_thread: bool,
    },
    Noted {
        agent: Agent,
        text: String,
    },
    Released {
        agent: Agent,
        went_quiet: bool,
    },
    /// To another queue: by an agent, or for a missed target.
    Moved {
        queue: String,
        by: Option<Agent>,
    },
    HandedBack {
        agent: Agent,
    },
    NearlyDue,
    MissedTarget {
        queue: String,
    },
    /// Staff added, corrected or struck out a pinned fact.
    Amended {
        agent: Agent,
        old: Option<String>,
        new: Option<String>,
    },
    Resolved {
        outcome: Outcome,
        by: Closer,
    },
    /// Staff's words on an incident, for all whom it concerns.
    Bulletin {
        text: String,
        first: bool,
    },
    /// The customer is told that the ticket will close.
    Reminded,
    Scored {
        score: u8,
    },
    Reopened,
    WentPrivate,
    /// Marks a deletion, and stands in for each event that went with it.
    Retracted,
    Undelivered {
        seq: Seq,
        cause: String,
    },
    ChecklistChanged {
        steps: Vec<ChecklistStep>,
    },
    /// A read-only tool was used.
    LookedUp {
        call: ToolCall,
        result: ToolResult,
    },
    ApprovalRequested(ToolCall),
    Reviewed {
        approval: Seq,
        agent: Agent,
        approved: bool,
    },
    ToolFinished {
        approval: Seq,
        call: ToolCall,
        result: ToolResult,
    },
    /// The model's summary for the card, of the events up to `upto`.
    Summarised {
        text: String,
        upto: Seq,
    },
    Spent(Spend),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    /// As its content shows, not as the sender claimed.
    pub media_type: String,
    /// `None` if the file was not kept.
    pub id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub question: String,
    pub text: String,
    /// `None` for free text.
    pub meaning: Option<Meaning>,
    /// Held until every question is answered and there is a message to pin them to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Found>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closer {
    Customer,
    Agent(Agent),
    /// The customer ended it, without a verdict.
    CustomerLeft,
    Spam(Agent),
    Incident,
    Idleness,
    /// A thank-you reopened the ticket, and it went back to how it had ended.
    SmallTalk,
    ThreadGone,
    /// The bot would have handed off, but for shadow mode.
    Shadow,
}

/// A verbatim quote, kept outside the text that gets summarised.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    #[serde(rename = "fact")]
    pub kind: FactKind,
    pub text: String,
    /// The message that it was said in.
    pub seq: Seq,
    /// The text of the earlier fact that this one corrects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FactKind {
    Name,
    Birth,
    Email,
    Phone,
    Link,
    Order,
    Account,
    Identifier,
    /// A field of an intake form, with its label.
    Field,
    Constraint,
    Decision,
    Promise,
    /// Staff wrote it down.
    Staff,
}

impl Event {
    /// What the bot said in this event, apart from Baton's standing notices.
    pub fn bot_reply(&self) -> Option<&Reply> {
        match self {
            Self::BotReplied { reply, .. } => Some(reply),
            Self::HandedOff { reply, .. } => reply.as_ref(),
            _ => None,
        }
    }

    pub fn files(&self) -> &[Attachment] {
        match self {
            Self::CustomerWrote { files, .. } => files,
            _ => &[],
        }
    }

    /// The customer's own words or choices, if this event holds any.
    pub fn customer_text(&self) -> Option<String> {
        match self {
            Self::CustomerWrote { text, .. } => Some(text.clone()),
            Self::CustomerChose { answers, .. } => {
                Some(answers.iter().map(|a| a.text.as_str()).collect::<Vec<_>>().join("\n"))
            }
            _ => None,
        }
    }

    /// The same, less the last lines, which name their files.
    pub fn customer_words(&self) -> Option<String> {
        let text = self.customer_text()?;
        let lines: Vec<_> = text.lines().collect();
        Some(lines[..lines.len().saturating_sub(self.files().len())].join("\n"))
    }
}
