//! Why a ticket went to staff, and where it stands in their queue.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Target;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handoff {
    pub reason: Reason,
    pub queue: String,
    pub priority: Priority,
    pub at: Timestamp,
    /// The working time until the first claim.
    pub waited: Option<SignedDuration>,
    /// `None` once staff have replied, or if the queue has none.
    pub target: Option<Target>,
    /// When the claim counts as gone quiet, while the customer waits for its owner.
    pub quiet_at: Option<Timestamp>,
    /// Whether the customer has written, or asked for a person, since.
    pub pressed: bool,
    /// The ids of the agents who have let it go.
    pub passed_by: Vec<String>,
}

impl Handoff {
    /// Within a priority: by the time that is left, and then those without a target, oldest first.
    pub fn place_in_line(&self) -> Timestamp {
        const CENTURY: SignedDuration = SignedDuration::from_hours(100 * 365 * 24);
        self.target.map_or(self.at + CENTURY, |target| target.due_at)
    }

    pub(super) fn wake_at(&self) -> Option<Timestamp> {
        let target = self.target.filter(|target| !target.missed);
        target
            .map(|target| target.remind_at.unwrap_or(target.due_at))
            .into_iter()
            .chain(self.quiet_at)
            .min()
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Reason {
    Requested,
    NoAnswer,
    NoneOfThese,
    Unhelpful,
    Loop,
    /// The model judged that only staff can deal with it.
    NeedsStaff,
    Upset,
    /// The customer brought up a topic that the team keeps for people.
    Topic,
    /// An approved action was started, and nobody knows whether it happened.
    UnconfirmedAction,
    /// Staff have paused the bot.
    Paused,
    /// Staff stepped in before the bot handed off.
    TakenOver,
    /// The bot could not work out or deliver a reply.
    Failure,
}

impl Reason {
    pub const FOR_WANT_OF_AN_ANSWER: [Self; 4] =
        [Self::NoAnswer, Self::NoneOfThese, Self::Unhelpful, Self::Loop];
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Priority {
    Low,
    #[default]
    Normal,
    High,
    Urgent,
}
