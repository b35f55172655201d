//! Discord, through serenity.

mod catch_up;
mod check;
mod clicks;
mod commands;
mod courier;
mod forum;
mod gateway;
mod messages;
mod render;
mod staff_channel;

use std::{
    collections::HashMap,
    ops::Deref,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::{Context, bail};
pub use check::PERMISSIONS;
use secrecy::ExposeSecret;
use serenity::all::{
    ChannelId, ChannelType, CreateAllowedMentions, GuildChannel, GuildId, Http, HttpBuilder,
    HttpError, PartialGuild, RoleId, User, UserId,
};

use super::{Person, agent_on};
use crate::{
    config::{self, Settings, SupportChannel},
    store::Store,
    ticket::{Customer, Platform},
};

#[derive(Clone)]
pub struct Discord(Arc<Shared>);

pub struct Shared {
    http: Arc<Http>,
    /// For attachments, which are not behind the API.
    downloads: reqwest::Client,
    config: config::Discord,
    settings: Settings,
    /// Whether there may be messages that were written while Baton was not connected.
    behind: AtomicBool,
    bot: UserId,
    servers: HashMap<GuildId, Server>,
    /// Those of the settings' support channels that exist.
    support: HashMap<ChannelId, Support>,
}

/// As it was when Baton started.
struct Server {
    guild: PartialGuild,
    channels: Vec<GuildChannel>,
    staff: RoleId,
}

struct Support {
    settings: SupportChannel,
    channel: GuildChannel,
}

impl Support {
    fn is_forum(&self) -> bool {
        self.channel.kind == ChannelType::Forum
    }
}

impl Deref for Discord {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Discord {
    /// `None` if Discord is not configured.
    pub async fn connect(settings: &Settings, store: &Store) -> anyhow::Result<Option<Self>> {
        let Some(config) = &settings.discord else { return Ok(None) };
        let discord = Self::sign_in(config, settings).await?;
        if let Some(fault) = discord.unusable_channels().first() {
            bail!("{fault}");
        }
        discord.start_reading(store).await?;
        Ok(Some(discord))
    }

    pub async fn sign_in(config: &config::Discord, settings: &Settings) -> anyhow::Result<Self> {
        let http = Arc::new(http_client(config)?);
        let me = http.get_current_user().await;
        let me = me.context("could not sign in to Discord. Check discord.token and the network")?;
        let more = config.servers.iter().map(|server| (server.guild, server.staff_role));
        let mut servers = HashMap::new();
        for (id, staff) in [(config.guild, config.staff_role)].into_iter().chain(more) {
            let guild = http
                .get_guild(id.into())
                .await
                .with_context(|| format!("the bot is not in the guild {id}. Invite it"))?;
            let channels = http.get_channels(guild.id).await?;
            servers.insert(guild.id, Server { guild, channels, staff: staff.into() });
        }
        let support = config.support_channels().into_iter().filter_map(|settings| {
            let channel = servers
                .values()
                .flat_map(|server| &server.channels)
                .find(|channel| channel.id.to_string() == settings.id)?;
            Some((channel.id, Support { settings, channel: channel.clone() }))
        });
        Ok(Self(Arc::new(Shared {
            support: support.collect(),
            downloads: reqwest::Client::new(),
            behind: AtomicBool::new(true),
            bot: me.id,
            config: config.clone(),
            settings: settings.clone(),
            http,
            servers,
        })))
    }

    fn person(
        &self,
        guild: GuildId,
        user: &User,
        roles: &[RoleId],
        nickname: Option<&str>,
    ) -> Person {
        let is_staff = self.servers.get(&guild).is_some_and(|server| roles.contains(&server.staff));
        let name = nickname.unwrap_or_else(|| user.display_name());
        Person {
            customer: Customer::in_workspace(Platform::Discord, guild, user.id),
            agent: is_staff.then(|| agent_on(Platform::Discord, &user.id.to_string(), name)),
            member_of: None,
        }
    }

    /// Someone who has left the server has no roles.
    async fn look_up(&self, guild: GuildId, user: &User) -> serenity::Result<Person> {
        match self.http.get_member(guild, user.id).await {
            Ok(member) => Ok(self.person(guild, user, &member.roles, member.nick.as_deref())),
            Err(error) if is_denied(&error) => Ok(self.person(guild, user, &[], None)),
            Err(error) => Err(error),
        }
    }

    /// `None` where no panel may open tickets.
    fn panel_channel(&self, channel: ChannelId) -> Option<&SupportChannel> {
        let support = self
            .support
            .get(&channel)
            .filter(|support| !support.is_forum() && !self.config.shadow)?;
        Some(&support.settings)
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
