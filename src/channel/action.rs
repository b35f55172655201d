//! What a button does, kept in its id, so that it works after any restart.

use serde::{Deserialize, Serialize};

use crate::ticket::{Seq, TicketId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The message that asks, and the positions of the question and the choice.
    Pick(Seq, usize, usize),
    /// A menu for a question that takes several choices.
    Menu(Seq, usize),
    /// Opens a form for a typed answer.
    Other(Seq, usize),
    /// The message that answers, and whether it solved the problem.
    Rate(Seq, bool),
    Score(u8),
    Human,
    Private,
    /// Offers the five that follow, to the customer alone.
    More,
    Close,
    Transcript,
    Memory,
    Remember,
    Forget,
    Claim,
    Release,
    Resolve,
    Reopen,
    Transfer,
    Move,
    HandBack,
    Canned,
    Reply,
    Note,
    /// The event that asks for approval, and the verdict.
    Review(Seq, bool),
}

impl Action {
    pub fn id(self, ticket: TicketId) -> String {
        serde_json::json!([ticket, self]).to_string()
    }

    pub fn parse(custom_id: &str) -> Option<(TicketId, Self)> {
        serde_json::from_str(custom_id).ok()
    }

    /// Not a form: they write in the thread, where their words stay theirs to export and erase.
    pub fn is_for_colleagues_too(self) -> bool {
        matches!(self, Self::Pick(..) | Self::Menu(..) | Self::Rate(..) | Self::Human)
    }

    pub fn is_for_staff(self) -> bool {
        match self {
            Self::Pick(..)
            | Self::Menu(..)
            | Self::Other(..)
            | Self::Rate(..)
            | Self::Score(_)
            | Self::Human
            | Self::Private
            | Self::More
            | Self::Close
            | Self::Transcript
            | Self::Memory
            | Self::Remember
            | Self::Forget => false,
            Self::Claim
            | Self::Release
            | Self::Resolve
            | Self::Reopen
            | Self::Transfer
            | Self::Move
            | Self::HandBack
            | Self::Canned
            | Self::Reply
            | Self::Note
            | Self::Review(..) => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_id_fits_and_reads_back() {
        let (ticket, action) = (TicketId(uuid::Uuid::max()), Action::Pick(Seq::MAX, 3, 24));
        assert!(action.id(ticket).len() <= 100);
        assert_eq!(Action::parse(&action.id(ticket)), Some((ticket, action)));
    }
}
