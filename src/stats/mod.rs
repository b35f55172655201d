//! The figures that managers see.

use serde::Serialize;

use crate::ticket::Outcome;

/// Every ticket is in exactly one class, so the classes sum to `tickets`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Counts {
    pub tickets: i64,
    /// Still with the bot.
    pub open: i64,
    /// The customer said that the bot solved it.
    pub confirmed: i64,
    /// Silence after a cited answer.
    pub assumed: i64,
    /// Silence after anything else.
    pub abandoned: i64,
    /// Handed to a human, from the hand-off on.
    pub escalated: i64,
    /// Only greetings. Left out of the rates.
    pub uncounted: i64,
}

impl Counts {
    pub fn add(&mut self, outcome: Outcome, tickets: i64) {
        self.tickets += tickets;
        *match outcome {
            Outcome::Open => &mut self.open,
            Outcome::Confirmed => &mut self.confirmed,
            Outcome::Assumed => &mut self.assumed,
            Outcome::Abandoned => &mut self.abandoned,
            Outcome::Escalated => &mut self.escalated,
            Outcome::Uncounted => &mut self.uncounted,
        } += tickets;
    }

    /// The tickets that rates are taken over.
    pub fn decided(&self) -> i64 {
        self.tickets - self.open - self.uncounted
    }

    /// As a share of the decided tickets, or a dash until there are some.
    pub fn percent(&self, tickets: i64) -> String {
        match self.decided() {
            0 => "–".into(),
            decided => format!("{:.0}%", 100.0 * tickets as f64 / decided as f64),
        }
    }
}
