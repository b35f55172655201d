//! Button presses and submitted forms.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Slack, api::ApiError, blocks};
use crate::{
    channel::{
        action::Action,
        clicks::{self, Click, Response},
        markup::Markup,
    },
    runtime::Runtime,
};

/// The message that was clicked. A form carries it along, since a submission does not name it.
#[derive(Default, Serialize, Deserialize)]
struct Origin {
    channel: String,
    ts: String,
    thread_ts: Option<String>,
}

impl Slack {
    /// Returns once the click is stored. What Slack should show follows by itself.
    pub(super) async fn on_interaction(&self, runtime: &Runtime, payload: Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (view, state) = (&payload["view"], &payload["view"]["state"]["values"]);
        let (id, origin, key) = match payload["type"].as_str() {
            Some("block_actions") => {
                let origin = Origin {
                    channel: text(&payload["channel"]["id"]),
                    ts: text(&payload["message"]["ts"]),
                    thread_ts: payload["message"]["thread_ts"].as_str().map(str::to_owned),
                };
                (&payload["actions"][0]["action_id"], origin, &payload["actions"][0]["action_ts"])
            }
            Some("view_submission") => (
                &view["callback_id"],
                serde_json::from_str(&text(&view["private_metadata"])).unwrap_or_default(),
                &view["id"],
            ),
            _ => return,
        };
        let Some((ticket, action)) = Action::parse(&text(id)) else { return };
        let user = text(&payload["user"]["id"]);
        let ticked =
            state["choices"]["choices"]["selected_options"].as_array().into_iter().flatten();
        let click = Click {
            ticket,
            action,
            customer: self.customer(&user),
            agent: if action.is_for_staff() { self.agent(&user).await } else { None },
            values: ticked.map(|option| text(&option["value"])).collect(),
            typed: view
                .is_object()
                .then(|| state["text"]["text"]["value"].as_str().unwrap_or_default()),
            key: format!("slack:{ticket}:{user}:{action:?}:{}", text(key)),
            user,
        };
        let (response, slack) = (clicks::handle(runtime, click).await, self.clone());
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
        let (method, body) = match response {
            Response::Nothing => return Ok(()),
            Response::Whisper(text) => {
                let thread = origin.thread_ts.as_deref().filter(|parent| *parent != origin.ts);
                return self
                    .whisper(
                        &origin.channel,
                        thread,
                        payload["user"]["id"].as_str().unwrap_or_default(),
                        &text,
                    )
                    .await;
            }
            Response::Form(form) => (
                "views.open",
                json!({"trigger_id": payload["trigger_id"], "view": blocks::modal(&form, &json!(origin).to_string())}),
            ),
            Response::Update { status, rows } => {
                let Some(message) = self.clicked_message(origin, payload).await? else {
                    return Ok(());
                };
                let blocks = blocks::updated(&message, status.as_deref(), &rows);
                (
                    "chat.update",
                    json!({"channel": origin.channel, "ts": origin.ts, "text": message["text"], "blocks": blocks}),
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
    ) -> Result<(), ApiError> {
        let mut body = json!({"channel": channel, "user": user, "text": Self::escape(text)});
        if let Some(thread) = thread {
            body["thread_ts"] = thread.into();
        }
        self.api.write("chat.postEphemeral", &body).await.map(drop)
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
