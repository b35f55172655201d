use super::{summary, tried};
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
    /// Each answer and action, with what came of it.
    pub tried: Vec<String>,
    /// What still needs doing, besides the checklist's open steps.
    pub open: Vec<String>,
    pub checklist: Vec<ChecklistStep>,
    pub background: Background,
}

/// What is known of the customer from outside this ticket.
#[derive(Clone, Debug, Default)]
pub struct Background {
    /// Each file's path and text.
    pub memory: Vec<(String, String)>,
    /// Newest first.
    pub earlier: Vec<Ticket>,
}

impl Card {
    /// `None` until the ticket has been handed off.
    pub fn new(ticket: &Ticket, log: &[Logged], background: Background) -> Option<Self> {
        Some(Self {
            handoff: ticket.handoff.clone()?,
            summary: summary::of(log),
            facts: memory::pinned(log),
            tried: tried::so_far(log),
            open: tried::still_open(ticket, log),
            checklist: ticket.checklist.clone(),
            background,
        })
    }
}
