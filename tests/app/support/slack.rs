//! A Slack of the tests' own: the Web API, a Socket Mode server, and people to act in it.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, State, WebSocketUpgrade, ws::Message},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc;

pub use super::slack_api::{COLLEAGUE, STAFF, Trouble};
use super::{
    Setup,
    api::text,
    eventually, serve,
    slack_api::{BOT, Workspace},
};

pub const SUPPORT: &str = "CSUPPORT";
pub const QUEUE: &str = "CQUEUE";

#[derive(Default)]
pub struct Inner {
    pub workspace: Workspace,
    sockets: Vec<mpsc::UnboundedSender<Value>>,
    pub sockets_opened: usize,
    /// Another server, which then answers all of the Web API that it has.
    pub upstream: Option<String>,
    acknowledged: HashMap<String, Value>,
}

#[derive(Clone, Default)]
pub struct Slack(pub Arc<Mutex<Inner>>);

impl Slack {
    pub fn start() -> Self {
        let slack = Self::default();
        let file = get(async |headers: HeaderMap| {
            if headers.contains_key("authorization") { &b"%PDF-1.7\n"[..] } else { b"Sign in" }
        });
        let routes = Router::new()
            .route("/api/{method}", post(api))
            .route("/socket", get(socket))
            .route(
                "/upload",
                post(async |State(slack): State<Slack>, content: String| {
                    slack.0.lock().workspace.uploads.push(content)
                }),
            )
            .route("/file", file);
        let url = serve(routes.with_state(slack.clone()));
        slack.0.lock().workspace.url = url;
        slack
    }

    pub fn url(&self) -> String {
        self.0.lock().workspace.url.clone()
    }

    pub fn configure(&self, setup: Setup) -> Setup {
        setup
            .set("BATON_KNOWLEDGE__PATH", "sample")
            .set("BATON_SLACK__API_URL", format!("{}/api", self.url()))
            .set("BATON_SLACK__BOT_TOKEN", "xoxb-test")
            .set("BATON_SLACK__APP_TOKEN", "xapp-test")
            .set("BATON_SLACK__SUPPORT_CHANNEL", SUPPORT)
            .set("BATON_SLACK__QUEUE_CHANNEL", QUEUE)
            .set("BATON_SLACK__STAFF_GROUP", "S1")
    }

    /// Adds a message without telling anyone, as when the app is down.
    pub fn add(&self, user: &str, channel: &str, thread: Option<&str>, typed: &str) -> Value {
        let text = typed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let mut message =
            json!({"user": user, "team": team_of(user), "channel": channel, "text": text});
        message["channel_type"] = if channel.starts_with('D') { "im" } else { "channel" }.into();
        if let Some(thread) = thread {
            message["thread_ts"] = thread.into();
        }
        self.0.lock().workspace.add(message)
    }

    /// The new message's `ts`.
    pub async fn write(
        &self,
        user: &str,
        channel: &str,
        thread: Option<&str>,
        typed: &str,
    ) -> String {
        let message = self.add(user, channel, thread, typed);
        self.deliver(event(&message)).await;
        text(&message["ts"]).to_owned()
    }

    /// Like Slack, it sends the envelope again on a new socket if the old one died first.
    pub async fn deliver(&self, payload: Value) -> Value {
        let id = uuid::Uuid::new_v4().to_string();
        let kind = if payload["type"] == "event_callback" { "events_api" } else { "interactive" };
        let mut sent_on = 0;
        eventually("an acknowledgement", async || {
            if std::mem::replace(&mut sent_on, self.0.lock().sockets_opened) != sent_on {
                self.send(json!({
                    "envelope_id": id,
                    "type": kind,
                    "accepts_response_payload": payload["command"].is_string(),
                    "payload": payload,
                }));
            }
            self.0.lock().acknowledged.get(&id).cloned()
        })
        .await
    }

    pub async fn command(&self, user: &str, typed: &str) -> String {
        let given = json!({
            "command": "/baton",
            "text": typed,
            "user_id": user,
            "channel_id": SUPPORT,
            "trigger_id": uuid::Uuid::new_v4(),
        });
        text(&self.deliver(given).await["text"]).to_owned()
    }

    pub fn send(&self, frame: Value) {
        self.0
            .lock()
            .sockets
            .iter()
            .rfind(|socket| !socket.is_closed())
            .map(|socket| socket.send(frame));
    }

    /// The bot's posts in a thread, or else in the channel itself.
    pub fn posts(&self, channel: &str, thread: Option<&str>) -> Vec<Value> {
        let inner = self.0.lock();
        assert_eq!(inner.workspace.faults, [""; 0]);
        let here = |m: &&Value| {
            m["user"] == BOT && m["channel"] == channel && m["thread_ts"].as_str() == thread
        };
        inner.workspace.messages.iter().filter(here).cloned().collect()
    }

    pub async fn post_with(&self, channel: &str, thread: Option<&str>, wanted: &str) -> Value {
        eventually(wanted, async || {
            self.posts(channel, thread)
                .into_iter()
                .find(|post| post["blocks"].to_string().contains(wanted))
        })
        .await
    }

    pub async fn click(&self, user: &str, message: &Value, label: &str) {
        self.deliver(click(user, message, label)).await;
    }

    /// Picks a user's id, or else a name, in the menu with this prompt.
    pub async fn pick(&self, user: &str, message: &Value, prompt: &str, value: &str) {
        let mut payload = click(user, message, prompt);
        let action = &mut payload["actions"][0];
        match action["options"].as_array().cloned() {
            Some(options) => {
                action["selected_option"] =
                    options.into_iter().find(|option| option["value"] == value).unwrap()
            }
            None => action["selected_user"] = value.into(),
        }
        self.deliver(payload).await;
    }

    /// Submits the form that was opened last, with "Gold" in its first short field.
    pub async fn submit(&self, user: &str, ticked: &[&str], typed: Option<&str>) {
        let mut view = eventually("a form", async || self.0.lock().workspace.views.pop()).await;
        let ticked: Vec<_> = ticked.iter().map(|value| json!({"value": value})).collect();
        view["state"] = json!({"values": {"choices": {"choices": {"selected_options": ticked}}, "text": {"text": {"value": typed}}, "0": {"0": {"value": "Gold"}}}});
        view["id"] = uuid::Uuid::new_v4().to_string().into();
        self.deliver(json!({"type": "view_submission", "user": {"id": user}, "view": view})).await;
    }

    pub async fn whispered(&self) -> Value {
        eventually("a whisper", async || self.0.lock().workspace.whispers.pop()).await
    }

    pub async fn whisper(&self) -> String {
        text(&self.whispered().await["text"]).to_owned()
    }

    /// The `ts` of the first thread in the direct messages.
    pub async fn direct_thread(&self) -> String {
        let root = async || {
            self.0.lock().workspace.messages.iter().find(|m| m["channel"] == "D1").cloned()
        };
        text(&eventually("a direct message", root).await["ts"]).to_owned()
    }
}

/// Ids that start with W are people of another company.
fn team_of(user: &str) -> &'static str {
    if user.starts_with('W') { "T2" } else { "T1" }
}

pub fn event(message: &Value) -> Value {
    json!({"type": "event_callback", "event_id": uuid::Uuid::new_v4(), "event": message})
}

pub fn click(user: &str, message: &Value, label: &str) -> Value {
    let mut action = buttons(message)
        .into_iter()
        .find(|button| button["text"]["text"] == label || button["placeholder"]["text"] == label)
        .expect(label)
        .clone();
    action["action_ts"] = jiff::Timestamp::now().as_nanosecond().to_string().into();
    json!({
        "type": "block_actions",
        "user": {"id": user, "team_id": team_of(user)},
        "channel": {"id": message["channel"]},
        "trigger_id": "1.2",
        "message": message,
        "actions": [action],
    })
}

pub fn buttons(message: &Value) -> Vec<&Value> {
    let rows =
        message["blocks"].as_array().unwrap().iter().filter(|block| block["type"] == "actions");
    rows.flat_map(|row| row["elements"].as_array().unwrap()).collect()
}

async fn api(
    State(slack): State<Slack>,
    Path(method): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let upstream = slack
        .0
        .lock()
        .upstream
        .clone()
        .filter(|_| !method.starts_with("apps.") && !method.starts_with("usergroups."));
    if let Some(upstream) = upstream {
        let request = reqwest::Client::new()
            .post(format!("{upstream}/api/{method}"))
            .headers(headers)
            .body(body);
        let answer = super::api::Response::of(request).await.body;
        slack
            .0
            .lock()
            .workspace
            .faults
            .extend(answer["error"].as_str().map(|code| format!("{method}: {code}")));
        return Json(answer).into_response();
    }
    let trouble = slack
        .0
        .lock()
        .workspace
        .trouble
        .pop_front_if(|next| method == "chat.postMessage" && *next != Trouble::LandsButFails);
    match trouble {
        Some(Trouble::RateLimited) => {
            return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response();
        }
        Some(Trouble::Broken) => return StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        Some(Trouble::Silent) => {
            tokio::time::sleep(std::time::Duration::from_secs(3)).await;
            return axum::body::Body::from_stream(futures_util::stream::iter([Err::<Bytes, _>(
                "cut",
            )]))
            .into_response();
        }
        _ => {}
    }
    let workspace = &mut slack.0.lock().workspace;
    let takes_json =
        method.starts_with("chat.post") || ["chat.update", "views.open"].contains(&method.as_str());
    let form = || json!(url::form_urlencoded::parse(&body).collect::<HashMap<_, _>>());
    let arguments = serde_json::from_slice(&body).ok().filter(|_| takes_json).unwrap_or_else(form);
    let (ok, mut answer) =
        match workspace.call(&method, headers["authorization"].to_str().unwrap(), arguments) {
            Ok(answer) => (true, answer),
            Err(code) => (false, json!({"error": code})),
        };
    answer["ok"] = ok.into();
    let granted = include_str!("../../../config/slack-manifest.yaml")
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- "));
    ([("x-oauth-scopes", granted.collect::<Vec<_>>().join(","))], Json(answer)).into_response()
}

async fn socket(State(slack): State<Slack>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(async move |mut socket| {
        let (sender, mut frames) = mpsc::unbounded_channel();
        sender.send(json!({"type": "hello"})).unwrap();
        {
            let mut inner = slack.0.lock();
            inner.sockets.push(sender);
            inner.sockets_opened += 1;
        }
        loop {
            tokio::select! {
                Some(frame) = frames.recv() => drop(socket.send(Message::text(frame.to_string())).await),
                received = socket.recv() => match received {
                    Some(Ok(Message::Text(ack))) => {
                        let ack: Value = serde_json::from_str(&ack).unwrap();
                        slack.0.lock().acknowledged.insert(text(&ack["envelope_id"]).to_owned(), ack["payload"].clone());
                    }
                    Some(Ok(_)) => {}
                    _ => return,
                },
            }
        }
    })
}
