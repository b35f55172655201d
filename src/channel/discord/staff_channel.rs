//! Cards and notices, as embeds. Each has its key in the footer, to be found by.

use anyhow::Context;
use serenity::all::{
    ChannelId, EditMessage, GetMessages, Mention, Mentionable, Message, MessageId,
};

use super::{
    Discord, code,
    courier::{PAGE, once},
    has_code, no_pings, render,
};
use crate::{
    channel::{staff_channel::StaffChannel, staff_post::StaffPost},
    config::Settings,
    runtime::SendError,
    ticket::Ticket,
};

impl StaffChannel for Discord {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn everyone_in(&self, channel: &str) -> String {
        let mut servers = self.servers.values();
        let server =
            servers.find(|server| server.channels.iter().any(|own| own.id.to_string() == channel));
        server.map(|server| server.staff.mention().to_string()).unwrap_or_default()
    }

    async fn thread_link(&self, ticket: &Ticket) -> Option<String> {
        let thread = ticket.thread.as_ref().filter(|thread| thread.exists())?;
        let guild =
            self.support.get(&thread.channel.parse().ok()?).map(|support| support.channel.guild_id);
        // In shadow mode no thread was opened, so there is only the post to link to.
        Some(match guild.filter(|_| ticket.shadow && self.forum_of(thread).is_none()) {
            Some(guild) => {
                thread.id.parse::<MessageId>().ok()?.link(thread.channel.parse().ok()?, Some(guild))
            }
            None => format!("<#{}>", thread.id),
        })
    }

    async fn find(
        &self,
        channel: &str,
        _: jiff::Timestamp,
        key: &str,
    ) -> Result<Option<String>, SendError> {
        let recent = id_of(channel)?.messages(&self.http, GetMessages::new().limit(PAGE)).await?;
        let has_key = |message: &&Message| {
            let mut footers = message.embeds.iter().filter_map(|embed| embed.footer.as_ref());
            self.posted(message) && footers.any(|footer| footer.text == key)
        };
        Ok(recent.iter().find(has_key).map(|message| message.id.to_string()))
    }

    async fn create(
        &self,
        channel: &str,
        post: &StaffPost,
        replaces: &str,
    ) -> Result<String, SendError> {
        let create = once(&format!("{} {replaces}", post.key))
            .content(&post.status)
            .embed(render::embed(post));
        let pings = match post.pings.as_deref().map(str::parse) {
            Some(Ok(Mention::User(user))) => no_pings().users([user]),
            Some(Ok(Mention::Role(role))) => no_pings().roles([role]),
            _ => no_pings(),
        };
        let create = create.allowed_mentions(pings).components(render::components(&post.rows));
        Ok(id_of(channel)?.send_message(&self.http, create).await?.id.to_string())
    }

    async fn edit(&self, channel: &str, id: &str, post: &StaffPost) -> Result<bool, SendError> {
        let edit = EditMessage::new().allowed_mentions(no_pings()).content(&post.status);
        let edit = edit.embed(render::embed(post)).components(render::components(&post.rows));
        let id: MessageId = id.parse().context("a post's id")?;
        existed(id_of(channel)?.edit_message(&self.http, id, edit).await)
    }

    async fn delete(&self, channel: &str, id: &str) -> Result<(), SendError> {
        let id: MessageId = id.parse().context("a post's id")?;
        existed(id_of(channel)?.delete_message(&self.http, id).await).map(drop)
    }
}

fn id_of(channel: &str) -> anyhow::Result<ChannelId> {
    channel.parse().context("a staff channel's id")
}

fn existed<T>(result: serenity::Result<T>) -> Result<bool, SendError> {
    match result {
        Err(error) if has_code(&error, code::UNKNOWN_MESSAGE) => Ok(false),
        result => Ok(result.map(|_| true)?),
    }
}
