//! Slack's Web API, where a failure comes as HTTP 200 with `ok: false`.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::{config, runtime::SendError};

pub struct Api {
    pub http: reqwest::Client,
    url: String,
    token: SecretString,
}

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("Slack answered {0}")]
    Refused(String),
    #[error("Slack asks to wait {0:?}")]
    RateLimited(Duration),
    #[error(transparent)]
    Network(#[from] reqwest::Error),
}

impl ApiError {
    pub fn code(&self) -> &str {
        if let Self::Refused(code) = self { code } else { "" }
    }
}

impl Api {
    pub fn new(config: &config::Slack) -> reqwest::Result<Self> {
        let url = config
            .api_url
            .as_ref()
            .map_or("https://slack.com/api", |url| url.as_str().trim_end_matches('/'));
        let http = reqwest::Client::builder().timeout(Duration::from_secs(30)).build()?;
        Ok(Self { http, url: url.to_owned(), token: config.bot_token.clone() })
    }

    /// As a form, which is the only encoding that the reading methods take.
    pub async fn call(&self, method: &str, arguments: &[(&str, &str)]) -> Result<Value, ApiError> {
        send(self.post(method, &self.token).form(arguments)).await
    }

    pub async fn write(&self, method: &str, body: &Value) -> Result<Value, ApiError> {
        let request = self
            .post(method, &self.token)
            .header("content-type", "application/json; charset=utf-8");
        send(request.json(body)).await
    }

    /// The bot token's scopes, with commas between them.
    pub async fn scopes(&self) -> reqwest::Result<String> {
        let response = self.post("auth.test", &self.token).send().await?;
        Ok(response
            .headers()
            .get("x-oauth-scopes")
            .and_then(|scopes| scopes.to_str().ok())
            .unwrap_or_default()
            .to_owned())
    }

    pub async fn socket_url(&self, app_token: &SecretString) -> Result<String, ApiError> {
        let opened =
            send(self.post("apps.connections.open", app_token).form(&[("", ""); 0])).await?;
        Ok(opened["url"].as_str().unwrap_or_default().to_owned())
    }

    /// A channel's or a thread's messages after `oldest`, oldest first.
    pub async fn messages(
        &self,
        channel: &str,
        thread: Option<&str>,
        oldest: &str,
    ) -> Result<Vec<Value>, ApiError> {
        let method =
            if thread.is_some() { "conversations.replies" } else { "conversations.history" };
        let (mut messages, mut cursor) = (vec![], String::new());
        loop {
            let mut arguments = vec![
                ("channel", channel),
                ("oldest", oldest),
                ("limit", "200"),
                ("include_all_metadata", "true"),
            ];
            arguments.extend(thread.map(|ts| ("ts", ts)));
            arguments.extend(Some(("cursor", cursor.as_str())).filter(|_| !cursor.is_empty()));
            let page = self.call(method, &arguments).await?;
            messages.extend(page["messages"].as_array().into_iter().flatten().cloned());
            cursor =
                page["response_metadata"]["next_cursor"].as_str().unwrap_or_default().to_owned();
            if cursor.is_empty() {
                // Replies come with their parent, however old it is.
                messages.retain(|message| message["ts"].as_str() > Some(oldest));
                messages.sort_by(|a, b| a["ts"].as_str().cmp(&b["ts"].as_str()));
                return Ok(messages);
            }
        }
    }

    fn post(&self, method: &str, token: &SecretString) -> reqwest::RequestBuilder {
        self.http.post(format!("{}/{method}", self.url)).bearer_auth(token.expose_secret())
    }
}

async fn send(request: reqwest::RequestBuilder) -> Result<Value, ApiError> {
    let response = request.send().await?;
    if response.status() == reqwest::StatusCode::TOO_MANY_REQUESTS {
        let seconds = response
            .headers()
            .get("retry-after")
            .and_then(|value| value.to_str().ok()?.parse().ok());
        return Err(ApiError::RateLimited(Duration::from_secs(seconds.unwrap_or(1))));
    }
    let body: Value = response.error_for_status()?.json().await?;
    match body["error"].as_str() {
        _ if body["ok"] == true => Ok(body),
        code => Err(ApiError::Refused(code.unwrap_or("with no cause").to_owned())),
    }
}

impl From<ApiError> for SendError {
    fn from(error: ApiError) -> Self {
        match (error.code(), &error) {
            (_, ApiError::RateLimited(pause)) => Self::Wait(*pause),
            ("thread_not_found" | "is_archived", _) => Self::ThreadGone,
            (
                "invalid_blocks"
                | "invalid_blocks_format"
                | "msg_too_long"
                | "msg_blocks_too_long"
                | "no_text",
                _,
            ) => Self::Refused(error.to_string()),
            _ => Self::Later(error.into()),
        }
    }
}
