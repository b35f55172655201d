//! A client for the HTTP API.

use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

use super::{eventually, server::TOKEN};

#[derive(Clone)]
pub struct Api {
    url: String,
    http: Client,
}

#[derive(Debug, PartialEq)]
pub struct Response {
    pub status: u16,
    pub body: Value,
}

impl Response {
    pub async fn of(request: RequestBuilder) -> Self {
        Self::attempt(request).await.unwrap()
    }

    pub async fn attempt(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.send().await?;
        let status = response.status().as_u16();
        let text = response.text().await?;
        Ok(Self { status, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        self.body
    }

    /// The status and the name of the cause.
    pub fn problem(&self) -> (u16, &str) {
        assert!(self.body["message"].is_string(), "{}", self.body);
        (self.status, self.body["error"].as_str().unwrap())
    }
}

impl Api {
    pub fn new(url: &str) -> Self {
        Self {
            url: url.to_owned(),
            http: Client::builder().tls_built_in_root_certs(false).build().unwrap(),
        }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).bearer_auth(TOKEN)
    }

    pub async fn get(&self, path: &str) -> Response {
        Response::of(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Response {
        Response::of(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn open(&self, customer: &str, text: &str) -> Ticket {
        let opened =
            self.post("/api/v1/tickets", json!({"customer": customer, "text": text})).await;
        Ticket::new(self, opened.expect(201)["id"].as_str().unwrap())
    }

    /// Opens a ticket and waits for the reply.
    pub async fn ask(&self, text: &str) -> (Ticket, Value) {
        let ticket = self.open("customer", text).await;
        let reply = ticket.reply_after(0).await;
        (ticket, reply)
    }

    pub async fn outbox_is_empty(&self) -> Option<()> {
        text(&self.get("/metrics").await.body).contains("baton_outbox_size 0").then_some(())
    }

    pub async fn until_metric(&self, line: &str) {
        eventually(line, async || {
            text(&self.get("/metrics").await.body).contains(line).then_some(())
        })
        .await;
    }

    pub async fn stats(&self) -> Value {
        self.get("/api/v1/stats").await.expect(200)
    }
}

#[derive(Clone)]
pub struct Ticket {
    pub id: String,
    pub path: String,
    api: Api,
}

impl Ticket {
    pub fn new(api: &Api, id: &str) -> Self {
        Self { id: id.to_owned(), path: format!("/api/v1/tickets/{id}"), api: api.clone() }
    }

    /// The same ticket, through another process.
    pub fn on(&self, api: &Api) -> Self {
        Self::new(api, &self.id)
    }

    pub async fn get(&self, route: &str) -> Response {
        self.api.get(&format!("{}{route}", self.path)).await
    }

    pub async fn post(&self, route: &str, body: Value) -> Response {
        self.api.post(&format!("{}{route}", self.path), body).await
    }

    pub async fn state(&self) -> Value {
        self.get("").await.expect(200)
    }

    pub async fn card(&self) -> Value {
        self.get("/handoff").await.expect(200)
    }

    pub async fn messages(&self) -> Vec<Value> {
        self.get("/messages").await.expect(200)["messages"].as_array().unwrap().clone()
    }

    pub async fn senders(&self) -> Vec<String> {
        self.messages().await.iter().map(|message| text(&message["from"]).to_owned()).collect()
    }

    pub async fn reply_after(&self, seq: i64) -> Value {
        eventually("a reply", async || {
            let page = self.get(&format!("/messages?after={seq}&wait=5")).await.expect(200);
            page["messages"].as_array()?.iter().find(|message| message["from"] == "bot").cloned()
        })
        .await
    }

    pub async fn write(&self, text: &str) -> i64 {
        self.post("/messages", json!({"text": text})).await.expect(202)["seq"].as_i64().unwrap()
    }

    /// Writes and waits for the reply.
    pub async fn say(&self, text: &str) -> Value {
        self.reply_after(self.write(text).await).await
    }

    pub async fn choose(&self, asked: &Value, label: &str) -> Response {
        self.post("/answers", choice(asked, label)).await
    }

    pub async fn until_resolved(&self) -> Value {
        eventually("the ticket to close", async || {
            Some(self.state().await).filter(|t| t["state"] == "resolved")
        })
        .await
    }
}

/// The body that answers a message's one question.
pub fn choice(asked: &Value, label: &str) -> Value {
    json!({"seq": asked["seq"], "answers": {text(&asked["questions"][0]["question"]): label}})
}

pub fn seq(message: &Value) -> i64 {
    message["seq"].as_i64().unwrap()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}
