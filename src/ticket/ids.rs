//! Names for tickets, people and places.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Rejection;

const MAX_NAME_CHARS: usize = 256;

/// An event's position in its ticket's log, from 1.
pub type Seq = i64;

/// Counts a ticket's turns. Only the newest turn may commit its result.
pub type Epoch = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TicketId(#[serde(with = "uuid::serde::simple")] pub Uuid);

impl TicketId {
    /// The random tail of the id, for people to say and search for.
    pub fn short(self) -> String {
        format!("{:06X}", self.0.as_u128() & 0xFF_FFFF)
    }
}

impl fmt::Display for TicketId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.simple().fmt(f)
    }
}

impl FromStr for TicketId {
    type Err = Rejection;

    fn from_str(text: &str) -> Result<Self, Rejection> {
        text.parse().map(Self).map_err(|_| Rejection::UnknownTicket)
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Platform {
    #[default]
    Api,
    Web,
    Discord,
    Slack,
}

/// A customer is a platform and that platform's id for them, never a display name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Customer {
    pub platform: Platform,
    pub id: String,
}

impl Customer {
    /// A user of a chat platform, in one of its servers or workspaces.
    pub fn in_workspace(
        platform: Platform,
        workspace: impl fmt::Display,
        user: impl fmt::Display,
    ) -> Self {
        Self { platform, id: format!("{workspace}:{user}") }
    }

    /// Their user id on this chat platform, if that is where they are a customer.
    pub fn user_on(&self, platform: Platform) -> Option<&str> {
        self.id.split_once(':').filter(|_| self.platform == platform).map(|(_workspace, user)| user)
    }

    pub fn new(platform: Platform, id: &str) -> Result<Self, Rejection> {
        Ok(Self { platform, id: checked_name("customer", id)? })
    }
}

impl fmt::Display for Customer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.platform, self.id)
    }
}

/// Someone of the customer's own organisation, who writes in their ticket.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colleague {
    pub customer: Customer,
    pub name: String,
}

/// Who the customer is to the team, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub id: Option<String>,
    pub tier: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    pub id: String,
    pub name: String,
}

impl Agent {
    /// An agent of the desk or the API, where the name is the id.
    pub fn named(name: &str) -> Result<Self, Rejection> {
        let name = checked_name("agent", name)?;
        Ok(Self { id: name.clone(), name })
    }
}

/// Where a ticket lives on a chat platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thread {
    pub channel: String,
    pub id: String,
    /// Whether people other than the customer and staff can read it.
    pub public: bool,
}

impl Thread {
    /// One that the platform has yet to open, for a ticket that began in `channel`.
    pub fn private_in(channel: String) -> Self {
        Self { channel, id: String::new(), public: false }
    }

    pub fn exists(&self) -> bool {
        !self.id.is_empty()
    }
}

fn checked_name(field: &str, name: &str) -> Result<String, Rejection> {
    let fits = !name.trim().is_empty()
        && name.chars().count() <= MAX_NAME_CHARS
        && !name.contains(char::is_control);
    if !fits {
        return Err(Rejection::BadName { field: field.to_owned(), limit: MAX_NAME_CHARS });
    }
    Ok(name.to_owned())
}
