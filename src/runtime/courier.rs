//! What the runtime needs of a chat platform's sending side.

use std::time::Duration;

use async_trait::async_trait;

use crate::{
    handoff::Card,
    store::Store,
    ticket::{Approval, Logged, Seq, Thread, Ticket},
};

/// Those methods that post return the id of the last message they posted.
#[async_trait]
pub trait Courier: Send + Sync {
    /// Opens a thread for only the customer and staff. The ticket records it before the first post.
    async fn open_private(
        &self,
        store: &Store,
        parcel: &Parcel,
        channel: &str,
    ) -> Result<Thread, SendError>;

    /// Shows one event in the ticket's thread.
    async fn post(&self, parcel: &Parcel, event: &Logged) -> Result<Option<String>, SendError>;

    /// Posts in the staff channel. A card replaces the one that is there.
    async fn post_to_staff(
        &self,
        parcel: &Parcel,
        notice: &Notice,
    ) -> Result<Option<String>, SendError>;

    /// Posts in the default queue's channel, unless a recent post there has its key.
    async fn post_news(&self, news: &News) -> Result<(), SendError>;

    /// Deletes the notice of this event. If its post was never recorded, it is looked for.
    async fn withdraw(
        &self,
        ticket: &Ticket,
        seq: Seq,
        post: Option<&str>,
    ) -> Result<(), SendError>;

    /// Whether the thread may hold messages that Baton has yet to read, such as a reply from staff.
    fn is_behind_in(&self, ticket: &Ticket) -> bool;

    /// Shows for some seconds that a reply is coming, where the platform can.
    async fn show_typing(&self, ticket: &Ticket);
}

pub struct Parcel {
    pub ticket: Ticket,
    /// The last message that is known to have been posted in this lane.
    pub previous: Option<String>,
    /// An earlier attempt may have got through, so the courier must look before it posts.
    pub maybe_sent: bool,
}

pub struct News {
    pub key: String,
    pub title: String,
    pub text: String,
    pub link: String,
    /// Whether it pings all staff.
    pub is_urgent: bool,
}

pub enum Notice {
    Card(Box<Card>),
    Approval(Approval),
    /// An event that someone must act on now: an assignment, a customer's reply, or a target at risk.
    Alert(Logged),
    /// What the bot would have said, in shadow mode.
    Draft {
        asked: String,
        reply: Logged,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum SendError {
    /// May pass, like a network fault.
    #[error(transparent)]
    Later(#[from] anyhow::Error),
    /// A permission is missing, which someone can restore.
    #[error("{0}")]
    Denied(String),
    /// Nothing was sent, and this attempt does not count.
    #[error("must wait {0:?}")]
    Wait(Duration),
    /// The platform will never take this message.
    #[error("{0}")]
    Refused(String),
    #[error("the thread is gone")]
    ThreadGone,
}
