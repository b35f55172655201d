use std::{fmt::Display, time::Duration};

use serde_json::Value;

/// For the log only: a customer never sees one.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("{cause}")]
    Transient { cause: String, retry_after: Option<Duration> },
    /// The history is too long, or the server no longer accepts it. A fresh one may work.
    #[error("{0}")]
    BadHistory(String),
    #[error("{0}")]
    Permanent(String),
}

/// How servers say that it is the history which they refuse.
const HISTORY_FAULTS: [&str; 11] = [
    "tool_use",
    "tool_call",
    "prompt is too long",
    "request_too_large",
    "bound to a different conversation",
    "compaction_",
    "context_length_exceeded",
    "exceed_context_size",
    "maximum context length",
    "image",
    "pdf",
];

/// How llama.cpp refuses a file that its model cannot read, at times with status 500.
const FILE_FAULTS: [&str; 2] = ["image input is not supported", "unsupported content"];

impl ModelError {
    pub(super) fn transient(cause: impl Display) -> Self {
        Self::Transient { cause: format!("{cause:#}"), retry_after: None }
    }

    pub(super) async fn from_response(response: reqwest::Response) -> Self {
        let status = response.status().as_u16();
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let retry_after = header("retry-after").and_then(seconds_to_wait);
        let told_to_retry = header("x-should-retry").and_then(|value| value.parse().ok());
        let body = response.text().await.unwrap_or_default();
        let cause = format!("HTTP {status}: {body:.500}");
        let body = body.to_lowercase();
        if FILE_FAULTS.iter().any(|fault| body.contains(fault)) {
            return Self::BadHistory(cause);
        }
        let out_of_money =
            body.contains("enforced_spend_limit_reached") || body.contains("insufficient_quota");
        if !out_of_money && told_to_retry.unwrap_or(matches!(status, 408 | 409 | 429 | 500..)) {
            return Self::Transient { cause, retry_after };
        }
        match matches!(status, 400 | 413) && HISTORY_FAULTS.iter().any(|fault| body.contains(fault))
        {
            true => Self::BadHistory(cause),
            false => Self::Permanent(cause),
        }
    }

    /// An error that arrives inside a stream, after HTTP 200.
    pub(super) fn from_event(error: &Value) -> Self {
        match error["type"].as_str() {
            Some(
                "invalid_request_error"
                | "authentication_error"
                | "permission_error"
                | "billing_error",
            ) => Self::Permanent(error.to_string()),
            _ => Self::transient(error),
        }
    }
}

impl From<serde_json::Error> for ModelError {
    fn from(error: serde_json::Error) -> Self {
        Self::transient(format!("the stream is malformed: {error}"))
    }
}

/// `retry-after` is a number of seconds or a date.
fn seconds_to_wait(value: &str) -> Option<Duration> {
    let until = || jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok();
    let seconds = value
        .parse()
        .ok()
        .or_else(|| Some(until()?.duration_since(jiff::Timestamp::now()).as_secs_f64()))?;
    Duration::try_from_secs_f64(f64::max(seconds, 0.0)).ok()
}
