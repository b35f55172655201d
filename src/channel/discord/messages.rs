//! Turns what people write on Discord into ticket inputs.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use serenity::all::{CreateMessage, Event, Message, MessageId, MessageType};

use super::{Discord, is_denied, no_pings};
use crate::{
    channel::inbound::{self, Written},
    runtime::{Error, Runtime},
    ticket::{Agent, Customer, Platform, Thread},
};

const FILE_HOSTS: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];

struct Post<'a>(&'a Discord, &'a Message);

impl Discord {
    pub(super) async fn on_event(&self, runtime: &Runtime, event: &Event) {
        match event {
            Event::MessageCreate(created) => self.on_message(runtime, &created.message).await,
            Event::ThreadDelete(deleted) => {
                let thread = deleted.thread.id.to_string();
                persist(|| inbound::thread_gone(runtime, Platform::Discord, &thread)).await;
            }
            Event::MessageUpdate(edit) => {
                if let (Some(text), Some(_), key) =
                    (&edit.content, edit.edited_timestamp, key(edit.id))
                {
                    persist(|| runtime.correct(&key, text)).await;
                }
            }
            Event::MessageDelete(deleted) => retract(runtime, &[deleted.message_id]).await,
            Event::MessageDeleteBulk(deleted) => retract(runtime, &deleted.ids).await,
            _ => {}
        }
    }

    pub(super) async fn on_message(&self, runtime: &Runtime, message: &Message) {
        let from_a_person = !message.author.bot && message.webhook_id.is_none();
        if from_a_person && matches!(message.kind, MessageType::Regular | MessageType::InlineReply)
        {
            persist(|| self.store_message(runtime, message)).await;
        }
    }

    async fn store_message(&self, runtime: &Runtime, message: &Message) -> Result<(), Error> {
        let (post, channel, id) =
            (Post(self, message), message.channel_id.to_string(), message.id.to_string());
        if message.channel_id == self.support {
            let to_another_member =
                |parent: &Message| parent.author.id != message.author.id && !parent.author.bot;
            if !message.referenced_message.as_deref().is_some_and(to_another_member) {
                inbound::opens_ticket(
                    runtime,
                    &post,
                    Thread { channel: channel.clone(), id: id.clone(), public: true },
                )
                .await?;
            }
        } else if !inbound::in_thread(runtime, &post, &channel).await? {
            return Ok(());
        }
        Ok(runtime.store.set_bookmark(Platform::Discord, &channel, &id).await?)
    }
}

fn key(message: MessageId) -> String {
    format!("discord:{message}")
}

async fn retract(runtime: &Runtime, messages: &[MessageId]) {
    for key in messages.iter().copied().map(key) {
        persist(|| runtime.retract(&key)).await;
    }
}

impl Written for Post<'_> {
    fn key(&self) -> String {
        key(self.1.id)
    }

    fn customer(&self) -> Customer {
        self.0.customer(self.1.author.id)
    }

    fn text(&self) -> String {
        let forwarded = self.1.message_snapshots.iter().map(|snapshot| snapshot.content.clone());
        let stickers = self.1.sticker_items.iter().map(|sticker| format!("[{}]", sticker.name));
        [self.1.content.clone()]
            .into_iter()
            .chain(forwarded)
            .chain(stickers)
            .collect::<Vec<_>>()
            .join("\n")
            .trim()
            .to_owned()
    }

    fn files(&self) -> Vec<(String, Option<reqwest::RequestBuilder>)> {
        let Self(discord, message) = self;
        let request = |address| {
            inbound::own_file(address, &FILE_HOSTS, discord.config.api_url.as_ref())
                .map(|url| discord.downloads.get(url))
        };
        message.attachments.iter().map(|file| (file.filename.clone(), request(&file.url))).collect()
    }

    async fn author_name(&self) -> Option<String> {
        Some(self.1.author.display_name().to_owned())
    }

    async fn tell(&self, notice: &str) -> anyhow::Result<()> {
        let reply = CreateMessage::new()
            .allowed_mentions(no_pings())
            .reference_message(self.1)
            .content(notice);
        Ok(self.1.channel_id.send_message(&self.0.http, reply).await.map(drop)?)
    }

    async fn agent(&self) -> anyhow::Result<Option<Agent>> {
        let Self(discord, Message { author, member, .. }) = self;
        // Only the gateway sends the member along. Messages read from history come without.
        if let Some(member) = member {
            return Ok(discord.agent(author, &member.roles, member.nick.as_deref()));
        }
        match discord.http.get_member(discord.guild, author.id).await {
            Ok(member) => Ok(discord.agent(author, &member.roles, member.nick.as_deref())),
            Err(error) if is_denied(&error) => Ok(None),
            Err(error) => Err(error.into()),
        }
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
