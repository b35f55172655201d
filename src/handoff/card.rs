use std::collections::HashSet;

use super::summary;
use crate::ticket::{Event, Fact, Handoff, Logged, Ticket};

/// Built from the log whenever it is shown, so it is always current and needs no model.
#[derive(Clone, Debug)]
pub struct Card {
    pub handoff: Handoff,
    pub summary: String,
    /// In the order they were said, each once.
    pub facts: Vec<Fact>,
}

impl Card {
    /// `None` until the ticket has been handed off.
    pub fn new(ticket: &Ticket, log: &[Logged]) -> Option<Self> {
        let handoff = ticket.handoff.clone()?;
        let mut seen = HashSet::new();
        let facts = log.iter().filter_map(|logged| match &logged.event {
            Event::Pinned(fact) if seen.insert(&fact.text) => Some(fact.clone()),
            _ => None,
        });
        Some(Self { handoff, facts: facts.collect(), summary: summary::extract(log) })
    }
}
