//! The settings of the chat platforms.

use std::num::NonZeroU64;

use secrecy::SecretString;
use serde::Deserialize;
use url::Url;

use crate::ticket::Account;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Discord {
    pub token: SecretString,
    pub guild: NonZeroU64,
    pub support_channel: NonZeroU64,
    pub queue_channel: NonZeroU64,
    pub staff_role: NonZeroU64,
    #[serde(default)]
    pub shadow: bool,
    #[serde(default)]
    pub servers: Vec<Server>,
    #[serde(default)]
    channels: Vec<SupportChannel>,
    #[serde(default)]
    pub tags: Tags,
    pub api_url: Option<Url>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Server {
    pub guild: NonZeroU64,
    pub staff_role: NonZeroU64,
}

/// The name of the forum tag for each state.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tags {
    pub bot: String,
    pub queued: String,
    pub claimed: String,
    pub resolved: String,
}

impl Default for Tags {
    fn default() -> Self {
        Self {
            bot: "Open".into(),
            queued: "Waiting".into(),
            claimed: "Claimed".into(),
            resolved: "Resolved".into(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slack {
    pub bot_token: SecretString,
    pub app_token: Option<SecretString>,
    pub signing_secret: Option<SecretString>,
    support_channel: String,
    pub queue_channel: String,
    pub staff_group: String,
    #[serde(default)]
    pub shadow: bool,
    #[serde(default)]
    channels: Vec<SupportChannel>,
    pub api_url: Option<Url>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SupportChannel {
    pub id: String,
    #[serde(default)]
    pub trigger: Trigger,
    pub emoji: Option<String>,
    /// The text above the panel's button.
    pub panel: Option<String>,
    #[serde(default)]
    pub intake: Vec<String>,
    account: Option<String>,
    tier: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    #[default]
    Message,
    Mention,
    Reaction,
    Panel,
}

impl SupportChannel {
    pub fn plain(id: String) -> Self {
        Self { id, ..Self::default() }
    }

    pub fn account(&self) -> Account {
        Account { id: self.account.clone(), tier: self.tier.clone() }
    }
}

impl Discord {
    pub fn support_channels(&self) -> Vec<SupportChannel> {
        with_the_main_one(&self.channels, self.support_channel.to_string())
    }
}

impl Slack {
    pub fn support_channels(&self) -> Vec<SupportChannel> {
        with_the_main_one(&self.channels, self.support_channel.clone())
    }
}

fn with_the_main_one(listed: &[SupportChannel], id: String) -> Vec<SupportChannel> {
    let unlisted = listed.iter().all(|channel| channel.id != id);
    let main = unlisted.then(|| SupportChannel::plain(id));
    main.into_iter().chain(listed.iter().cloned()).collect()
}
