use std::{collections::BTreeMap, num::NonZeroU32};

use serde::Deserialize;

use super::{Hours, rule::Rule};
use crate::{period::Period, ticket::Agent};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The default queue.
    pub queue: String,
    pub on_loop: bool,
    pub quiet_claim: Period,
    pub tickets_per_agent: NonZeroU32,
    /// For each queue that has none of its own.
    pub hours: Option<Hours>,
    pub topics: BTreeMap<String, TopicSettings>,
    pub rules: Vec<Rule>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            queue: "support".into(),
            on_loop: true,
            quiet_claim: Period::seconds(24 * 3600),
            tickets_per_agent: const { NonZeroU32::new(5).unwrap() },
            hours: None,
            topics: BTreeMap::new(),
            rules: vec![],
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TopicSettings {
    /// Without any, the topic's own name.
    pub words: Vec<String>,
    pub hand_off: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Queue {
    /// Tells the model what belongs there.
    pub description: String,
    pub discord_channel: Option<String>,
    pub slack_channel: Option<String>,
    /// Names or ids. Without any, everyone.
    pub staff: Vec<String>,
    pub assign: bool,
    pub hours: Option<Hours>,
    pub respond_within: Option<Period>,
    pub next_tier: Option<String>,
}

impl Queue {
    pub fn is_staffed_by(&self, agent: &Agent) -> bool {
        let on_its_platform = agent.id.split_once(':').map_or("", |(_, user)| user);
        let is_them = |listed: &String| {
            [&agent.id, &agent.name, on_its_platform]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(listed.trim()))
        };
        self.staff.is_empty() || self.staff.iter().any(is_them)
    }
}
