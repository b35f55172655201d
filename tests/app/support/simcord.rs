//! The independent Discord simulator, behind its bridge and `strict_discord.py`.

use std::process::{Command, Stdio};

use futures_util::future::join_all;
use reqwest::{Client, Method};
use serde_json::{Value, json};

use super::{
    Process, Setup,
    api::{Response, text},
    eventually, needed,
};

pub struct Simcord {
    pub state: Value,
    http: Client,
    _process: Process,
}

impl Simcord {
    pub fn start() -> Self {
        let mut command = Command::new(needed("BATON_TEST_PYTHON"));
        command
            .arg("-B")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/app/support/strict_discord.py"))
            .arg(needed("BATON_TEST_SPECS"))
            .stdout(Stdio::piped());
        let mut process = Process(command.spawn().unwrap());
        let state = serde_json::from_str(&process.read_until("\n")).unwrap();
        Self { state, http: Client::new(), _process: process }
    }

    pub fn configure(&self, setup: Setup) -> Setup {
        setup
            .set("BATON_KNOWLEDGE__PATH", "sample")
            .set("BATON_DISCORD__TOKEN", "test")
            .set("BATON_DISCORD__API_URL", text(&self.state["http"]))
            .set("BATON_DISCORD__GUILD", text(&self.state["guild"]))
            .set("BATON_DISCORD__SUPPORT_CHANNEL", self.channel("support"))
            .set("BATON_DISCORD__QUEUE_CHANNEL", self.channel("queue"))
            .set("BATON_DISCORD__STAFF_ROLE", text(&self.state["staff_role"]))
    }

    pub fn channel(&self, name: &str) -> &str {
        text(&self.state["channels"][name])
    }

    pub fn user(&self, name: &str) -> &str {
        text(&self.state["users"][name])
    }

    pub async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Response {
        let request = self.http.request(method, format!("{}{path}", text(&self.state["http"])));
        Response::of(match body {
            Some(body) => request.json(&body),
            None => request,
        })
        .await
    }

    pub async fn control(&self, action: &str, body: Value) -> Value {
        self.call(Method::POST, &format!("/control/{action}"), Some(body)).await.expect(200)
    }

    pub async fn live_state(&self) -> Value {
        self.call(Method::GET, "/control/state", None).await.expect(200)
    }

    pub async fn thread(&self, id: &str) -> Value {
        self.call(Method::GET, &format!("/api/v10/channels/{id}"), None).await.body
    }

    pub async fn until_thread(&self, id: &str) {
        eventually("the thread", async || self.thread(id).await["id"].as_str().map(drop)).await;
    }

    pub async fn private_threads(&self) -> Vec<String> {
        let active = format!("/api/v10/guilds/{}/threads/active", text(&self.state["guild"]));
        let listed = self.call(Method::GET, &active, None).await.expect(200);
        listed["threads"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|thread| thread["type"] == 12)
            .map(|thread| text(&thread["id"]).to_owned())
            .collect()
    }

    /// Picks a value in the menu with this prompt.
    pub async fn pick(&self, user: &str, message: &Value, prompt: &str, value: &str) {
        let menu = buttons(message).into_iter().find(|menu| menu["placeholder"] == prompt).unwrap();
        let picked = json!({
            "user": user,
            "channel": message["channel_id"],
            "message": message["id"],
            "custom_id": menu["custom_id"],
            "values": [value],
        });
        self.answer_to(self.control("click", picked).await).await;
    }

    /// The new message's id.
    pub async fn write(&self, user: &str, channel: &str, content: &str) -> String {
        let message = self
            .control("message", json!({"user": user, "channel": channel, "content": content}))
            .await;
        text(&message["id"]).to_owned()
    }

    /// A greeting that gets its thread shows that the gateway is connected.
    pub async fn until_connected(&self) {
        let thread = self.write("carol", self.channel("support"), "hello").await;
        self.post_with(&thread, "automated assistant").await;
    }

    /// What the bot has posted for everyone in the channel to see.
    pub async fn posts(&self, channel: &str) -> Vec<Value> {
        assert_eq!(self.live_state().await["faults"], json!([]));
        let listed = self.call(Method::GET, &format!("/control/messages/{channel}"), None).await;
        let public = |message: &&Value| message["flags"].as_u64().unwrap_or(0) & 64 == 0;
        let by_the_bot =
            |message: &&Value| message["author"]["id"] == self.state["bot"] && message["type"] == 0;
        listed
            .body
            .as_array()
            .into_iter()
            .flatten()
            .filter(public)
            .filter(by_the_bot)
            .cloned()
            .collect()
    }

    /// Waits for a post with this text anywhere in it, its embeds and buttons included.
    pub async fn post_with(&self, channel: &str, wanted: &str) -> Value {
        eventually(wanted, async || {
            self.posts(channel).await.into_iter().find(|post| post.to_string().contains(wanted))
        })
        .await
    }

    /// Presses a button, and returns the record of how the bot answered.
    pub async fn click(&self, user: &str, message: &Value, label: &str) -> Value {
        self.click_at_once(&[user], message, label).await.remove(0)
    }

    pub async fn click_at_once(&self, users: &[&str], message: &Value, label: &str) -> Vec<Value> {
        let button = buttons(message).into_iter().find(|button| button["label"] == label);
        let button = button.unwrap_or_else(|| panic!("no {label} in {message}"));
        let click = json!({
            "users": users,
            "channel": message["channel_id"],
            "message": message["id"],
            "custom_id": button["custom_id"],
        });
        let sent = self.control("clicks", click).await;
        join_all(users.iter().map(|user| self.answer_to(sent[user].clone()))).await
    }

    /// Gives a command, with at most one argument, and returns what the bot says to it.
    pub async fn command(
        &self,
        user: &str,
        channel: &str,
        verb: &str,
        text: Option<&str>,
    ) -> String {
        let argument = |text: &str| match text.strip_prefix('@') {
            Some(name) => json!({"type": 6, "name": "user", "value": self.user(name)}),
            None => json!({"type": 3, "name": "text", "value": text}),
        };
        let arguments = Vec::from_iter(text.map(argument));
        let name = if ["transfer", "handback", "canned", "resolve", "reopen", "add"].contains(&verb)
        {
            "ticket"
        } else {
            "baton"
        };
        let given = json!({
            "user": user,
            "channel": channel,
            "name": name,
            "options": [{"type": 1, "name": verb, "options": arguments}],
        });
        let registered = async || {
            Some(self.call(Method::POST, "/control/command", Some(given.clone())).await)
                .filter(|r| r.status == 200)
        };
        self.answer_to(eventually("the command", registered).await.body).await;
        self.last_whisper(channel).await
    }

    /// Submits the modal that a click opened.
    pub async fn fill_in(&self, click: Value, typed: &str) {
        let form = json!({"interaction": click["id"].to_string(), "values": {"text": typed}});
        self.answer_to(self.control("modal", form).await).await;
    }

    pub async fn answer_to(&self, interaction: Value) -> Value {
        let path = format!("/control/interactions/{}", text(&interaction["id"]));
        eventually("an answer to a click", async || {
            Some(self.call(Method::GET, &path, None).await.body)
                .filter(|record| record["responded"] == true)
        })
        .await
    }

    /// The last thing in the channel that only one person could see.
    pub async fn whisper(&self, channel: &str) -> Value {
        let listed =
            self.call(Method::GET, &format!("/control/messages/{channel}"), None).await.expect(200);
        let mut whispers = listed
            .as_array()
            .unwrap()
            .iter()
            .filter(|m| m["flags"].as_u64().unwrap_or(0) & 64 != 0);
        whispers.next_back().unwrap().clone()
    }

    pub async fn last_whisper(&self, channel: &str) -> String {
        text(&self.whisper(channel).await["content"]).to_owned()
    }
}

pub fn buttons(message: &Value) -> Vec<&Value> {
    let rows = message["components"].as_array().into_iter().flatten();
    rows.flat_map(|row| row["components"].as_array().unwrap()).collect()
}

pub fn labels(message: &Value) -> Vec<&str> {
    buttons(message).into_iter().filter_map(|button| button["label"].as_str()).collect()
}
