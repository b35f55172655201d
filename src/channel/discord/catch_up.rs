//! Reads what was written while Baton was not connected.

use std::{collections::HashSet, sync::atomic::Ordering};

use anyhow::Context;
use serenity::all::{Channel, ChannelId, GetMessages, GuildChannel, MessageId};

use super::{Discord, code, has_code, is_denied, messages::persist};
use crate::{
    channel::inbound,
    runtime::{Error, Runtime},
    store::Store,
    ticket::Platform,
};

impl Discord {
    /// On the very first start, a channel's history is not Baton's to answer.
    pub(super) async fn start_reading(&self, store: &Store) -> anyhow::Result<()> {
        for (id, support) in &self.support {
            let name = &support.settings.id;
            if store.bookmark(Platform::Discord, name).await?.is_some() {
                continue;
            }
            let newest = match support.is_forum() {
                true => support.channel.last_message_id,
                false => {
                    let newest = id.messages(&self.http, GetMessages::new().limit(1)).await;
                    newest
                        .with_context(|| format!("could not read #{}", support.channel.name))?
                        .first()
                        .map(|message| message.id)
                }
            };
            store
                .set_bookmark(
                    Platform::Discord,
                    name,
                    &newest.map_or(id.get(), MessageId::get).to_string(),
                )
                .await?;
        }
        Ok(())
    }

    pub(super) async fn catch_up(&self, runtime: &Runtime) {
        self.behind.store(true, Ordering::SeqCst);
        for support in self.support.values().filter(|support| !support.is_forum()) {
            persist(|| self.read_missed(runtime, &support.channel, None)).await;
        }
        persist(|| async {
            let mut threads = vec![];
            for guild in self.servers.keys() {
                match self.http.get_guild_active_threads(*guild).await {
                    Err(error) if is_denied(&error) => {
                        tracing::warn!(%guild, "cannot catch up on threads: {error}")
                    }
                    active => {
                        threads.extend(active.context("could not list the active threads")?.threads)
                    }
                }
            }
            threads.sort_by_key(|thread| thread.id);
            for thread in &threads {
                if self.follows(runtime, thread).await? {
                    self.read_missed(runtime, thread, thread.last_message_id).await?;
                }
            }
            self.look_at_inactive(runtime, &threads.iter().map(|thread| thread.id).collect()).await
        })
        .await;
        self.behind.store(false, Ordering::SeqCst);
    }

    /// Whether it is a ticket's thread, or a forum post that Baton has not seen.
    async fn follows(&self, runtime: &Runtime, thread: &GuildChannel) -> Result<bool, Error> {
        let forum = thread
            .parent_id
            .and_then(|parent| self.support.get(&parent))
            .filter(|parent| parent.is_forum());
        if let Some(forum) = forum
            && let Some(last_seen) =
                runtime.store.bookmark(Platform::Discord, &forum.settings.id).await?
            && thread.id > last_seen.parse::<ChannelId>().context("a bookmark")?
        {
            return Ok(true);
        }
        Ok(inbound::ticket_id_of(&runtime.store, Platform::Discord, &thread.id.to_string())
            .await?
            .is_some())
    }

    /// A ticket's thread that is not active is archived, yet to be opened, or was deleted.
    async fn look_at_inactive(
        &self,
        runtime: &Runtime,
        active: &HashSet<ChannelId>,
    ) -> Result<(), Error> {
        for ticket in runtime.store.open_in_threads(Platform::Discord).await? {
            let Some(thread) = &ticket.thread else { continue };
            let id: ChannelId = thread.id.parse().context("a thread's id")?;
            if active.contains(&id) || !runtime.store.has_posted_in_thread(ticket.id).await? {
                continue;
            }
            match self.http.get_channel(id).await {
                Ok(Channel::Guild(archived)) => {
                    self.read_missed(runtime, &archived, archived.last_message_id).await?
                }
                Err(error) if has_code(&error, code::UNKNOWN_CHANNEL) => {
                    inbound::thread_gone(runtime, Platform::Discord, &thread.id).await?
                }
                _ => {}
            }
        }
        Ok(())
    }

    async fn read_missed(
        &self,
        runtime: &Runtime,
        place: &GuildChannel,
        newest: Option<MessageId>,
    ) -> Result<(), Error> {
        let (store, channel, name) = (&runtime.store, place.id, place.id.to_string());
        let mut after = match store.bookmark(Platform::Discord, &name).await? {
            Some(bookmark) => bookmark.parse().context("a bookmark")?,
            None => MessageId::new(channel.get() - 1),
        };
        while newest.is_none_or(|newest| newest > after) {
            let page = match self.page_after(channel, after).await {
                Err(error) if is_denied(&error) => {
                    tracing::warn!(%channel, "cannot catch up: {error}");
                    break;
                }
                page => page.context("could not read a channel's history")?,
            };
            let Some(last) = page.last() else { break };
            for message in &page {
                self.on_message(runtime, place.guild_id, message).await;
            }
            after = last.id;
            store.set_bookmark(Platform::Discord, &name, &after.to_string()).await?;
        }
        Ok(())
    }
}
