use super::summary;
use crate::{
    memory::{self, PinnedFact},
    ticket::{ChecklistStep, Handoff, Logged, Ticket},
};

/// Built from the log whenever it is shown, so it is always current and needs no model.
#[derive(Clone, Debug)]
pub struct Card {
    pub handoff: Handoff,
    pub summary: String,
    pub facts: Vec<PinnedFact>,
    pub checklist: Vec<ChecklistStep>,
}

impl Card {
    /// `None` until the ticket has been handed off.
    pub fn new(ticket: &Ticket, log: &[Logged]) -> Option<Self> {
        Some(Self {
            handoff: ticket.handoff.clone()?,
            summary: summary::of(log),
            facts: memory::pinned(log),
            checklist: ticket.checklist.clone(),
        })
    }
}
