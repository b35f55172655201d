//! The rules of a ticket. No IO, clock or async.
//!
//! [`decide`] takes a ticket, one [`Input`] and the time. It gives back the next state, the
//! [`Event`]s to append to the log and the [`Effect`]s that the runtime must carry out.

mod approval;
mod asked;
mod customer;
mod decide;
mod event;
mod finding;
mod handoff;
mod ids;
mod incident;
mod input;
mod policy;
mod queue;
mod record;
mod rejection;
mod reply;
mod retraction;
mod staff;
mod state;
mod subject;
mod turn;

#[cfg(test)]
mod simulation;
#[cfg(test)]
pub(crate) mod tests;

pub use approval::{Approval, ToolCall, ToolResult};
pub use asked::Asked;
pub use decide::{Decision, Effect, Rules, decide};
pub use event::{Answer, Attachment, Closer, Event, Fact, FactKind, Logged};
pub use finding::{ChecklistStep, Finding, Spend};
pub use handoff::{Handoff, Priority, Reason};
pub use ids::{Account, Agent, Colleague, Customer, Epoch, Platform, Seq, Thread, TicketId};
pub use input::{Found, Input, MAX_TEXT_CHARS, Route, SCORES, Said, Text, TurnResult};
pub use policy::{Policy, Target, Topic, Wait};
pub use record::{Outcome, Record, Usage};
pub use rejection::Rejection;
pub use reply::{Choice, Meaning, Question, Reply, Source};
pub use retraction::Retraction;
pub use state::{BotState, OpenQuestion, Standing, Status, Ticket, Turn, VISITOR};
pub use subject::Gist;
