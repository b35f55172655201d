//! Sends to Slack, once. Slack has no idempotency key, so each post carries its name as metadata,
//! and a second attempt first looks for it.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Slack, blocks, catch_up::Place, thread_id, thread_ts};
use crate::{
    channel::{markup::Markup, message, staff_channel},
    runtime::{Courier, News, Notice, Parcel, SendError},
    store::Store,
    ticket::{Event, Logged, Platform, Seq, Thread, Ticket},
};

/// Allows for Slack's clock and ours to differ.
const CLOCK_SKEW_SECONDS: i64 = 300;

#[async_trait]
impl Courier for Slack {
    /// A thread in the customer's direct messages with the app.
    async fn open_private(&self, _: &Store, parcel: &Parcel, _: &str) -> Result<Thread, SendError> {
        let (ticket, key) = (&parcel.ticket, format!("{}/private", parcel.ticket.id));
        let user = ticket.customer.user_on(Platform::Slack).unwrap_or_default();
        let channel = &self.api.direct_channel(user).await?;
        let earlier = if parcel.maybe_sent {
            self.find_in(channel, ticket.opened_at, &key).await?
        } else {
            None
        };
        let ts = match earlier {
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
        if let Some(private) = parcel.ticket.thread.as_ref().filter(|thread| !thread.public)
            && parcel.maybe_sent
        {
            // The customer may have replied before the ticket had recorded this thread.
            self.behind.add(Place::of_thread(private));
        }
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
            let blocks = blocks::message(&post.text, &post.rows);
            let body = json!({
                "channel": thread.channel,
                "thread_ts": parent,
                "text": post.text,
                "blocks": blocks,
            });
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

    fn is_behind_in(&self, ticket: &Ticket) -> bool {
        ticket.thread.as_ref().is_some_and(|thread| self.behind.holds(&Place::of_thread(thread)))
    }

    /// Slack gives apps no way to.
    async fn show_typing(&self, _: &Ticket) {}
}

impl Slack {
    pub(super) async fn send(
        &self,
        mut body: Value,
        key: &str,
    ) -> Result<Option<String>, SendError> {
        body["metadata"] = json!({"event_type": "baton_post", "event_payload": {"key": key}});
        body["unfurl_links"] = false.into();
        body["unfurl_media"] = false.into();
        Ok(self.api.write("chat.postMessage", &body).await?["ts"].as_str().map(str::to_owned))
    }

    pub(super) async fn find_in(
        &self,
        channel: &str,
        since: jiff::Timestamp,
        key: &str,
    ) -> Result<Option<String>, SendError> {
        let since = (since.as_second() - CLOCK_SKEW_SECONDS).to_string();
        Ok(find(&self.api.messages(channel, None, &since).await?, key))
    }
}

fn find(messages: &[Value], key: &str) -> Option<String> {
    let sent =
        messages.iter().find(|message| message["metadata"]["event_payload"]["key"] == key)?;
    sent["ts"].as_str().map(str::to_owned)
}
