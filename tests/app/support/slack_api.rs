//! Slack's Web API as far as Baton uses it, with the limits that Slack documents.

use std::collections::{HashSet, VecDeque};

use serde_json::{Value, json};

pub const BOT: &str = "UBOT";
pub const STAFF: &str = "USTAFF";
pub const COLLEAGUE: &str = "UCOLLEAGUE";
/// Small, so that paging is exercised.
const PAGE: usize = 2;

#[derive(Default)]
pub struct Workspace {
    pub url: String,
    pub messages: Vec<Value>,
    pub whispers: Vec<Value>,
    pub views: Vec<Value>,
    /// The content of each uploaded file, and then the channel that it was shared in.
    pub uploads: Vec<String>,
    /// Channels that the app has been taken out of.
    pub removed_from: HashSet<String>,
    /// What goes wrong with the next posts.
    pub trouble: VecDeque<Trouble>,
    pub faults: Vec<String>,
    clock: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    RateLimited,
    /// A 500.
    Broken,
    /// No answer comes, and after a while the connection is cut.
    Silent,
    /// The message is posted, and the answer says that it failed.
    LandsButFails,
}

type Answer = Result<Value, &'static str>;

impl Workspace {
    pub fn add(&mut self, mut message: Value) -> Value {
        self.clock += 1;
        message["ts"] = format!("{}.{:06}", jiff::Timestamp::now().as_second(), self.clock).into();
        message["type"] = "message".into();
        if let Some(parent) =
            self.messages.iter_mut().find(|parent| parent["ts"] == message["thread_ts"])
        {
            parent["reply_count"] = (parent["reply_count"].as_u64().unwrap_or(0) + 1).into();
            parent["thread_ts"] = parent["ts"].clone();
        }
        self.messages.push(message.clone());
        message
    }

    pub fn call(&mut self, method: &str, token: &str, mut body: Value) -> Answer {
        if token
            != if method == "apps.connections.open" {
                "Bearer xapp-test"
            } else {
                "Bearer xoxb-test"
            }
        {
            return Err("invalid_auth");
        }
        if body["channel"].as_str().is_some_and(|channel| self.removed_from.contains(channel)) {
            return Err("not_in_channel");
        }
        match method {
            "conversations.list" if body["types"] == "im" => {
                let channels: HashSet<_> = self
                    .messages
                    .iter()
                    .filter_map(|m| m["channel"].as_str())
                    .filter(|id| id.starts_with('D'))
                    .collect();
                Ok(
                    json!({"channels": channels.into_iter().map(|id| json!({"id": id})).collect::<Vec<_>>()}),
                )
            }
            "files.getUploadURLExternal"
                if body["length"].is_string() && body["filename"].is_string() =>
            {
                Ok(json!({"upload_url": format!("{}/upload", self.url), "file_id": "F1"}))
            }
            "files.completeUploadExternal"
                if body["files"].as_str().is_some_and(|files| files.contains("F1")) =>
            {
                self.uploads.push(body["channel_id"].as_str().ok_or("channel_not_found")?.into());
                Ok(json!({}))
            }
            "auth.test" => Ok(json!({"user_id": BOT, "team_id": "T1"})),
            "apps.connections.open" => {
                Ok(json!({"url": format!("{}/socket", self.url.replace("http", "ws"))}))
            }
            "usergroups.users.list" if body["usergroup"] == "S1" => {
                Ok(json!({"users": [STAFF, COLLEAGUE]}))
            }
            "usergroups.users.list" => Err("no_such_subteam"),
            "users.info" => {
                Ok(json!({"user": {"name": body["user"].as_str().unwrap()[1..].to_lowercase()}}))
            }
            "conversations.info" if body["channel"] == "CMISSING" => Err("channel_not_found"),
            "conversations.info" => Ok(
                json!({"channel": {"name": body["channel"], "is_member": true, "is_private": body["channel"] != "CPUBLIC"}}),
            ),
            "conversations.members" if body["channel"] == "CGUESTS" => {
                Ok(json!({"members": [STAFF, "UGUEST"]}))
            }
            "conversations.members" => Ok(json!({"members": [BOT, STAFF]})),
            "chat.getPermalink" => {
                Ok(json!({"permalink": "https://example.slack.com/archives/C1/p1"}))
            }
            "conversations.history" | "conversations.replies" => self.history(&body),
            "chat.postMessage" => {
                self.check(&body, 50)?;
                (body["user"], body["bot_id"]) = (BOT.into(), "B1".into());
                let posted = self.add(body);
                self.trouble.pop_front().map_or(Ok(posted), |_| Err("internal_error"))
            }
            "chat.update" => {
                self.check(&body, 50)?;
                let message = self
                    .messages
                    .iter_mut()
                    .find(|m| m["ts"] == body["ts"] && m["channel"] == body["channel"]);
                let message = message.ok_or("message_not_found")?;
                (message["text"], message["blocks"]) = (body["text"].take(), body["blocks"].take());
                Ok(json!({}))
            }
            "conversations.open" => Ok(json!({"channel": {"id": "D1"}})),
            "chat.delete" => {
                self.messages.retain(|message| message["ts"] != body["ts"]);
                Ok(json!({}))
            }
            "chat.postEphemeral" => {
                self.check(&body, 50)?;
                self.whispers.push(body);
                Ok(json!({}))
            }
            "views.open" => {
                self.check(&body["view"], 100)?;
                self.views.push(body["view"].take());
                Ok(json!({}))
            }
            _ => Err("unknown_method"),
        }
    }

    fn history(&self, body: &Value) -> Answer {
        let in_channel =
            || self.messages.iter().filter(|message| message["channel"] == body["channel"]);
        let is_new = |message: &&Value| match body["inclusive"] == "true" {
            true => (body["oldest"].as_str()..=body["latest"].as_str())
                .contains(&message["ts"].as_str()),
            false => message["ts"].as_str() > body["oldest"].as_str(),
        };
        let found: Vec<_> = match &body["ts"] {
            Value::Null => in_channel()
                .filter(|m| m["thread_ts"].is_null() || m["thread_ts"] == m["ts"])
                .filter(is_new)
                .rev()
                .collect(),
            parent if !in_channel().any(|m| m["ts"] == *parent) => return Err("thread_not_found"),
            parent => in_channel()
                .filter(|m| m["ts"] == *parent || m["thread_ts"] == *parent && is_new(m))
                .collect(),
        };
        let from = body["cursor"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
        let next =
            if from + PAGE < found.len() { (from + PAGE).to_string() } else { String::new() };
        let shown = |message: &&Value| {
            let mut message = (*message).clone();
            message.as_object_mut().unwrap().retain(|key, _| {
                !key.starts_with("channel")
                    && (key != "metadata" || body["include_all_metadata"] == "true")
            });
            message
        };
        Ok(json!({
            "messages": found.iter().skip(from).take(PAGE).map(shown).collect::<Vec<_>>(),
            "response_metadata": {"next_cursor": next},
        }))
    }

    fn check(&mut self, body: &Value, most_blocks: usize) -> Result<(), &'static str> {
        let fault = broken_limit(body, most_blocks);
        self.faults.extend(fault.map(|fault| format!("{fault} in {body}")));
        fault.map_or(Ok(()), |_| Err("invalid_blocks"))
    }
}

fn broken_limit(body: &Value, most_blocks: usize) -> Option<&'static str> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let fits = |value: &Value, most| {
        value.as_str().is_none_or(|text| (1..=most).contains(&text.encode_utf16().count()))
    };
    let blocks = list(&body["blocks"]);
    let mut ids = HashSet::new();
    let mut rules = vec![
        (blocks.len() <= most_blocks, "too many blocks"),
        (fits(&body["text"], 4000) && fits(&body["private_metadata"], 3000), "text too long"),
        (fits(&body["title"]["text"], 24) && fits(&body["submit"]["text"], 24), "a modal's title"),
        (!body.to_string().replace("<!subteam^S1>", "").contains("<!"), "a ping"),
    ];
    for block in &blocks {
        let (elements, fields) = (list(&block["elements"]), list(&block["fields"]));
        rules.extend([
            (
                ["section", "actions", "context", "input"]
                    .iter()
                    .any(|kind| block["type"] == *kind),
                "unknown block",
            ),
            (
                block["block_id"].is_null() || ids.insert(block["block_id"].to_string()),
                "a repeated block_id",
            ),
            (fits(&block["text"]["text"], 3000), "a section's text"),
            (
                block["text"]["type"] != "mrkdwn" || block["text"]["verbatim"] == true,
                "automatic mentions",
            ),
            (fields.len() <= 10 && fields.iter().all(|field| fits(&field["text"], 2000)), "fields"),
            (block["type"] != "actions" || (1..=25).contains(&elements.len()), "actions"),
            (
                elements.iter().all(|e| fits(&e["text"]["text"], 75) && fits(&e["action_id"], 255)),
                "a button",
            ),
            (
                elements.iter().all(|e| {
                    list(&e["options"]).len() <= 100
                        && list(&e["options"]).iter().all(|o| fits(&o["value"], 150))
                }),
                "a menu",
            ),
        ]);
    }
    rules.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault)
}
