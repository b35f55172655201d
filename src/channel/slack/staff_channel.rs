use serde_json::{Value, json};

use super::{Slack, api::ApiError, blocks, thread_ts};
use crate::{
    channel::{markup::Markup, staff_channel::StaffChannel, staff_post::StaffPost},
    config::Settings,
    runtime::SendError,
    ticket::Ticket,
    wording::ENGLISH,
};

impl StaffChannel for Slack {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn everyone_in(&self, _: &str) -> String {
        format!("<!subteam^{}>", self.config.staff_group)
    }

    /// Staff cannot open a direct message, and reply from the card or the desk.
    async fn thread_link(&self, ticket: &Ticket) -> Option<String> {
        let thread = ticket.thread.as_ref().filter(|thread| thread.public)?;
        let arguments = [("channel", thread.channel.as_str()), ("message_ts", thread_ts(thread))];
        let found = self.api.call("chat.getPermalink", &arguments).await.ok()?;
        Some(Self::link(&ENGLISH.say("card-thread"), found["permalink"].as_str()))
    }

    async fn find(
        &self,
        channel: &str,
        since: jiff::Timestamp,
        key: &str,
    ) -> Result<Option<String>, SendError> {
        self.find_in(channel, since, key).await
    }

    async fn create(&self, channel: &str, post: &StaffPost, _: &str) -> Result<String, SendError> {
        Ok(self.send(body(channel, post), &post.key).await?.unwrap_or_default())
    }

    async fn edit(&self, channel: &str, ts: &str, post: &StaffPost) -> Result<bool, SendError> {
        let mut body = body(channel, post);
        body["ts"] = ts.into();
        existed(self.api.write("chat.update", &body).await)
    }

    async fn delete(&self, channel: &str, ts: &str) -> Result<(), SendError> {
        existed(self.api.call("chat.delete", &[("channel", channel), ("ts", ts)]).await).map(drop)
    }
}

fn body(channel: &str, post: &StaffPost) -> Value {
    let text = format!("{}: {}", Slack::escape(&post.title), post.status);
    json!({"channel": channel, "text": text, "blocks": blocks::staff_post(post)})
}

fn existed(result: Result<Value, ApiError>) -> Result<bool, SendError> {
    match result {
        Err(error) if error.code() == "message_not_found" => Ok(false),
        result => Ok(result.map(|_| true)?),
    }
}
