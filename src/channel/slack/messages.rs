//! Turns what people write on Slack into ticket inputs.

use jiff::Timestamp;
use secrecy::ExposeSecret;
use serde_json::Value;

use super::{Slack, catch_up::Place, is_direct, mrkdwn, thread_id};
use crate::{
    channel::{
        Person,
        inbound::{self, Written},
        markup::mention,
    },
    config::{SupportChannel, Trigger},
    runtime::{Error, Runtime},
    ticket::{Customer, Platform, Thread},
};

const USUAL_EMOJI: &str = "ticket";

struct Post<'a> {
    slack: &'a Slack,
    channel: &'a str,
    user: &'a str,
    ts: &'a str,
    /// The author's own workspace, in a shared channel.
    team: Option<String>,
    message: &'a Value,
}

impl Slack {
    /// An error means that it was not stored, and must not be acknowledged.
    pub(super) async fn on_event(&self, runtime: &Runtime, event: &Value) -> anyhow::Result<()> {
        if event["type"] == "reaction_added" {
            return self.on_reaction(runtime, event).await;
        }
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
                    runtime.correct(&key, &self.as_typed(text)).await
                }
                _ => Ok(()),
            });
        }
        self.catch_up_before(runtime, &Place::of(channel, event)).await?;
        self.on_message(runtime, channel, event).await
    }

    async fn on_reaction(&self, runtime: &Runtime, event: &Value) -> anyhow::Result<()> {
        let (Some(channel), Some(ts)) =
            (event["item"]["channel"].as_str(), event["item"]["ts"].as_str())
        else {
            return Ok(());
        };
        let counts = |support: &SupportChannel| {
            support.trigger == Trigger::Reaction
                && is_emoji(&event["reaction"], support.emoji.as_deref())
        };
        if !self.support_channel(channel).is_some_and(counts) {
            return Ok(());
        }
        let just_that =
            [("channel", channel), ("oldest", ts), ("latest", ts), ("inclusive", "true")];
        let found = self.api.call("conversations.history", &just_that).await?;
        stored(self.store_message(runtime, channel, &found["messages"][0]).await.map(drop))
    }

    pub(super) async fn on_message(
        &self,
        runtime: &Runtime,
        channel: &str,
        message: &Value,
    ) -> anyhow::Result<()> {
        match (self.store_message(runtime, channel, message).await, message["ts"].as_str()) {
            (Ok(true), Some(ts)) => {
                runtime
                    .store
                    .set_bookmark(Platform::Slack, &Place::of(channel, message).name(), ts)
                    .await
            }
            (other, _) => stored(other.map(drop)),
        }
    }

    /// Returns whether it is in a place that Baton follows.
    async fn store_message(
        &self,
        runtime: &Runtime,
        channel: &str,
        message: &Value,
    ) -> Result<bool, Error> {
        let by_a_person = message["bot_id"].is_null()
            && matches!(
                message["subtype"].as_str(),
                None | Some("file_share" | "thread_broadcast")
            );
        let (true, Some(user), Some(ts)) =
            (by_a_person, message["user"].as_str(), message["ts"].as_str())
        else {
            return Ok(false);
        };
        let is_shared =
            self.support_channel(channel).is_some_and(|channel| channel.account().id.is_some());
        let team = match message["user_team"].as_str().or(message["team"].as_str()) {
            _ if !is_shared => None,
            Some(team) => Some(team.to_owned()),
            // A post with a file does not name it.
            None => self
                .profile(user)
                .await
                .and_then(|profile| profile["team_id"].as_str().map(str::to_owned)),
        };
        let post = Post { slack: self, channel, user, ts, team, message };
        if let Some(parent) = Place::of(channel, message).thread {
            return inbound::in_thread(runtime, &post, &thread_id(channel, &parent)).await;
        }
        let direct = is_direct(channel).then(|| SupportChannel::plain(channel.to_owned()));
        let Some(support) = self.support_channel(channel).or(direct.as_ref()) else {
            return Ok(false);
        };
        let thread = Thread {
            channel: channel.to_owned(),
            id: thread_id(channel, ts),
            public: direct.is_none(),
        };
        inbound::in_channel(
            runtime,
            &post,
            support,
            thread,
            message["reply_count"].as_u64() > Some(0),
        )
        .await
        .map(|()| true)
    }

    fn as_typed(&self, text: &str) -> String {
        mrkdwn::to_plain(&inbound::without_mentions(text, [mention(&self.bot)]))
    }
}

fn is_emoji(name: &Value, wanted: Option<&str>) -> bool {
    // A skin tone follows the name.
    name.as_str().and_then(|name| name.split("::").next())
        == Some(wanted.unwrap_or(USUAL_EMOJI).trim_matches(':'))
}

/// Not the event's id: one message can come as several events.
fn key(channel: &str, ts: &str) -> String {
    inbound::post_key(Platform::Slack, thread_id(channel, ts))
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
            .map(|text| self.slack.as_typed(text))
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
        Ok(self.slack.whisper(self.channel, thread.as_deref(), self.user, notice, &[]).await?)
    }

    async fn author(&self) -> anyhow::Result<Person> {
        Ok(self.slack.person(self.user, self.team.as_deref(), self.channel).await)
    }

    fn at(&self) -> Timestamp {
        let seconds = self.ts.split('.').next().and_then(|seconds| seconds.parse().ok());
        seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()).unwrap_or(Timestamp::MAX)
    }

    fn in_shadow(&self) -> bool {
        self.slack.config.shadow
    }

    fn mentions_the_bot(&self) -> bool {
        self.message["text"].as_str().is_some_and(|text| text.contains(&mention(&self.slack.bot)))
    }

    fn is_chatter(&self) -> bool {
        self.team.as_deref() == Some(&self.slack.home)
    }

    async fn is_flagged(&self, emoji: Option<&str>) -> anyhow::Result<bool> {
        let reactions = self.message["reactions"].as_array().into_iter().flatten();
        let users = reactions
            .filter(|reaction| is_emoji(&reaction["name"], emoji))
            .filter_map(|reaction| reaction["users"].as_array());
        Ok(users
            .flatten()
            .filter_map(Value::as_str)
            .any(|user| user == self.user || self.slack.is_staff(user)))
    }
}
