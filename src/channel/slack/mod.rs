//! Slack, over Socket Mode or the Events API.

mod api;
mod blocks;
mod catch_up;
mod check;
mod clicks;
mod commands;
mod courier;
mod events_api;
mod messages;
mod mrkdwn;
mod people;
mod respond;
mod socket;
mod staff_channel;

use std::{ops::Deref, sync::Arc};

use anyhow::Context;
use api::Api;
pub use check::MANIFEST;

use crate::{
    config::{self, Settings, SupportChannel},
    runtime::Runtime,
    store::Store,
    ticket::{Customer, Platform, Thread},
};

#[derive(Clone)]
pub struct Slack(Arc<Shared>);

pub struct Shared {
    api: Api,
    config: config::Slack,
    settings: Settings,
    support: Vec<SupportChannel>,
    /// The app's own user.
    bot: String,
    /// The workspace that the app is installed in.
    home: String,
    people: people::People,
    behind: catch_up::Behind,
}

impl Deref for Slack {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Slack {
    /// `None` if Slack is not configured.
    pub async fn connect(settings: &Settings, store: &Store) -> anyhow::Result<Option<Self>> {
        let Some(config) = &settings.slack else { return Ok(None) };
        let slack = Self::sign_in(config, settings).await?;
        slack
            .read_staff()
            .await
            .context("could not read slack.staff_group, which needs the scope usergroups:read")?;
        slack.start_reading(store).await?;
        Ok(Some(slack))
    }

    pub async fn sign_in(config: &config::Slack, settings: &Settings) -> anyhow::Result<Self> {
        let api = Api::new(config)?;
        let me = api
            .call("auth.test", &[])
            .await
            .context("could not sign in to Slack. Check slack.bot_token and the network")?;
        Ok(Self(Arc::new(Shared {
            home: me["team_id"].as_str().unwrap_or_default().to_owned(),
            bot: me["user_id"].as_str().unwrap_or_default().to_owned(),
            settings: settings.clone(),
            support: config.support_channels(),
            people: people::People::default(),
            behind: catch_up::Behind::default(),
            config: config.clone(),
            api,
        })))
    }

    /// Runs until Slack refuses the connection for good.
    pub async fn listen(&self, runtime: &Runtime) -> anyhow::Result<()> {
        let sockets = || async {
            match &self.config.app_token {
                Some(token) => self.keep_socket(runtime, token).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            result = runtime.listen_to(Platform::Slack, sockets) => result,
            () = self.keep_up(runtime) => Ok(()),
            () = self.keep_staff_current() => Ok(()),
        }
    }

    fn support_channel(&self, id: &str) -> Option<&SupportChannel> {
        self.support.iter().find(|channel| channel.id == id)
    }

    /// `None` where no panel may open tickets.
    fn panel_channel(&self, id: &str) -> Option<&SupportChannel> {
        self.support_channel(id).filter(|_| !self.config.shadow)
    }

    /// A user's id is the same in every workspace, and not every payload names theirs.
    fn customer(&self, user: &str) -> Customer {
        Customer::in_workspace(Platform::Slack, &self.home, user)
    }
}

/// A timestamp names a message only within its channel.
fn thread_id(channel: &str, ts: &str) -> String {
    format!("{channel}/{ts}")
}

fn thread_ts(thread: &Thread) -> &str {
    thread.id.rsplit('/').next().unwrap_or_default()
}

/// Whether it is a direct message with the app.
fn is_direct(channel: &str) -> bool {
    channel.starts_with('D')
}
