//! What the rules ask of the team's own set-up: its topics, queues and hours.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::{Priority, Reason, Route, Ticket};

pub trait Policy: Send + Sync {
    fn topics_in(&self, text: &str) -> Vec<Topic>;

    /// `wish` is where the engine would send it.
    fn route(&self, ticket: &Ticket, reason: Reason, wish: Route) -> (String, Priority);

    fn has_queue(&self, queue: &str) -> bool;

    /// Where a ticket goes that has missed this queue's target.
    fn next_tier(&self, queue: &str) -> Option<String>;

    fn wait(&self, queue: &str, now: Timestamp) -> Wait;

    fn target(&self, queue: &str, now: Timestamp) -> Option<Target>;

    /// When a claim counts as gone quiet, if the customer waits from now.
    fn quiet_at(&self, queue: &str, now: Timestamp) -> Option<Timestamp>;

    fn working_time(&self, queue: &str, from: Timestamp, to: Timestamp) -> SignedDuration;
}

pub struct Topic {
    pub name: String,
    pub hands_off: bool,
}

/// What the customer is told to expect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    Unknown,
    Within(SignedDuration),
    UntilOpening(ZonedDateTime),
}

/// For the first reply from staff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// `None` once staff have been reminded.
    pub remind_at: Option<Timestamp>,
    pub due_at: Timestamp,
    /// It has passed, and there was no further tier.
    pub missed: bool,
}
