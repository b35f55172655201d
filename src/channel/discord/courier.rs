//! Sends to Discord, once.
//!
//! A nonce stops a quick repeat. Discord forgets nonces after a few minutes, so a later attempt
//! first reads the channel to see what got through.

use anyhow::Context;
use async_trait::async_trait;
use serenity::all::{
    AutoArchiveDuration, ChannelId, CreateMessage, CreateThread, EditMessage, GetMessages, Message,
    MessageFlags, MessageId, MessageType, Nonce,
};
use sha2::{Digest, Sha256};

use super::{Discord, card::CardMessage, code, has_code, no_pings, refusal, render, text, user_of};
use crate::{
    handoff::Card,
    runtime::{Courier, Parcel, SendError},
    ticket::{Approval, Event, Logged, Thread, Ticket},
    wording::{ENGLISH, clip},
};

const THREAD_NAME_LIMIT: usize = 100;
const NONCE_LIMIT: usize = 25;
const PAGE: u8 = 100;

#[async_trait]
impl Courier for Discord {
    async fn post(&self, parcel: &Parcel, logged: &Logged) -> Result<Option<String>, SendError> {
        let ticket = &parcel.ticket;
        let Some(place) = &ticket.thread else { return Ok(None) };
        let thread: ChannelId = place.id.parse().context("a thread's id")?;
        match &logged.event {
            Event::CustomerWrote { .. } => {
                return self.open_thread(parcel, place).await.map(|()| None);
            }
            Event::Claimed { agent } => {
                if let Some(user) = user_of(agent)
                    && let Err(error) = thread.add_thread_member(&self.http, user).await
                {
                    tracing::warn!(ticket = %ticket.id, "could not add the claimer to the thread: {error}");
                }
            }
            _ => {}
        }
        let Some(message) = ENGLISH.message(logged) else { return Ok(None) };
        let parts = text::split(&render::content(&message, &ENGLISH));
        let mut sent = self.already_posted(parcel, thread).await?.into_iter();
        let mut last = None;
        for (position, part) in parts.iter().enumerate() {
            let mut create = once(ticket, &format!("{}/{position}", logged.seq)).content(part);
            if position + 1 == parts.len() {
                create = create.components(render::buttons(ticket.id, &message, &ENGLISH));
            }
            last = Some(match sent.next() {
                Some(earlier) => earlier,
                None => {
                    thread
                        .send_message(&self.http, create.flags(MessageFlags::SUPPRESS_EMBEDS))
                        .await?
                        .id
                }
            });
        }
        Ok(last.map(|id| id.to_string()))
    }

    async fn post_card(&self, parcel: &Parcel, card: &Card) -> Result<Option<String>, SendError> {
        let ticket = &parcel.ticket;
        let card = self.card_message(ticket, card);
        let existing = match &parcel.previous {
            Some(id) => Some(id.parse().context("a card's id")?),
            None if parcel.maybe_sent => self.find_card(&ticket.id.to_string()).await?,
            None => None,
        };
        if let Some(id) = existing {
            let edit = EditMessage::new()
                .allowed_mentions(no_pings())
                .content(&card.content)
                .embed(card.embed.clone())
                .components(card.buttons.clone());
            match self.queue.edit_message(&self.http, id, edit).await {
                // Someone deleted the card. Post it again only while it is needed.
                Err(error) if has_code(&error, code::UNKNOWN_MESSAGE) => {}
                edited => return Ok(Some(edited?.id.to_string())),
            }
            if card.buttons.is_empty() {
                return Ok(None);
            }
        }
        self.post_to_staff(once(ticket, &format!("card/{existing:?}")), card).await
    }

    async fn post_approval(
        &self,
        parcel: &Parcel,
        approval: &Approval,
    ) -> Result<Option<String>, SendError> {
        let footer = format!("{}/{}", parcel.ticket.id, approval.seq);
        if parcel.maybe_sent
            && let Some(posted) = self.find_card(&footer).await?
        {
            return Ok(Some(posted.to_string()));
        }
        self.post_to_staff(
            once(&parcel.ticket, &footer),
            self.approval_message(&parcel.ticket, approval, &footer),
        )
        .await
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
        let name = clip(&parcel.ticket.subject, THREAD_NAME_LIMIT);
        // serenity documents two characters as the least.
        let name = if name.chars().count() < 2 { ENGLISH.say("thread-name") } else { name };
        let create = CreateThread::new(name).auto_archive_duration(AutoArchiveDuration::ThreeDays);
        match channel.create_thread_from_message(&self.http, start, create).await {
            Err(error) if has_code(&error, code::THREAD_EXISTS) => Ok(()),
            Err(error) if has_code(&error, code::UNKNOWN_MESSAGE) => Err(SendError::ThreadGone),
            created => Ok(created.map(drop)?),
        }
    }

    /// A lane is sent in order, so whatever Baton posted after the last recorded post is a part
    /// of the message that is being sent now.
    async fn already_posted(
        &self,
        parcel: &Parcel,
        thread: ChannelId,
    ) -> Result<Vec<MessageId>, SendError> {
        if !parcel.maybe_sent {
            return Ok(vec![]);
        }
        let mut after = match &parcel.previous {
            Some(id) => id.parse().context("a message's id")?,
            None => MessageId::new(thread.get()),
        };
        let mut posted = vec![];
        loop {
            let page = self.page_after(thread, after).await?;
            let Some(last) = page.last() else { return Ok(posted) };
            after = last.id;
            posted.extend(
                page.iter().filter(|message| self.posted(message)).map(|message| message.id),
            );
        }
    }

    async fn post_to_staff(
        &self,
        create: CreateMessage,
        card: CardMessage,
    ) -> Result<Option<String>, SendError> {
        let create = create.content(card.content).embed(card.embed).components(card.buttons);
        Ok(Some(self.queue.send_message(&self.http, create).await?.id.to_string()))
    }

    async fn find_card(&self, id: &str) -> Result<Option<MessageId>, SendError> {
        let recent = self.queue.messages(&self.http, GetMessages::new().limit(PAGE)).await?;
        let is_the_card = |message: &&Message| {
            let mut footers = message.embeds.iter().filter_map(|embed| embed.footer.as_ref());
            self.posted(message) && footers.any(|footer| footer.text == id)
        };
        Ok(recent.iter().find(is_the_card).map(|message| message.id))
    }

    fn posted(&self, message: &Message) -> bool {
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

fn once(ticket: &Ticket, part: &str) -> CreateMessage {
    let mut nonce = hex::encode(Sha256::digest(format!("{}/{part}", ticket.id)));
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
            (Some((400 | 404 | 413, _)), _) | (_, serenity::Error::Model(_)) => {
                Self::Refused(error.to_string())
            }
            _ => Self::Later(error.into()),
        }
    }
}
