//! Reads what was written while Baton was not connected.

use std::{collections::HashSet, sync::atomic::Ordering};

use anyhow::Context;
use serenity::all::{ChannelId, GetMessages, MessageId};

use super::{Discord, code, has_code, is_denied, messages::persist};
use crate::{
    channel::inbound,
    runtime::{Error, Runtime},
    store::Store,
    ticket::Platform,
};

impl Discord {
    /// On the very first start, the channel's history is not Baton's to answer.
    pub(super) async fn start_reading(&self, store: &Store) -> anyhow::Result<()> {
        let channel = self.support.to_string();
        if store.bookmark(Platform::Discord, &channel).await?.is_none() {
            let newest = self.support.messages(&self.http, GetMessages::new().limit(1)).await;
            let newest = newest.context("could not read discord.support_channel")?;
            let start = newest.first().map_or(self.support.get(), |message| message.id.get());
            store.set_bookmark(Platform::Discord, &channel, &start.to_string()).await?;
        }
        Ok(())
    }

    pub(super) async fn catch_up(&self, runtime: &Runtime) {
        self.behind.store(true, Ordering::SeqCst);
        persist(|| self.read_missed(runtime, self.support, None)).await;
        persist(|| async {
            let threads = match self.http.get_guild_active_threads(self.guild).await {
                Err(error) if is_denied(&error) => {
                    tracing::warn!("cannot catch up on threads: {error}");
                    return Ok(());
                }
                active => active.context("could not list the active threads")?.threads,
            };
            for thread in &threads {
                self.read_missed(runtime, thread.id, thread.last_message_id).await?;
            }
            self.close_deleted(runtime, &threads.iter().map(|thread| thread.id).collect()).await
        })
        .await;
        self.behind.store(false, Ordering::SeqCst);
    }

    /// A ticket's thread that is not active is archived, yet to be opened, or was deleted.
    async fn close_deleted(
        &self,
        runtime: &Runtime,
        active: &HashSet<ChannelId>,
    ) -> Result<(), Error> {
        for ticket in runtime.store.open_in_threads(Platform::Discord).await? {
            let Some(thread) = &ticket.thread else { continue };
            let id: ChannelId = thread.id.parse().context("a thread's id")?;
            if !active.contains(&id)
                && runtime.store.has_posted_in_thread(ticket.id).await?
                && self
                    .http
                    .get_channel(id)
                    .await
                    .is_err_and(|error| has_code(&error, code::UNKNOWN_CHANNEL))
            {
                inbound::thread_gone(runtime, Platform::Discord, &thread.id).await?;
            }
        }
        Ok(())
    }

    async fn read_missed(
        &self,
        runtime: &Runtime,
        channel: ChannelId,
        newest: Option<MessageId>,
    ) -> Result<(), Error> {
        let (store, name) = (&runtime.store, channel.to_string());
        if channel != self.support
            && store.ticket_in_thread(Platform::Discord, &name).await?.is_none()
        {
            return Ok(());
        }
        let bookmark = store.bookmark(Platform::Discord, &name).await?;
        let mut after: MessageId =
            bookmark.as_ref().unwrap_or(&name).parse().context("a bookmark")?;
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
                self.on_message(runtime, message).await;
            }
            after = last.id;
            store.set_bookmark(Platform::Discord, &name, &after.to_string()).await?;
        }
        Ok(())
    }
}
