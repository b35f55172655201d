//! The `/baton` slash command. Slack does not offer it inside threads.

use serde_json::{Value, json};
use strum::VariantArray;

use super::{Slack, mrkdwn};
use crate::{
    channel::{
        commands::{self, Command, Person, Verb},
        markup::Markup,
    },
    pattern,
    runtime::Runtime,
    wording::clip,
};

const ANSWER_LIMIT: usize = 4000;

pattern!(MENTION = "<@([A-Z0-9]+)");

impl Slack {
    /// The answer, which goes back with the acknowledgement.
    pub(super) async fn on_command(&self, runtime: &Runtime, payload: &Value) -> Value {
        let field = |name: &str| payload[name].as_str().unwrap_or_default();
        let (verb, rest) =
            field("text").trim().split_once(' ').unwrap_or((field("text").trim(), ""));
        let answer = match verb.parse() {
            Ok(verb) => {
                let whom = match MENTION.captures(rest) {
                    Some(found) => Some(self.person(&found[1]).await),
                    None => None,
                };
                let (text, by) = (mrkdwn::to_plain(rest), self.person(field("user_id")).await);
                let key = format!("slack:{}", field("trigger_id"));
                commands::run(
                    runtime,
                    Command {
                        verb,
                        text: &text,
                        by,
                        whom,
                        channel: field("channel_id"),
                        ticket: None,
                        key,
                    },
                )
                .await
            }
            Err(_) => Verb::VARIANTS
                .iter()
                .map(|verb| format!("{verb}: {}\n", commands::describe(*verb)))
                .collect(),
        };
        json!({"response_type": "ephemeral", "text": clip(&Self::escape(&answer), ANSWER_LIMIT)})
    }

    async fn person(&self, user: &str) -> Person {
        Person { customer: self.customer(user), agent: self.agent(user).await }
    }
}
