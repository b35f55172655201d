//! Settings, from one TOML file and `BATON_*` variables. `config/baton.example.toml` explains each.

mod chat;
mod figures;
mod load;
mod web;

use std::{
    collections::{BTreeMap, BTreeSet},
    net::SocketAddr,
    num::NonZeroU32,
    path::PathBuf,
    sync::Arc,
};

pub use chat::{Discord, Slack, SupportChannel, Trigger};
pub use load::load;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use url::Url;
pub use web::{Chat, Desk, Webhook};

use crate::{
    agent::business,
    handoff::{self, Queue, Routing},
    knowledge, model,
    peers::Peers,
    period::Period,
    ticket::{Platform, Rules},
};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub listen: SocketAddr,
    pub public_url: Option<Url>,
    pub data_dir: PathBuf,
    pub database_url: Option<SecretString>,
    pub redis_url: Option<SecretString>,
    pub api_token: Option<SecretString>,
    pub knowledge: knowledge::Settings,
    pub model: model::Settings,
    pub context: model::ContextSettings,
    pub tools: BTreeMap<String, business::HttpTool>,
    pub mcp: BTreeMap<String, business::McpServer>,
    pub accounts: business::Accounts,
    pub queues: BTreeMap<String, Queue>,
    pub canned: BTreeMap<String, String>,
    pub tickets: Tickets,
    pub handoff: handoff::Settings,
    pub stats: figures::Stats,
    pub incidents: figures::Incidents,
    pub privacy: figures::Privacy,
    pub chat: Chat,
    pub desk: Desk,
    pub webhook: Option<Webhook>,
    pub limits: Limits,
    pub discord: Option<Discord>,
    pub slack: Option<Slack>,
    #[serde(skip)]
    pub is_a_demo: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: ([127, 0, 0, 1], 8080).into(),
            public_url: None,
            data_dir: "baton-data".into(),
            database_url: None,
            redis_url: None,
            api_token: None,
            knowledge: knowledge::Settings::default(),
            model: model::Settings::default(),
            context: model::ContextSettings::default(),
            tools: BTreeMap::new(),
            mcp: BTreeMap::new(),
            accounts: business::Accounts::default(),
            queues: BTreeMap::new(),
            canned: BTreeMap::new(),
            tickets: Tickets::default(),
            handoff: handoff::Settings::default(),
            chat: Chat::default(),
            desk: Desk::default(),
            webhook: None,
            limits: Limits::default(),
            discord: None,
            slack: None,
            stats: Default::default(),
            incidents: Default::default(),
            privacy: Default::default(),
            is_a_demo: false,
        }
    }
}

impl Settings {
    pub fn peers(&self) -> anyhow::Result<Peers> {
        Peers::new(self.redis_url.as_ref().map(ExposeSecret::expose_secret))
    }

    pub fn routing(&self) -> anyhow::Result<Routing> {
        Routing::new(&self.handoff, &self.queues)
    }

    pub fn rules(&self, routing: Arc<Routing>) -> Rules {
        let Tickets { idle_close, idle_notice, lease, .. } = self.tickets;
        Rules {
            idle_close: idle_close.signed(),
            idle_notice: idle_notice.signed(),
            lease: lease.signed(),
            hand_off_on_loop: self.handoff.on_loop,
            policy: routing,
        }
    }

    /// Where staff on this platform see a queue's tickets. Without a queue, the default one's.
    pub fn staff_channel(&self, platform: Platform, queue: Option<&str>) -> Option<String> {
        let queue = self.queues.get(queue.unwrap_or(&self.handoff.queue));
        match platform {
            Platform::Discord => queue
                .and_then(|queue| queue.discord_channel.clone())
                .or(Some(self.discord.as_ref()?.queue_channel.to_string())),
            Platform::Slack => queue
                .and_then(|queue| queue.slack_channel.clone())
                .or(Some(self.slack.as_ref()?.queue_channel.clone())),
            Platform::Api | Platform::Web => None,
        }
    }

    /// The chat platforms that are set up.
    pub fn platforms(&self) -> impl Iterator<Item = Platform> {
        self.discord
            .iter()
            .map(|_| Platform::Discord)
            .chain(self.slack.iter().map(|_| Platform::Slack))
    }

    pub fn queue_names(&self) -> BTreeSet<&String> {
        self.queues.keys().chain([&self.handoff.queue]).collect()
    }

    pub fn staff_channels(&self, platform: Platform) -> BTreeSet<String> {
        self.queue_names()
            .into_iter()
            .filter_map(|queue| self.staff_channel(platform, Some(queue)))
            .collect()
    }

    /// A link to one of Baton's pages, as people reach it.
    pub fn link(&self, path: &str) -> String {
        match &self.public_url {
            Some(url) => format!("{}{path}", url.origin().ascii_serialization()),
            None if self.listen.ip().is_unspecified() => {
                format!("http://localhost:{}{path}", self.listen.port())
            }
            None => format!("http://{}{path}", self.listen),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tickets {
    pub idle_close: Period,
    pub idle_notice: Period,
    pub merge_within: Period,
    pub lease: Period,
}

impl Default for Tickets {
    fn default() -> Self {
        Self {
            idle_close: Period::seconds(48 * 3600),
            idle_notice: Period::seconds(24 * 3600),
            merge_within: Period::seconds(120),
            lease: Period::seconds(8),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub enabled: bool,
    pub messages_per_minute: NonZeroU32,
    pub open_tickets: NonZeroU32,
    pub model_calls_per_minute: NonZeroU32,
    pub dollars_per_ticket: f64,
    pub dollars_per_customer_day: f64,
    pub dollars_per_day: f64,
    pub calls_per_turn: u32,
    pub turn_timeout: Period,
    pub backlog: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            enabled: true,
            messages_per_minute: const { NonZeroU32::new(60).unwrap() },
            open_tickets: const { NonZeroU32::new(25).unwrap() },
            model_calls_per_minute: const { NonZeroU32::new(1000).unwrap() },
            dollars_per_ticket: 2.0,
            dollars_per_customer_day: 5.0,
            dollars_per_day: 100.0,
            calls_per_turn: 8,
            turn_timeout: Period::seconds(90),
            backlog: 4096,
        }
    }
}
