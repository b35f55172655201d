//! Forums, where each post is a ticket and its tags follow the state.

use serenity::all::{ChannelId, EditThread, ForumTagId, GuildChannel};

use super::{Discord, Support};
use crate::ticket::{Status, Thread, Ticket};

/// <https://discord.com/developers/docs/resources/channel#modify-channel>
const TAGS_ON_A_POST: usize = 5;

impl Discord {
    pub(super) fn tag_names(&self) -> [&String; 4] {
        let tags = &self.config.tags;
        [&tags.bot, &tags.queued, &tags.claimed, &tags.resolved]
    }

    pub(super) fn forum_of(&self, thread: &Thread) -> Option<&Support> {
        self.support.get(&thread.channel.parse().ok()?).filter(|support| support.is_forum())
    }

    /// The post's own tags stay. A tag that the forum does not have is left out.
    pub(super) async fn retag(
        &self,
        forum: &Support,
        post: ChannelId,
        ticket: &Ticket,
    ) -> serenity::Result<()> {
        let tags = &self.config.tags;
        let name = match ticket.status {
            Status::Bot(_) => &tags.bot,
            Status::Queued => &tags.queued,
            Status::Claimed { .. } => &tags.claimed,
            Status::Resolved { .. } => &tags.resolved,
        };
        let Some(wanted) = tag(&forum.channel, name) else { return Ok(()) };
        let Some(thread) = self.http.get_channel(post).await?.guild() else { return Ok(()) };
        let ours: Vec<_> =
            self.tag_names().iter().filter_map(|name| tag(&forum.channel, name)).collect();
        let mut applied = thread.applied_tags.clone();
        applied.retain(|tag| !ours.contains(tag));
        applied.extend((applied.len() < TAGS_ON_A_POST).then_some(wanted));
        if applied != thread.applied_tags {
            post.edit_thread(&self.http, EditThread::new().archived(false).applied_tags(applied))
                .await?;
        }
        Ok(())
    }

    /// Where a ticket from this channel can go on in private. A forum has no private threads.
    pub(super) fn home_of_private_threads<'a>(
        &'a self,
        support: &'a Support,
    ) -> Option<&'a GuildChannel> {
        let beside = self
            .support
            .values()
            .filter(|other| other.channel.guild_id == support.channel.guild_id);
        let text = beside.filter(|other| !other.is_forum()).map(|other| &other.channel);
        text.min_by_key(|channel| (channel.id != support.channel.id, channel.id))
    }
}

pub fn tag(forum: &GuildChannel, name: &str) -> Option<ForumTagId> {
    forum
        .available_tags
        .iter()
        .find(|tag| tag.name.to_lowercase() == name.to_lowercase())
        .map(|tag| tag.id)
}
