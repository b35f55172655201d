//! Posts in a staff channel once, and keeps one card for each ticket there.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::{
    markup::Markup,
    staff_post::{self, Links, StaffPost},
    user_on,
};
use crate::{
    config::Settings,
    runtime::{News, Notice, Parcel, SendError},
    ticket::{Event, Logged, Seq, Ticket},
};

type Sent<T> = Result<T, SendError>;

pub trait StaffChannel: Markup + Sync {
    fn settings(&self) -> &Settings;

    /// The mention that reaches all staff who read this channel.
    fn everyone_in(&self, channel: &str) -> String;

    /// In the platform's markup, if staff can open the ticket's thread.
    fn thread_link(&self, ticket: &Ticket) -> impl Future<Output = Option<String>> + Send;

    /// The id of the post with this key, among those that an earlier attempt could have made.
    fn find(
        &self,
        channel: &str,
        since: Timestamp,
        key: &str,
    ) -> impl Future<Output = Sent<Option<String>>> + Send;

    /// `replaces` tells this post from an earlier one with the same key.
    fn create(
        &self,
        channel: &str,
        post: &StaffPost,
        replaces: &str,
    ) -> impl Future<Output = Sent<String>> + Send;

    /// `false` if someone has deleted it.
    fn edit(
        &self,
        channel: &str,
        id: &str,
        post: &StaffPost,
    ) -> impl Future<Output = Sent<bool>> + Send;

    fn delete(&self, channel: &str, id: &str) -> impl Future<Output = Sent<()>> + Send;
}

/// Returns the post as `channel/id`.
pub async fn post<S: StaffChannel>(
    platform: &S,
    parcel: &Parcel,
    notice: &Notice,
) -> Sent<Option<String>> {
    let (ticket, settings) = (&parcel.ticket, platform.settings());
    let thread = match ticket.customer.platform == S::PLATFORM {
        true => platform.thread_link(ticket).await,
        false => None,
    };
    // An owner who works here, and cannot read the thread, has no other way to hear of a reply.
    if let Notice::Alert(Logged { event: Event::CustomerWrote { .. }, .. }) = notice
        && (thread.is_some()
            || ticket.assignee().and_then(|owner| user_on(S::PLATFORM, owner)).is_none())
    {
        return Ok(None);
    }
    let queue = ticket.handoff.as_ref().map(|handoff| handoff.queue.as_str());
    let channel = settings.staff_channel(S::PLATFORM, queue).unwrap_or_default();
    let links = Links {
        desk: settings.link(&format!("/desk/tickets/{}", ticket.id)),
        thread,
        staff: platform.everyone_in(&channel),
    };
    let post = staff_post::of::<S>(ticket, notice, &links, settings);
    let posted = |id: &str| Ok(Some(format!("{channel}/{id}")));

    if parcel.maybe_sent && matches!(notice, Notice::Card(_)) {
        // The earlier attempt may have been made while the ticket was in another queue.
        let others =
            settings.staff_channels(S::PLATFORM).into_iter().filter(|other| *other != channel);
        delete_unrecorded(platform, others.collect(), ticket, &post.key).await?;
    }
    let card = parcel.previous.as_deref().filter(|_| matches!(notice, Notice::Card(_)));
    if let Some((old_channel, id)) = card.and_then(|card| card.split_once('/')) {
        if old_channel != channel {
            platform.delete(old_channel, id).await?;
        } else if platform.edit(&channel, id, &post).await? {
            return posted(id);
        } else if ticket.bot().is_some() || ticket.is_resolved() {
            return Ok(None);
        }
    }
    if parcel.maybe_sent
        && let Some(id) = platform.find(&channel, ticket.opened_at, &post.key).await?
        && platform.edit(&channel, &id, &post).await?
    {
        return posted(&id);
    }
    posted(&platform.create(&channel, &post, card.unwrap_or_default()).await?)
}

pub async fn post_news<S: StaffChannel>(platform: &S, news: &News) -> Sent<()> {
    let channel = platform.settings().staff_channel(S::PLATFORM, None).unwrap_or_default();
    if platform
        .find(&channel, Timestamp::now() - SignedDuration::from_hours(24), &news.key)
        .await?
        .is_none()
    {
        platform
            .create(&channel, &staff_post::news::<S>(news, platform.everyone_in(&channel)), "")
            .await?;
    }
    Ok(())
}

pub async fn withdraw<S: StaffChannel>(
    platform: &S,
    ticket: &Ticket,
    seq: Seq,
    post: Option<&str>,
) -> Sent<()> {
    match post.and_then(|post| post.split_once('/')) {
        Some((channel, id)) => platform.delete(channel, id).await,
        None => {
            let channels = platform.settings().staff_channels(S::PLATFORM);
            delete_unrecorded(platform, channels, ticket, &staff_post::key(ticket, seq)).await
        }
    }
}

async fn delete_unrecorded(
    platform: &impl StaffChannel,
    channels: BTreeSet<String>,
    ticket: &Ticket,
    key: &str,
) -> Sent<()> {
    for channel in channels {
        match platform.find(&channel, ticket.opened_at, key).await {
            Ok(Some(id)) => platform.delete(&channel, &id).await?,
            Err(passing @ (SendError::Later(_) | SendError::Wait(_))) => return Err(passing),
            // A channel that Baton has lost must not hold up the others.
            Ok(None) | Err(_) => {}
        }
    }
    Ok(())
}
