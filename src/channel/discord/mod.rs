//! Discord, through serenity.

mod catch_up;
mod check;
mod clicks;
mod commands;
mod courier;
mod gateway;
mod messages;
mod panel;
mod render;

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::Context;
pub use check::PERMISSIONS;
use secrecy::ExposeSecret;
use serenity::all::{
    ChannelId, CreateAllowedMentions, GuildId, Http, HttpBuilder, HttpError, RoleId, User, UserId,
};

use super::agent_on;
use crate::{
    config::{self, Settings},
    store::Store,
    ticket::{Agent, Customer, Platform},
};

#[derive(Clone)]
pub struct Discord {
    http: Arc<Http>,
    /// For attachments, which are not behind the API.
    downloads: reqwest::Client,
    config: config::Discord,
    /// The address of the desk's page for tickets, less the id.
    desk_url: String,
    /// Whether there may be messages that were written while Baton was not connected.
    behind: Arc<AtomicBool>,
    bot: UserId,
    guild: GuildId,
    support: ChannelId,
    queue: ChannelId,
    staff: RoleId,
}

impl Discord {
    /// `None` if Discord is not configured.
    pub async fn connect(settings: &Settings, store: &Store) -> anyhow::Result<Option<Self>> {
        let Some(config) = &settings.discord else { return Ok(None) };
        let discord = Self::sign_in(config, settings).await?;
        discord
            .http
            .get_guild(discord.guild)
            .await
            .context("the bot is not in discord.guild. Invite it")?;
        discord.start_reading(store).await?;
        Ok(Some(discord))
    }

    pub async fn sign_in(config: &config::Discord, settings: &Settings) -> anyhow::Result<Self> {
        let http = Arc::new(http_client(config)?);
        let me = http.get_current_user().await;
        let me = me.context("could not sign in to Discord. Check discord.token and the network")?;
        Ok(Self {
            http,
            downloads: reqwest::Client::new(),
            desk_url: settings.link("/desk/tickets/"),
            behind: Arc::new(AtomicBool::new(true)),
            bot: me.id,
            guild: config.guild.into(),
            support: config.support_channel.into(),
            queue: config.queue_channel.into(),
            staff: config.staff_role.into(),
            config: config.clone(),
        })
    }

    /// `None` unless the member is staff.
    fn agent(&self, user: &User, roles: &[RoleId], nickname: Option<&str>) -> Option<Agent> {
        let name = nickname.unwrap_or_else(|| user.display_name());
        roles.contains(&self.staff).then(|| agent_on(Platform::Discord, &user.id.to_string(), name))
    }

    fn customer(&self, user: UserId) -> Customer {
        Customer::in_workspace(Platform::Discord, self.guild, user)
    }
}

fn http_client(config: &config::Discord) -> anyhow::Result<Http> {
    let client = reqwest::Client::builder().timeout(Duration::from_secs(30)).build()?;
    let builder = HttpBuilder::new(config.token.expose_secret())
        .client(client)
        .default_allowed_mentions(no_pings());
    Ok(match &config.api_url {
        // With its rate limiter on, serenity ignores the proxy and calls the real Discord.
        Some(url) => builder.proxy(url.as_str()).ratelimiter_disabled(true).build(),
        None => builder.build(),
    })
}

fn no_pings() -> CreateAllowedMentions {
    CreateAllowedMentions::new()
}

/// <https://discord.com/developers/docs/topics/opcodes-and-status-codes#json>
mod code {
    pub const UNKNOWN_CHANNEL: isize = 10003;
    pub const UNKNOWN_MESSAGE: isize = 10008;
    pub const THREAD_EXISTS: isize = 160_004;
    pub const TOO_MANY_THREADS: isize = 160_006;
}

/// The HTTP status and Discord's own code, if Discord answered.
fn refusal(error: &serenity::Error) -> Option<(u16, isize)> {
    match error {
        serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) => {
            Some((response.status_code.as_u16(), response.error.code))
        }
        _ => None,
    }
}

/// Asking again would not help, and too many such requests get an address banned.
fn is_denied(error: &serenity::Error) -> bool {
    matches!(refusal(error), Some((403 | 404, _)))
}

fn has_code(error: &serenity::Error, code: isize) -> bool {
    refusal(error).is_some_and(|(_, given)| given == code)
}
