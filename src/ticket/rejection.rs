use serde::{Deserialize, Serialize};

/// Why an input was turned down. A rejected input changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "code", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Rejection {
    UnknownTicket,
    Erased,
    EmptyText,
    TextTooLong {
        limit: usize,
    },
    BadName {
        field: String,
        limit: usize,
    },
    /// The question was answered, or the conversation has moved on from it.
    StaleQuestion,
    MissingAnswer {
        question: String,
    },
    UnknownQuestion {
        question: String,
    },
    /// The answer was rated already, or a newer one has replaced it.
    StaleFeedback,
    /// Someone has decided on this action already.
    StaleApproval,
    AlreadyResolved,
    ClaimedByOther {
        agent: String,
    },
    BadScore,
    NotClaimed,
    NotQueued,
    UnknownQueue {
        queue: String,
    },
    NotResolved,
    AlreadyPrivate,
    Blocked,
    Shadow,
    MemoryFull,
    IncidentOver,
    IncidentUnderWay,
    /// The turn was overtaken, lost its lease, or a human took over.
    StaleTurn,
}

impl Rejection {
    pub(super) fn claimed_by(owner: &super::Agent) -> Self {
        Self::ClaimedByOther { agent: owner.name.clone() }
    }
}
