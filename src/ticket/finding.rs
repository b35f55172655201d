//! What a turn leaves on its ticket besides the reply.

use serde::{Deserialize, Serialize};

use super::{Event, Fact, FactKind, Seq, ToolCall, ToolResult, decide::Step};

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Pin {
        kind: FactKind,
        text: String,
        /// `None` for the reply that this turn gives.
        seq: Option<Seq>,
        replaces: Option<String>,
    },
    Checklist(Vec<ChecklistStep>),
    LookedUp(ToolCall, ToolResult),
    NeedsApproval(ToolCall),
    Spent(Spend),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChecklistStep {
    pub step: String,
    pub done: bool,
}

/// What model calls used and cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    pub calls: u32,
    pub input_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    /// Millionths of a US dollar.
    pub micros: i64,
    pub compactions: u32,
    /// How much shorter they made the history.
    pub compacted_tokens: u64,
    /// What was cleared from the context, as Anthropic's API reports it.
    pub applied_edits: Vec<serde_json::Value>,
}

impl Step<'_> {
    /// `reply` is the message that this turn added, and its text.
    pub(super) fn keep(&mut self, finding: Finding, reply: Option<&(Seq, String)>) {
        match finding {
            Finding::Pin { kind, text, seq, replaces } => {
                let in_reply = reply.filter(|(_, said)| said.contains(&text)).map(|(seq, _)| *seq);
                if let Some(seq) = seq.or(in_reply) {
                    self.log(Event::Pinned(Fact { kind, text, seq, replaces }));
                }
            }
            Finding::Checklist(steps) => {
                self.ticket.checklist.clone_from(&steps);
                self.log(Event::ChecklistChanged { steps });
            }
            Finding::LookedUp(call, result) => drop(self.log(Event::LookedUp { call, result })),
            Finding::NeedsApproval(_) if self.ticket.shadow => {}
            Finding::NeedsApproval(call) => self.request_approval(call),
            Finding::Spent(spend) => self.spend(spend),
        }
    }

    pub(super) fn spend(&mut self, spend: Spend) {
        self.ticket.record.usage.add(&spend);
        self.log(Event::Spent(spend));
    }
}
