//! The `/baton` slash command. Slack does not offer it inside threads.

use serde_json::{Value, json};
use strum::VariantArray;

use super::{Slack, blocks, mrkdwn, respond::Origin};
use crate::{
    channel::{
        commands::{self, Command, Verb},
        markup::Markup,
        panel,
        response::Response,
    },
    pattern,
    runtime::Runtime,
    wording::{ENGLISH, clip},
};

/// <https://docs.slack.dev/reference/methods/chat.postMessage#truncating>
const ANSWER_LIMIT: usize = 40_000;

pattern!(MENTION = "<@([A-Z0-9]+)");

impl Slack {
    /// The answer, which goes back with the acknowledgement.
    pub(super) async fn on_command(&self, runtime: &Runtime, payload: &Value) -> Value {
        let field = |name: &str| payload[name].as_str().unwrap_or_default();
        let (verb, rest) =
            field("text").trim().split_once(' ').unwrap_or((field("text").trim(), ""));
        let origin = Origin::of_command(payload);
        let channel = origin.channel.as_str();
        let response = match verb.parse() {
            Ok(verb) => {
                let whom = match MENTION.captures(rest) {
                    Some(found) => Some(self.person(&found[1], None, channel).await),
                    None => None,
                };
                let (text, by) =
                    (mrkdwn::to_plain(rest), self.person(&origin.user, None, channel).await);
                let key = format!("slack:{}", field("trigger_id"));
                let command = Command { verb, text: &text, by, whom, channel, ticket: None, key };
                commands::run(runtime, command, Box::pin(self.post_panel(channel))).await
            }
            Err(_) => Verb::VARIANTS
                .iter()
                .filter(|verb| !verb.needs_a_thread())
                .map(|verb| format!("{verb}: {}\n", commands::describe(*verb)))
                .collect::<String>()
                .into(),
        };
        // Unlike a whisper, this also works in a channel that the app is not in.
        if let Response::Whisper(text, _) = &response {
            return json!({"response_type": "ephemeral", "text": clip(&Self::escape(text), ANSWER_LIMIT)});
        }
        self.respond_soon(runtime, response, origin, Value::Null);
        Value::Null
    }

    async fn post_panel(&self, channel: &str) -> Result<(), String> {
        let (text, rows) =
            panel::message(self.panel_channel(channel).ok_or_else(|| ENGLISH.say("panel-where"))?);
        let text = clip(&Self::escape(&text), Self::MESSAGE_LIMIT);
        let post =
            json!({"channel": channel, "text": text, "blocks": blocks::message(&text, &rows)});
        self.send(post, panel::PANEL).await.map(drop).map_err(|error| error.to_string())
    }
}
