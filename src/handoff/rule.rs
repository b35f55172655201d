//! One routing rule, and what rules can go by.

use serde::Deserialize;

use crate::ticket::{Priority, Reason, Ticket};

/// Each condition that it has must hold. A list holds if any of its values does.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub topic: AnyOf,
    pub language: AnyOf,
    tier: AnyOf,
    pub channel: AnyOf,
    pub reason: AnyOf,
    pub queue: Option<String>,
    pub priority: Option<Priority>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a name or a list of names")]
pub enum AnyOf {
    One(String),
    /// A Discord channel's.
    Id(u64),
    Several(Vec<AnyOf>),
}

impl Default for AnyOf {
    fn default() -> Self {
        Self::Several(vec![])
    }
}

impl AnyOf {
    pub fn values(&self) -> Vec<String> {
        match self {
            Self::One(name) => vec![name.trim().to_owned()],
            Self::Id(id) => vec![id.to_string()],
            Self::Several(all) => all.iter().flat_map(Self::values).collect(),
        }
    }
}

/// What is known of a ticket, under the names of a rule's conditions.
#[derive(Debug, Default)]
pub struct Traits {
    pub topic: Vec<String>,
    pub language: Vec<String>,
    pub tier: Vec<String>,
    /// The platform, and the channel there.
    pub channel: Vec<String>,
    pub reason: Vec<String>,
}

impl Traits {
    pub fn of(ticket: &Ticket, reason: Option<Reason>) -> Self {
        Self {
            topic: ticket.topics.clone(),
            language: vec![ticket.language.clone().unwrap_or_else(|| "en".into())],
            tier: Vec::from_iter(ticket.account.tier.clone()),
            channel: [ticket.customer.platform.to_string()]
                .into_iter()
                .chain(ticket.origin.clone())
                .collect(),
            reason: Vec::from_iter(reason.map(|reason| reason.to_string())),
        }
    }
}

impl Rule {
    /// Why it does not apply, if it does not.
    pub fn objection(&self, traits: &Traits) -> Option<String> {
        let conditions = [
            ("topic", &self.topic, &traits.topic),
            ("language", &self.language, &traits.language),
            ("tier", &self.tier, &traits.tier),
            ("channel", &self.channel, &traits.channel),
            ("reason", &self.reason, &traits.reason),
        ];
        conditions.into_iter().find_map(|(name, wanted, given)| {
            let wanted = wanted.values();
            let holds = wanted.is_empty()
                || given
                    .iter()
                    .any(|given| wanted.iter().any(|one| one.eq_ignore_ascii_case(given)));
            let given = if given.is_empty() { "none".into() } else { given.join(", ") };
            (!holds).then(|| {
                format!("it needs the {name} {}, and the ticket has {given}", wanted.join(" or "))
            })
        })
    }
}
