//! Shows the answer to a click or a command.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Slack, api::ApiError, blocks, clicks::text};
use crate::{
    channel::{
        controls::Row,
        markup::{self, Markup},
        response::Response,
    },
    runtime::Runtime,
    wording::ENGLISH,
};

/// The message that was clicked. A form carries it along, since a submission does not name it.
#[derive(Default, Serialize, Deserialize)]
pub struct Origin {
    pub channel: String,
    pub user: String,
    ts: String,
    thread_ts: Option<String>,
}

impl Origin {
    pub fn of_command(payload: &Value) -> Self {
        Self {
            channel: text(&payload["channel_id"]).into(),
            user: text(&payload["user_id"]).into(),
            ..Self::default()
        }
    }

    pub fn of_click(payload: &Value) -> Self {
        // An ephemeral message is not sent back, and only its container says where it is.
        let thread =
            payload["message"]["thread_ts"].as_str().or(payload["container"]["thread_ts"].as_str());
        Self {
            channel: text(&payload["channel"]["id"]).into(),
            user: text(&payload["user"]["id"]).into(),
            ts: text(&payload["message"]["ts"]).into(),
            thread_ts: thread.map(str::to_owned),
        }
    }
}

impl Slack {
    /// So that the acknowledgement does not wait for it.
    pub(super) fn respond_soon(
        &self,
        runtime: &Runtime,
        response: Response,
        origin: Origin,
        payload: Value,
    ) {
        let slack = self.clone();
        runtime.spawn(async move {
            if let Err(error) = slack.respond(response, &origin, &payload).await {
                tracing::warn!("could not answer a click: {error}");
            }
        });
    }

    async fn respond(
        &self,
        response: Response,
        origin: &Origin,
        payload: &Value,
    ) -> Result<(), ApiError> {
        let Origin { channel, user, ts, thread_ts } = origin;
        let thread = thread_ts.as_deref().filter(|parent| parent != ts);
        let (method, body) = match response {
            Response::Nothing => return Ok(()),
            Response::Whisper(text, rows) => {
                return self.whisper(channel, thread, user, &text, &rows).await;
            }
            Response::File(file) => {
                self.api
                    .upload(&self.api.direct_channel(user).await?, &file.file_name, file.html)
                    .await?;
                return self.whisper(channel, thread, user, &ENGLISH.say("done"), &[]).await;
            }
            Response::Form(form) => (
                "views.open",
                json!({
                    "trigger_id": payload["trigger_id"],
                    "view": blocks::modal(&form, &json!(origin).to_string()),
                }),
            ),
            Response::Update { status, rows } => {
                let Some(message) = self.clicked_message(origin, payload).await? else {
                    return Ok(());
                };
                let blocks = blocks::updated(&message, status.as_deref(), &rows);
                (
                    "chat.update",
                    json!({"channel": channel, "ts": ts, "text": message["text"], "blocks": blocks}),
                )
            }
        };
        self.api.write(method, &body).await.map(drop)
    }

    /// Plain text that only `user` sees.
    pub(super) async fn whisper(
        &self,
        channel: &str,
        thread: Option<&str>,
        user: &str,
        text: &str,
        rows: &[Row],
    ) -> Result<(), ApiError> {
        let parts = markup::split(&Self::escape(text), Self::MESSAGE_LIMIT);
        for (number, part) in (1..).zip(&parts) {
            let blocks = blocks::message(part, if number == parts.len() { rows } else { &[] });
            let mut body =
                json!({"channel": channel, "user": user, "text": part, "blocks": blocks});
            if let Some(thread) = thread {
                body["thread_ts"] = thread.into();
            }
            self.api.write("chat.postEphemeral", &body).await?;
        }
        Ok(())
    }

    async fn clicked_message(
        &self,
        origin: &Origin,
        payload: &Value,
    ) -> Result<Option<Value>, ApiError> {
        let Some(parent) = origin.thread_ts.as_deref().filter(|_| payload["message"].is_null())
        else {
            return Ok(payload.get("message").cloned());
        };
        let thread = self.api.messages(&origin.channel, Some(parent), parent).await?;
        Ok(thread.into_iter().find(|message| message["ts"] == origin.ts.as_str()))
    }
}
