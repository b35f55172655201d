//! The Events API: events and clicks over HTTP, signed by Slack.

use std::collections::HashMap;

use axum::{
    Json, Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use sha2::Sha256;

use super::Slack;
use crate::runtime::Runtime;

const MAX_SKEW_SECONDS: u64 = 300;

impl Slack {
    /// Empty without a signing secret.
    pub fn routes(&self, runtime: &Runtime) -> Router {
        match self.config.signing_secret {
            Some(_) => Router::new()
                .route("/slack/events", post(deliver))
                .with_state((self.clone(), runtime.clone())),
            None => Router::new(),
        }
    }

    /// Takes a payload from either transport. Returns what to acknowledge it with, which is null
    /// for most, or `None` if Slack should send it again.
    pub(super) async fn receive(&self, runtime: &Runtime, payload: Value) -> Option<Value> {
        if payload["command"].is_string() {
            return Some(self.on_command(runtime, &payload).await);
        }
        if payload["type"] != "event_callback" {
            self.on_interaction(runtime, payload).await;
            return Some(Value::Null);
        }
        let result = self.on_event(runtime, &payload["event"]).await;
        if let Err(error) = &result {
            tracing::warn!("could not store a Slack event: {error:#}");
            // A later message must not move the bookmark past this one.
            self.fall_behind_in(&payload["event"]);
        }
        result.ok().map(|()| Value::Null)
    }

    fn signed(&self, headers: &HeaderMap, body: &[u8]) -> Option<()> {
        let header = |name| headers.get(name)?.to_str().ok();
        let (time, signature) = (
            header("x-slack-request-timestamp")?,
            header("x-slack-signature")?.strip_prefix("v0=")?,
        );
        (Timestamp::now().as_second().abs_diff(time.parse().ok()?) <= MAX_SKEW_SECONDS)
            .then_some(())?;
        let mac = Hmac::<Sha256>::new_from_slice(
            self.config.signing_secret.as_ref()?.expose_secret().as_bytes(),
        )
        .ok()?;
        mac.chain_update(format!("v0:{time}:"))
            .chain_update(body)
            .verify_slice(&hex::decode(signature).ok()?)
            .ok()
    }
}

async fn deliver(
    State((slack, runtime)): State<(Slack, Runtime)>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let refuse = |status, error, message| {
        (status, Json(json!({"error": error, "message": message}))).into_response()
    };
    if slack.signed(&headers, &body).is_none() {
        return refuse(
            StatusCode::UNAUTHORIZED,
            "bad_signature",
            "The signature is wrong, or more than five minutes old.",
        );
    }
    let Some(payload) = parse(&body) else {
        return refuse(StatusCode::BAD_REQUEST, "bad_body", "The body is not a Slack payload.");
    };
    if payload["type"] == "url_verification" {
        return Json(json!({"challenge": payload["challenge"]})).into_response();
    }
    match slack.receive(&runtime, payload).await {
        Some(Value::Null) => StatusCode::OK.into_response(),
        Some(answer) => Json(answer).into_response(),
        None => refuse(
            StatusCode::SERVICE_UNAVAILABLE,
            "unavailable",
            "It was not stored. Send it again.",
        ),
    }
}

/// Events come as JSON, commands as a form, and clicks as JSON in a form's one field.
fn parse(body: &[u8]) -> Option<Value> {
    let form: HashMap<_, _> = url::form_urlencoded::parse(body).collect();
    match form.get("payload") {
        _ if body.starts_with(b"{") => serde_json::from_slice(body).ok(),
        Some(json) => serde_json::from_str(json).ok(),
        None => form.contains_key("command").then(|| json!(form)),
    }
}
