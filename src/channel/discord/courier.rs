//! Sends to Discord, once.
//!
//! A nonce stops a quick repeat. Discord forgets nonces after a few minutes, so a later attempt
//! first reads the channel to see what got through.

use std::sync::atomic::Ordering;

use anyhow::Context;
use async_trait::async_trait;
use serenity::all::{
    AutoArchiveDuration, ChannelId, ChannelType, CreateMessage, CreateThread, EditThread,
    GetMessages, Message, MessageFlags, MessageId, MessageType, Nonce,
};

use super::{Discord, code, has_code, no_pings, refusal, render};
use crate::{
    channel::{inbound, message, staff_channel, user_on},
    runtime::{Courier, News, Notice, Parcel, SendError, passes},
    store::Store,
    ticket::{Agent, Event, Logged, Platform, Seq, Thread, Ticket},
    wording::Wording,
};

const NONCE_LIMIT: usize = 25;
pub const PAGE: u8 = 100;

#[async_trait]
impl Courier for Discord {
    async fn open_private(
        &self,
        store: &Store,
        parcel: &Parcel,
        channel: &str,
    ) -> Result<Thread, SendError> {
        let ticket = &parcel.ticket;
        let support = self.support.get(&channel.parse().context("a channel's id")?);
        let parent = support.and_then(|support| self.home_of_private_threads(support));
        let parent = parent.ok_or_else(|| {
            SendError::Refused("its channel is no longer a support channel".into())
        })?;
        // The name is how the thread is found again by a later attempt.
        let name = thread_name(ticket);
        let mut earlier = None;
        if parcel.maybe_sent {
            for thread in self.http.get_guild_active_threads(parent.guild_id).await?.threads {
                let is_ours = thread.kind == ChannelType::PrivateThread
                    && thread.owner_id == Some(self.bot)
                    && thread.name.ends_with(&ticket.id.short());
                // One that a ticket has or had is someone else's, or has been opened to others.
                if is_ours
                    && inbound::ticket_id_of(store, Platform::Discord, &thread.id.to_string())
                        .await?
                        .is_none()
                {
                    earlier = Some(thread);
                }
            }
        }
        let thread = match earlier {
            Some(thread) => thread.id,
            None => {
                parent
                    .create_thread(
                        &self.http,
                        CreateThread::new(name).kind(ChannelType::PrivateThread).invitable(false),
                    )
                    .await?
                    .id
            }
        };
        Ok(Thread { channel: parent.id.to_string(), id: thread.to_string(), public: false })
    }

    async fn post(&self, parcel: &Parcel, logged: &Logged) -> Result<Option<String>, SendError> {
        let ticket = &parcel.ticket;
        let Some(place) = &ticket.thread else { return Ok(None) };
        let thread: ChannelId = place.id.parse().context("a thread's id")?;
        if place.public && matches!(logged.event, Event::CustomerWrote { .. }) {
            return if self.forum_of(place).is_some() {
                Ok(None)
            } else {
                self.open_thread(parcel, place).await.map(|()| None)
            };
        }
        if !place.public && last_recorded_post(parcel, thread)?.is_none() {
            self.let_in(ticket, thread).await?;
        }
        let (mut sent, mut last) = (self.already_posted(parcel, thread).await?.into_iter(), None);
        for post in message::posts::<Self>(ticket, logged) {
            let create =
                once(&post.key).content(&post.text).components(render::components(&post.rows));
            last = Some(match sent.find(|earlier| earlier.content.trim() == post.text.trim()) {
                Some(earlier) => earlier.id,
                None => {
                    thread
                        .send_message(&self.http, create.flags(MessageFlags::SUPPRESS_EMBEDS))
                        .await?
                        .id
                }
            });
        }
        // Only now, since an archived thread takes no member and no edit until a post reopens it.
        if let Event::Claimed { agent } = &logged.event {
            self.invite(agent, thread).await;
        }
        let closes = matches!(logged.event, Event::Resolved { .. }) && ticket.is_resolved();
        for place in [place].into_iter().chain(&ticket.left_thread) {
            self.show_state(ticket, place, closes).await;
        }
        Ok(last.map(|id| id.to_string()))
    }

    async fn post_to_staff(
        &self,
        parcel: &Parcel,
        notice: &Notice,
    ) -> Result<Option<String>, SendError> {
        staff_channel::post(self, parcel, notice).await
    }

    async fn post_news(&self, news: &News) -> Result<(), SendError> {
        staff_channel::post_news(self, news).await
    }

    async fn withdraw(
        &self,
        ticket: &Ticket,
        seq: Seq,
        post: Option<&str>,
    ) -> Result<(), SendError> {
        staff_channel::withdraw(self, ticket, seq, post).await
    }

    fn is_behind_in(&self, _: &Ticket) -> bool {
        self.behind.load(Ordering::SeqCst)
    }

    async fn show_typing(&self, ticket: &Ticket) {
        if let Some(Ok(thread)) = ticket.thread.as_ref().map(|thread| thread.id.parse()) {
            self.http.broadcast_typing(thread).await.ok();
        }
    }
}

impl Discord {
    /// A public thread has the id of the message that it starts from.
    async fn open_thread(&self, parcel: &Parcel, place: &Thread) -> Result<(), SendError> {
        let channel: ChannelId = place.channel.parse().context("a channel's id")?;
        let start: MessageId = place.id.parse().context("a thread's id")?;
        if parcel.maybe_sent && self.http.get_channel(start.get().into()).await.is_ok() {
            return Ok(());
        }
        let thread = CreateThread::new(thread_name(&parcel.ticket))
            .auto_archive_duration(AutoArchiveDuration::ThreeDays);
        match channel.create_thread_from_message(&self.http, start, thread).await {
            Err(error) if has_code(&error, code::THREAD_EXISTS) => Ok(()),
            Err(error) if has_code(&error, code::UNKNOWN_MESSAGE) => Err(SendError::ThreadGone),
            created => Ok(created.map(drop)?),
        }
    }

    /// Best effort, since it is only tags and archiving.
    async fn show_state(&self, ticket: &Ticket, place: &Thread, closes: bool) {
        let Ok(thread) = place.id.parse::<ChannelId>() else { return };
        if let Some(forum) = self.forum_of(place)
            && let Err(error) = self.retag(forum, thread, ticket).await
        {
            tracing::warn!(ticket = %ticket.id, "could not tag the post: {error}");
        }
        if closes
            && let Err(error) =
                thread.edit_thread(&self.http, EditThread::new().archived(true)).await
        {
            tracing::warn!(ticket = %ticket.id, "could not archive the thread: {error}");
        }
    }

    /// What Baton has posted since the last recorded post. Any part of this message is among it.
    async fn already_posted(
        &self,
        parcel: &Parcel,
        thread: ChannelId,
    ) -> Result<Vec<Message>, SendError> {
        if !parcel.maybe_sent {
            return Ok(vec![]);
        }
        let mut after = last_recorded_post(parcel, thread)?.unwrap_or(MessageId::new(thread.get()));
        let mut posted = vec![];
        loop {
            let page = self.page_after(thread, after).await?;
            let Some(last) = page.last() else { return Ok(posted) };
            after = last.id;
            posted.extend(page.into_iter().filter(|message| self.posted(message)));
        }
    }

    /// Not before the ticket has recorded its thread, or what they write there would be dropped.
    async fn let_in(&self, ticket: &Ticket, thread: ChannelId) -> Result<(), SendError> {
        let customer = ticket.customer.user_on(Platform::Discord).unwrap_or_default();
        thread.add_thread_member(&self.http, customer.parse().context("a user's id")?).await?;
        if let Some(agent) = ticket.assignee() {
            self.invite(agent, thread).await;
        }
        Ok(())
    }

    /// Best effort: staff can still reply from the desk.
    async fn invite(&self, agent: &Agent, thread: ChannelId) {
        if let Some(Ok(user)) = user_on(Platform::Discord, agent).map(str::parse)
            && let Err(error) = thread.add_thread_member(&self.http, user).await
        {
            tracing::warn!(%thread, "could not add the claimer to the thread: {error}");
        }
    }

    pub(super) fn posted(&self, message: &Message) -> bool {
        message.author.id == self.bot && message.kind == MessageType::Regular
    }

    /// The next messages after `after`, oldest first.
    pub(super) async fn page_after(
        &self,
        channel: ChannelId,
        after: MessageId,
    ) -> serenity::Result<Vec<Message>> {
        let mut page =
            channel.messages(&self.http, GetMessages::new().after(after).limit(PAGE)).await?;
        page.sort_by_key(|message| message.id);
        Ok(page)
    }
}

/// Ids grow with time, so a smaller one is from a thread that the ticket has left.
fn last_recorded_post(parcel: &Parcel, thread: ChannelId) -> anyhow::Result<Option<MessageId>> {
    let previous = parcel.previous.as_deref().map(str::parse::<MessageId>).transpose();
    Ok(previous.context("a message's id")?.filter(|id| id.get() > thread.get()))
}

/// Not the customer's words, which would outlast their deletion.
fn thread_name(ticket: &Ticket) -> String {
    format!("{} {}", Wording::of(ticket).say("thread-name"), ticket.id.short())
}

pub fn once(key: &str) -> CreateMessage {
    let mut nonce = passes::hash(key);
    nonce.truncate(NONCE_LIMIT);
    CreateMessage::new()
        .allowed_mentions(no_pings())
        .nonce(Nonce::String(nonce))
        .enforce_nonce(true)
}

impl From<serenity::Error> for SendError {
    fn from(error: serenity::Error) -> Self {
        match (refusal(&error), &error) {
            (Some((_, code::UNKNOWN_CHANNEL)), _) => Self::ThreadGone,
            (Some((_, code::TOO_MANY_THREADS)), _) => Self::Later(error.into()),
            (Some((403, _)), _) => Self::Denied(format!("Discord answered: {error}")),
            (Some((400 | 404 | 413, _)), _) | (_, serenity::Error::Model(_)) => {
                Self::Refused(error.to_string())
            }
            _ => Self::Later(error.into()),
        }
    }
}
