//! Sends to Slack, once. Slack has no idempotency key, so each post carries its name as metadata,
//! and a second attempt first looks for it.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Slack, blocks, catch_up::Place, thread_id, thread_ts};
use crate::{
    channel::{
        markup::Markup,
        message,
        staff_post::{self, Links, StaffPost},
    },
    handoff::Card,
    runtime::{Courier, Parcel, SendError},
    ticket::{Approval, Event, Logged, Platform, Thread, Ticket},
    wording::ENGLISH,
};

/// Allows for Slack's clock and ours to differ.
const CLOCK_SKEW_SECONDS: i64 = 300;

#[async_trait]
impl Courier for Slack {
    /// A thread in the customer's direct messages with the app.
    async fn open_private(&self, parcel: &Parcel, _: &str) -> Result<Thread, SendError> {
        let (ticket, key) = (&parcel.ticket, format!("{}/private", parcel.ticket.id));
        let user = ticket.customer.user_on(Platform::Slack).unwrap_or_default();
        let opened = self.api.call("conversations.open", &[("users", user)]).await?;
        let channel = opened["channel"]["id"].as_str().unwrap_or_default();
        let ts = match self.find_in(channel, parcel, &key).await? {
            Some(sent) => Some(sent),
            None => {
                self.send(json!({"channel": channel, "text": Self::bold(&ticket.subject)}), &key)
                    .await?
            }
        };
        Ok(Thread {
            channel: channel.to_owned(),
            id: thread_id(channel, &ts.unwrap_or_default()),
            public: false,
        })
    }

    async fn post(&self, parcel: &Parcel, logged: &Logged) -> Result<Option<String>, SendError> {
        // A thread needs no opening: it begins with the first reply.
        let (Some(thread), false) =
            (&parcel.ticket.thread, matches!(logged.event, Event::CustomerWrote { .. }))
        else {
            return Ok(None);
        };
        let parent = thread_ts(thread);
        let earlier = match parcel.maybe_sent {
            true => {
                self.api
                    .messages(
                        &thread.channel,
                        Some(parent),
                        parcel.previous.as_deref().unwrap_or(parent),
                    )
                    .await?
            }
            false => vec![],
        };
        let mut last = None;
        for post in message::posts::<Self>(&parcel.ticket, logged) {
            let blocks: Vec<_> = [blocks::section(&post.text)]
                .into_iter()
                .chain(blocks::controls(&post.rows))
                .collect();
            let body = json!({"channel": thread.channel, "thread_ts": parent, "text": post.text, "blocks": blocks});
            last = match find(&earlier, &post.key) {
                Some(sent) => Some(sent),
                None => self.send(body, &post.key).await.map_err(|error| match error {
                    SendError::Wait(_) if last.is_some() => {
                        SendError::Later(anyhow::anyhow!("rate-limited midway"))
                    }
                    other => other,
                })?,
            };
        }
        Ok(last)
    }

    async fn post_card(&self, parcel: &Parcel, card: &Card) -> Result<Option<String>, SendError> {
        let post =
            staff_post::card::<Self>(&parcel.ticket, card, &self.links(&parcel.ticket).await);
        let existing = match &parcel.previous {
            Some(ts) => Some(ts.clone()),
            None => self.find_in(&self.config.queue_channel, parcel, &post.key).await?,
        };
        let mut body = self.in_queue(&post);
        if let Some(ts) = existing {
            body["ts"] = ts.as_str().into();
            match self.api.write("chat.update", &body).await {
                // Someone deleted the card. Post it again only while it is needed.
                Err(error) if error.code() == "message_not_found" && post.rows.is_empty() => {
                    return Ok(None);
                }
                Err(error) if error.code() == "message_not_found" => body = self.in_queue(&post),
                updated => return Ok(updated.map(|_| Some(ts))?),
            }
        }
        self.send(body, &post.key).await
    }

    async fn post_approval(
        &self,
        parcel: &Parcel,
        approval: &Approval,
    ) -> Result<Option<String>, SendError> {
        let post = staff_post::approval::<Self>(
            &parcel.ticket,
            approval,
            &self.links(&parcel.ticket).await,
        );
        match self.find_in(&self.config.queue_channel, parcel, &post.key).await? {
            Some(sent) => Ok(Some(sent)),
            None => self.send(self.in_queue(&post), &post.key).await,
        }
    }

    async fn withdraw(&self, ts: &str) -> Result<(), SendError> {
        match self
            .api
            .call("chat.delete", &[("channel", &self.config.queue_channel), ("ts", ts)])
            .await
        {
            Err(error) if error.code() != "message_not_found" => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn is_behind_in(&self, ticket: &Ticket) -> bool {
        ticket.thread.as_ref().is_some_and(|thread| self.behind.holds(&Place::of_thread(thread)))
    }

    /// Slack gives apps no way to.
    async fn show_typing(&self, _: &Ticket) {}
}

impl Slack {
    async fn send(&self, mut body: Value, key: &str) -> Result<Option<String>, SendError> {
        body["metadata"] = json!({"event_type": "baton_post", "event_payload": {"key": key}});
        body["unfurl_links"] = false.into();
        body["unfurl_media"] = false.into();
        Ok(self.api.write("chat.postMessage", &body).await?["ts"].as_str().map(str::to_owned))
    }

    fn in_queue(&self, post: &StaffPost) -> Value {
        let text = format!("{}: {}", Self::escape(&post.title), post.status);
        json!({"channel": self.config.queue_channel, "text": text, "blocks": blocks::staff_post(post)})
    }

    async fn find_in(
        &self,
        channel: &str,
        parcel: &Parcel,
        key: &str,
    ) -> Result<Option<String>, SendError> {
        if !parcel.maybe_sent {
            return Ok(None);
        }
        let since = (parcel.ticket.opened_at.as_second() - CLOCK_SKEW_SECONDS).to_string();
        Ok(find(&self.api.messages(channel, None, &since).await?, key))
    }

    /// Staff cannot open a direct message, and reply from the desk.
    async fn links(&self, ticket: &Ticket) -> Links {
        let mut links = Links { desk: format!("{}{}", self.desk_url, ticket.id), thread: None };
        if let Some(thread) = ticket
            .thread
            .as_ref()
            .filter(|thread| thread.public && ticket.customer.platform == Platform::Slack)
            && let Ok(found) = self
                .api
                .call(
                    "chat.getPermalink",
                    &[("channel", &thread.channel), ("message_ts", thread_ts(thread))],
                )
                .await
        {
            links.thread =
                Some(Self::link(&ENGLISH.say("card-thread"), found["permalink"].as_str()));
        }
        links
    }
}

fn find(messages: &[Value], key: &str) -> Option<String> {
    let sent =
        messages.iter().find(|message| message["metadata"]["event_payload"]["key"] == key)?;
    sent["ts"].as_str().map(str::to_owned)
}
