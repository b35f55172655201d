//! The people who take tickets, and which of them gets the next one.

use super::Queue;
use crate::ticket::Agent;

/// Each can do all that the ones before it can.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Role {
    Agent,
    Manager,
    Admin,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub agent: Agent,
    pub role: Role,
    pub available: bool,
    /// How many tickets they hold.
    pub load: i64,
}

impl Member {
    pub fn can_take_from(&self, queue: &Queue, cap: i64) -> bool {
        self.available && self.load < cap && queue.is_staffed_by(&self.agent)
    }
}

/// Whoever helped this customer last, or else the least busy.
pub fn choose<'a>(
    free: impl Iterator<Item = &'a mut Member>,
    helped_last: Option<&Agent>,
) -> Option<&'a mut Member> {
    free.min_by_key(|member| {
        (helped_last.is_none_or(|last| last.id != member.agent.id), member.load)
    })
}
