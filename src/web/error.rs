//! Every failure as a status and a JSON body that names the cause.

use axum::{
    extract::rejection::{
        BytesRejection, FormRejection, JsonRejection, PathRejection, QueryRejection,
    },
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use crate::{runtime::Error, ticket::Rejection, wording::ENGLISH};

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Problem {
    /// A stable name for the cause, such as `claimed_by_other`.
    pub error: &'static str,
    /// The cause, for people.
    pub message: String,
    #[serde(skip)]
    pub status: StatusCode,
    #[serde(skip)]
    retry_after: Option<u64>,
}

pub type Reply<T> = Result<T, Problem>;

impl Problem {
    pub fn new(status: StatusCode, error: &'static str, message: impl Into<String>) -> Self {
        Self { error, message: message.into(), status, retry_after: None }
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after.map(|seconds| [(header::RETRY_AFTER, seconds)]);
        // Pages find the problem in the extension, and show it as HTML instead.
        (self.status, retry_after, axum::Extension(self.clone()), axum::Json(self)).into_response()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (status, code, retry_after) = match &error {
            Error::Rejected(rejection) => (status_of(rejection), rejection.into(), None),
            Error::TooFast { retry_after } => {
                (StatusCode::TOO_MANY_REQUESTS, "too_fast", Some(retry_after.as_secs() + 1))
            }
            Error::TooManyOpen => (StatusCode::TOO_MANY_REQUESTS, "too_many_open", None),
            Error::Internal(_) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable", Some(1)),
        };
        Self { retry_after, ..Self::new(status, code, error.explain(&ENGLISH)) }
    }
}

fn status_of(rejection: &Rejection) -> StatusCode {
    match rejection {
        Rejection::UnknownTicket => StatusCode::NOT_FOUND,
        Rejection::Blocked => StatusCode::FORBIDDEN,
        Rejection::Erased => StatusCode::GONE,
        Rejection::TextTooLong { .. } => StatusCode::PAYLOAD_TOO_LARGE,
        Rejection::EmptyText
        | Rejection::BadScore
        | Rejection::UnknownQueue { .. }
        | Rejection::BadName { .. }
        | Rejection::MissingAnswer { .. }
        | Rejection::UnknownQuestion { .. } => StatusCode::UNPROCESSABLE_ENTITY,
        Rejection::StaleQuestion
        | Rejection::StaleFeedback
        | Rejection::StaleApproval
        | Rejection::StaleTurn
        | Rejection::AlreadyResolved
        | Rejection::ClaimedByOther { .. }
        | Rejection::NotResolved
        | Rejection::NotQueued
        | Rejection::AlreadyPrivate
        | Rejection::MemoryFull
        | Rejection::IncidentOver
        | Rejection::IncidentUnderWay
        | Rejection::Shadow
        | Rejection::NotClaimed => StatusCode::CONFLICT,
    }
}

impl From<Rejection> for Problem {
    fn from(rejection: Rejection) -> Self {
        Error::from(rejection).into()
    }
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<askama::Error> for Problem {
    fn from(error: askama::Error) -> Self {
        anyhow::Error::from(error).into()
    }
}

macro_rules! from_rejections {
    ($($rejection:ty => $code:literal,)*) => {$(
        impl From<$rejection> for Problem {
            fn from(rejection: $rejection) -> Self {
                Self::new(rejection.status(), $code, rejection.body_text())
            }
        }
    )*};
}
from_rejections! {
    JsonRejection => "bad_body",
    FormRejection => "bad_body",
    BytesRejection => "bad_body",
    PathRejection => "bad_path",
    QueryRejection => "bad_query",
}
