//! Turns what people write on Discord into ticket inputs.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use jiff::Timestamp;
use serenity::all::{
    Channel, CreateMessage, Event, GuildId, Message, MessageId, MessageType, Reaction, ReactionType,
};

use super::{Discord, is_denied, no_pings};
use crate::{
    channel::{
        Person,
        inbound::{self, Written},
    },
    config::{SupportChannel, Trigger},
    runtime::{Error, Runtime},
    ticket::{Customer, Platform, Thread},
};

const USUAL_EMOJI: &str = "🎫";
const FILE_HOSTS: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];

struct Post<'a> {
    discord: &'a Discord,
    guild: GuildId,
    message: &'a Message,
    /// A forum post's.
    title: Option<String>,
}

impl Discord {
    pub(super) async fn on_event(&self, runtime: &Runtime, event: &Event) {
        match event {
            Event::MessageCreate(created) => {
                if let Some(guild) =
                    created.message.guild_id.filter(|guild| self.servers.contains_key(guild))
                {
                    self.on_message(runtime, guild, &created.message).await;
                }
            }
            Event::ReactionAdd(added) => {
                persist(|| self.on_reaction(runtime, &added.reaction)).await
            }
            Event::ThreadDelete(deleted) => {
                let thread = deleted.thread.id.to_string();
                persist(|| inbound::thread_gone(runtime, Platform::Discord, &thread)).await;
            }
            Event::MessageUpdate(edit) => {
                if let (Some(text), Some(_), key) =
                    (&edit.content, edit.edited_timestamp, key(edit.id))
                {
                    let text = self.without_own_mention(text);
                    persist(|| runtime.correct(&key, &text)).await;
                }
            }
            Event::MessageDelete(deleted) => retract(runtime, &[deleted.message_id]).await,
            Event::MessageDeleteBulk(deleted) => retract(runtime, &deleted.ids).await,
            _ => {}
        }
    }

    pub(super) async fn on_message(&self, runtime: &Runtime, guild: GuildId, message: &Message) {
        persist(|| async {
            if let Some(read) = self.store_message(runtime, guild, message).await? {
                runtime
                    .store
                    .set_bookmark(Platform::Discord, &read, &message.id.to_string())
                    .await?;
            }
            Ok(())
        })
        .await;
    }

    async fn on_reaction(&self, runtime: &Runtime, reaction: &Reaction) -> Result<(), Error> {
        let post =
            Some(reaction.channel_id).filter(|channel| channel.get() == reaction.message_id.get());
        let counts = |settings: &SupportChannel| {
            settings.trigger == Trigger::Reaction
                && is_emoji(&reaction.emoji, settings.emoji.as_deref())
        };
        let wanted = self.support.iter().any(|(id, support)| {
            counts(&support.settings)
                && (*id == reaction.channel_id || support.is_forum() && post.is_some())
        });
        let Some(guild) = reaction.guild_id.filter(|_| wanted) else { return Ok(()) };
        if let Some(message) =
            unless_denied(self.http.get_message(reaction.channel_id, reaction.message_id).await)?
        {
            self.store_message(runtime, guild, &message).await?;
        }
        Ok(())
    }

    /// Returns the channel or thread, if it is one that Baton follows.
    async fn store_message(
        &self,
        runtime: &Runtime,
        guild: GuildId,
        message: &Message,
    ) -> Result<Option<String>, Error> {
        let from_a_person = !message.author.bot && message.webhook_id.is_none();
        if !from_a_person
            || !matches!(message.kind, MessageType::Regular | MessageType::InlineReply)
        {
            return Ok(None);
        }
        let mut post = Post { discord: self, guild, message, title: None };
        let mut support = self.support.get(&message.channel_id);
        // A forum post and its first message share an id.
        if message.id.get() == message.channel_id.get()
            && let Some(thread) = unless_denied(self.http.get_channel(message.channel_id).await)?
                .and_then(Channel::guild)
        {
            support = thread.parent_id.and_then(|forum| self.support.get(&forum));
            post.title = Some(thread.name);
        }
        let Some(support) = support else {
            let thread = message.channel_id.to_string();
            return Ok(inbound::in_thread(runtime, &post, &thread).await?.then_some(thread));
        };
        let channel = &support.settings;
        let thread =
            Thread { channel: channel.id.clone(), id: message.id.to_string(), public: true };
        inbound::in_channel(
            runtime,
            &post,
            channel,
            thread,
            support.is_forum() || message.thread.is_some(),
        )
        .await?;
        Ok(Some(channel.id.clone()))
    }

    /// The ways to write a mention of the bot. Discord offers its role beside its name.
    fn own_mentions(&self) -> impl Iterator<Item = String> {
        let roles = self.servers.values().flat_map(|server| server.guild.roles.values());
        let roles = roles
            .filter(|role| role.tags.bot_id == Some(self.bot))
            .map(|role| format!("<@&{}>", role.id));
        roles.chain([format!("<@{}>", self.bot), format!("<@!{}>", self.bot)])
    }

    fn without_own_mention(&self, text: &str) -> String {
        inbound::without_mentions(text, self.own_mentions())
    }
}

fn is_emoji(given: &ReactionType, wanted: Option<&str>) -> bool {
    // Keyboards differ in whether they add the variation selector.
    let bare = |emoji: &str| emoji.trim_matches([':', '\u{fe0f}']).to_owned();
    match given {
        ReactionType::Unicode(name) | ReactionType::Custom { name: Some(name), .. } => {
            bare(name) == bare(wanted.unwrap_or(USUAL_EMOJI))
        }
        _ => false,
    }
}

fn unless_denied<T>(result: serenity::Result<T>) -> anyhow::Result<Option<T>> {
    match result {
        Err(error) if is_denied(&error) => Ok(None),
        result => Ok(Some(result?)),
    }
}

fn key(message: MessageId) -> String {
    inbound::post_key(Platform::Discord, message)
}

async fn retract(runtime: &Runtime, messages: &[MessageId]) {
    for key in messages.iter().copied().map(key) {
        persist(|| runtime.retract(&key)).await;
    }
}

impl Written for Post<'_> {
    fn key(&self) -> String {
        key(self.message.id)
    }

    fn customer(&self) -> Customer {
        Customer::in_workspace(Platform::Discord, self.guild, self.message.author.id)
    }

    fn text(&self) -> String {
        let forwarded =
            self.message.message_snapshots.iter().map(|snapshot| snapshot.content.clone());
        let stickers =
            self.message.sticker_items.iter().map(|sticker| format!("[{}]", sticker.name));
        self.title
            .clone()
            .into_iter()
            .chain([self.discord.without_own_mention(&self.message.content)])
            .chain(forwarded)
            .chain(stickers)
            .collect::<Vec<_>>()
            .join("\n")
            .trim()
            .to_owned()
    }

    fn files(&self) -> Vec<(String, Option<reqwest::RequestBuilder>)> {
        let Self { discord, message, .. } = self;
        let request = |address| {
            inbound::own_file(address, &FILE_HOSTS, discord.config.api_url.as_ref())
                .map(|url| discord.downloads.get(url))
        };
        message.attachments.iter().map(|file| (file.filename.clone(), request(&file.url))).collect()
    }

    async fn author_name(&self) -> Option<String> {
        Some(self.message.author.display_name().to_owned())
    }

    async fn tell(&self, notice: &str) -> anyhow::Result<()> {
        let reply = CreateMessage::new()
            .allowed_mentions(no_pings())
            .reference_message(self.message)
            .content(notice);
        Ok(self.message.channel_id.send_message(&self.discord.http, reply).await.map(drop)?)
    }

    async fn author(&self) -> anyhow::Result<Person> {
        let Self { discord, guild, message: Message { author, member, .. }, .. } = self;
        // Only the gateway sends the member along. Messages read from history come without.
        Ok(match member {
            Some(member) => discord.person(*guild, author, &member.roles, member.nick.as_deref()),
            None => discord.look_up(*guild, author).await?,
        })
    }

    fn at(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.message.timestamp.unix_timestamp_nanos())
            .unwrap_or(Timestamp::MAX)
    }

    fn in_shadow(&self) -> bool {
        self.discord.config.shadow
    }

    fn mentions_the_bot(&self) -> bool {
        self.discord.own_mentions().any(|mention| self.message.content.contains(&mention))
    }

    fn is_chatter(&self) -> bool {
        let parent = self.message.referenced_message.as_deref();
        parent
            .is_some_and(|parent| parent.author.id != self.message.author.id && !parent.author.bot)
    }

    async fn is_flagged(&self, emoji: Option<&str>) -> anyhow::Result<bool> {
        let Self { discord, guild, message, .. } = self;
        let mut given = message.reactions.iter().map(|reaction| &reaction.reaction_type);
        let Some(emoji) = given.find(|given| is_emoji(given, emoji)) else { return Ok(false) };
        let users =
            discord.http.get_reaction_users(message.channel_id, message.id, emoji, 25, None).await;
        for user in unless_denied(users)?.unwrap_or_default() {
            if user.id == message.author.id || discord.look_up(*guild, &user).await?.agent.is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Discord does not send a message twice, so a fault of ours is waited out, not given up on.
pub(super) async fn persist<F: Future<Output = Result<(), Error>>>(work: impl FnMut() -> F) {
    let backoff =
        ExponentialBuilder::new().with_max_delay(Duration::from_secs(30)).without_max_times();
    let retrying = work.retry(backoff).when(|error| matches!(error, Error::Internal(_)));
    let result =
        retrying.notify(|error, _| tracing::warn!("Discord's events must wait: {error:#}")).await;
    if let Err(error) = result {
        tracing::debug!("ignored a Discord message: {error}");
    }
}
