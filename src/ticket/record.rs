//! What is kept of a ticket for the figures. None of it is anyone's words, so it outlasts erasing.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Spend, Status, Ticket, TicketId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// From the opening to the bot's first reply.
    pub bot_replied_after: Option<SignedDuration>,
    /// The working time from the first hand-off that staff answered to that answer.
    pub staff_replied_after: Option<SignedDuration>,
    pub met_target: Option<bool>,
    pub resolved_at: Option<Timestamp>,
    /// The main source of the last answer.
    pub answered_from: Option<String>,
    /// Whether the bot said something of substance that cited nothing.
    pub spoke_uncited: bool,
    /// Spam, or part of an incident: it stays out of the rates.
    pub excused: bool,
    /// The ticket with which the customer came back about the same problem, and how that stands.
    pub came_back: Option<(TicketId, Outcome)>,
    /// A reviewer's verdict, and how the ticket stood then. A miss stays one if staff follow it up.
    pub needed_a_human: Option<bool>,
    pub reviewed_as: Option<Outcome>,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Millionths of a US dollar.
    pub micros: i64,
    /// Input tokens, cached ones included.
    pub input: u64,
    pub cached: u64,
    /// Tokens that were taken out of the context.
    pub cleared: u64,
    pub compacted: u64,
}

impl Usage {
    pub(super) fn add(&mut self, spend: &Spend) {
        self.micros += spend.micros;
        self.input += spend.input_tokens + spend.cache_read_tokens + spend.cache_write_tokens;
        self.cached += spend.cache_read_tokens;
        self.cleared += spend
            .applied_edits
            .iter()
            .filter_map(|edit| edit["cleared_input_tokens"].as_u64())
            .sum::<u64>();
        self.compacted += spend.compacted_tokens;
    }
}

/// The one class that a ticket counts in.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Open,
    Confirmed,
    Assumed,
    Abandoned,
    Escalated,
    Uncounted,
}

impl Ticket {
    /// A success that the customer came back about follows the later ticket.
    pub fn outcome(&self) -> Outcome {
        match (self.own_outcome(), self.record.came_back) {
            // Silence never becomes a confirmation.
            (Outcome::Assumed, Some((_, Outcome::Confirmed))) => Outcome::Assumed,
            (Outcome::Confirmed | Outcome::Assumed, Some((_, later)))
                if later != Outcome::Uncounted =>
            {
                later
            }
            (own, _) => own,
        }
    }

    pub fn own_outcome(&self) -> Outcome {
        match self.status {
            _ if self.shadow || self.record.excused => Outcome::Uncounted,
            _ if self.handoff.is_some() => Outcome::Escalated,
            Status::Resolved { outcome, .. } => outcome,
            _ => Outcome::Open,
        }
    }
}
