//! Turns what people write on Slack into ticket inputs.

use secrecy::ExposeSecret;
use serde_json::Value;

use super::{Slack, catch_up::Place, mrkdwn, thread_id};
use crate::{
    channel::inbound::{self, Written},
    runtime::{Error, Runtime},
    ticket::{Agent, Customer, Platform, Thread},
};

struct Post<'a> {
    slack: &'a Slack,
    channel: &'a str,
    user: &'a str,
    ts: &'a str,
    message: &'a Value,
}

impl Slack {
    /// An error means that it was not stored, and must not be acknowledged.
    pub(super) async fn on_event(&self, runtime: &Runtime, event: &Value) -> anyhow::Result<()> {
        let (Some("message" | "app_mention"), Some(channel)) =
            (event["type"].as_str(), event["channel"].as_str())
        else {
            return Ok(());
        };
        if let Some(deleted) = event["deleted_ts"].as_str() {
            stored(runtime.retract(&key(channel, deleted)).await)?;
            return stored(
                inbound::thread_gone(runtime, Platform::Slack, &thread_id(channel, deleted)).await,
            );
        }
        if event["subtype"] == "message_changed" {
            let (now, before) = (&event["message"], &event["previous_message"]);
            let key =
                key(channel, before["ts"].as_str().or(now["ts"].as_str()).unwrap_or_default());
            return stored(match now["text"].as_str() {
                // What is left of a deleted message that has replies.
                _ if now["subtype"] == "tombstone" => runtime.retract(&key).await,
                Some(text) if now["text"] != before["text"] => {
                    runtime.correct(&key, &mrkdwn::to_plain(text)).await
                }
                _ => Ok(()),
            });
        }
        self.catch_up_before(runtime, &Place::of(channel, event)).await?;
        self.on_message(runtime, channel, event).await
    }

    pub(super) async fn on_message(
        &self,
        runtime: &Runtime,
        channel: &str,
        message: &Value,
    ) -> anyhow::Result<()> {
        let by_a_person = message["bot_id"].is_null()
            && matches!(
                message["subtype"].as_str(),
                None | Some("file_share" | "thread_broadcast")
            );
        let (true, Some(user), Some(ts)) =
            (by_a_person, message["user"].as_str(), message["ts"].as_str())
        else {
            return Ok(());
        };
        let (post, place) =
            (Post { slack: self, channel, user, ts, message }, Place::of(channel, message));
        let direct = message["channel_type"] == "im";
        let followed = match &place.thread {
            Some(parent) => inbound::in_thread(runtime, &post, &thread_id(channel, parent)).await,
            None if direct || self.config.support_channels().any(|support| support == channel) => {
                let thread = Thread {
                    channel: channel.to_owned(),
                    id: thread_id(channel, ts),
                    public: !direct,
                };
                inbound::opens_ticket(runtime, &post, thread).await.map(|()| !direct)
            }
            None => Ok(false),
        };
        match followed {
            Ok(true) => runtime.store.set_bookmark(Platform::Slack, &place.name(), ts).await,
            other => stored(other.map(drop)),
        }
    }
}

/// Not the event's id: one message can come as several events.
fn key(channel: &str, ts: &str) -> String {
    format!("slack:{}", thread_id(channel, ts))
}

/// What the rules turn down would be turned down again, so only a fault of ours is an error.
fn stored(result: Result<(), Error>) -> anyhow::Result<()> {
    match result {
        Err(Error::Internal(error)) => Err(error),
        _ => Ok(()),
    }
}

impl Written for Post<'_> {
    fn key(&self) -> String {
        key(self.channel, self.ts)
    }

    fn customer(&self) -> Customer {
        self.slack.customer(self.user)
    }

    fn text(&self) -> String {
        // A forwarded message comes as an attachment, and so does a link's preview.
        let attachments = self.message["attachments"].as_array().into_iter().flatten();
        let parts = [self.message]
            .into_iter()
            .chain(attachments.filter(|attachment| attachment["is_share"] == true));
        parts
            .filter_map(|part| part["text"].as_str())
            .map(mrkdwn::to_plain)
            .collect::<Vec<_>>()
            .join("\n")
            .trim()
            .to_owned()
    }

    fn files(&self) -> Vec<(String, Option<reqwest::RequestBuilder>)> {
        let (api, config) = (&self.slack.api, &self.slack.config);
        let file = |file: &Value| {
            let address = file["url_private"].as_str().unwrap_or_default();
            let url = inbound::own_file(address, &["files.slack.com"], config.api_url.as_ref());
            let request =
                url.map(|url| api.http.get(url).bearer_auth(config.bot_token.expose_secret()));
            (file["name"].as_str().unwrap_or("file").to_owned(), request)
        };
        self.message["files"].as_array().into_iter().flatten().map(file).collect()
    }

    async fn author_name(&self) -> Option<String> {
        self.slack.name_of(self.user).await
    }

    async fn tell(&self, notice: &str) -> anyhow::Result<()> {
        let thread = Place::of(self.channel, self.message).thread;
        Ok(self.slack.whisper(self.channel, thread.as_deref(), self.user, notice).await?)
    }

    async fn agent(&self) -> anyhow::Result<Option<Agent>> {
        Ok(self.slack.agent(self.user).await)
    }
}
