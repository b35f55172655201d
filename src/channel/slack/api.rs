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
        let mut arguments =
            vec![("channel", channel), ("oldest", oldest), ("include_all_metadata", "true")];
        arguments.extend(thread.map(|ts| ("ts", ts)));
        let mut messages = self.all_pages(method, &arguments, "messages").await?;
        // Replies come with their parent, however old it is.
        messages.retain(|message| message["ts"].as_str() > Some(oldest));
        messages.sort_by(|a, b| a["ts"].as_str().cmp(&b["ts"].as_str()));
        Ok(messages)
    }

    pub async fn direct_channels(&self) -> Result<Vec<String>, ApiError> {
        let channels = self.all_pages("conversations.list", &[("types", "im")], "channels").await?;
        Ok(channels
            .iter()
            .filter_map(|channel| channel["id"].as_str().map(str::to_owned))
            .collect())
    }

    /// The id of the app's direct messages with this user.
    pub async fn direct_channel(&self, user: &str) -> Result<String, ApiError> {
        let opened = self.call("conversations.open", &[("users", user)]).await?;
        Ok(opened["channel"]["id"].as_str().unwrap_or_default().to_owned())
    }

    /// <https://docs.slack.dev/messaging/working-with-files#upload>
    pub async fn upload(&self, channel: &str, name: &str, content: String) -> Result<(), ApiError> {
        let length = content.len().to_string();
        let slot = self
            .call("files.getUploadURLExternal", &[("filename", name), ("length", &length)])
            .await?;
        self.http
            .post(slot["upload_url"].as_str().unwrap_or_default())
            .body(content)
            .send()
            .await?
            .error_for_status()?;
        let files = serde_json::json!([{"id": slot["file_id"], "title": name}]).to_string();
        self.call("files.completeUploadExternal", &[("files", &files), ("channel_id", channel)])
            .await
            .map(drop)
    }

    pub async fn all_pages(
        &self,
        method: &str,
        arguments: &[(&str, &str)],
        field: &str,
    ) -> Result<Vec<Value>, ApiError> {
        let (mut items, mut cursor) = (vec![], String::new());
        loop {
            let mut arguments = [arguments, &[("limit", "200")]].concat();
            arguments.extend(Some(("cursor", cursor.as_str())).filter(|_| !cursor.is_empty()));
            let page = self.call(method, &arguments).await?;
            items.extend(page[field].as_array().into_iter().flatten().cloned());
            cursor =
                page["response_metadata"]["next_cursor"].as_str().unwrap_or_default().to_owned();
            if cursor.is_empty() {
                return Ok(items);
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
            ("thread_not_found", _) => Self::ThreadGone,
            (
                "invalid_blocks"
                | "invalid_blocks_format"
                | "msg_too_long"
                | "msg_blocks_too_long"
                | "no_text",
                _,
            ) => Self::Refused(error.to_string()),
            ("not_in_channel" | "channel_not_found" | "missing_scope" | "is_archived", _) => {
                Self::Denied(error.to_string())
            }
            (code, _) if code.starts_with("restricted_action") => Self::Denied(error.to_string()),
            _ => Self::Later(error.into()),
        }
    }
}
