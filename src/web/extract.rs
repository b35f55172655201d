//! The parts of a request, with every failure as a [`Problem`].

use axum::{
    extract::{FromRequest, FromRequestParts, Request},
    http::{StatusCode, request::Parts},
};
use serde::de::DeserializeOwned;

use super::Problem;
use crate::{runtime::passes, ticket::TicketId};

macro_rules! wrap {
    ($name:ident: $extract:ident::$method:ident($input:ty)) => {
        pub struct $name<T>(pub T);

        impl<T: DeserializeOwned + Send, S: Send + Sync> $extract<S> for $name<T> {
            type Rejection = Problem;

            async fn $method(input: $input, state: &S) -> Result<Self, Problem> {
                Ok(Self(axum::extract::$name::$method(input, state).await?.0))
            }
        }
    };
}
wrap!(Json: FromRequest::from_request(Request));
wrap!(Form: FromRequest::from_request(Request));
wrap!(Query: FromRequestParts::from_request_parts(&mut Parts));
wrap!(Path: FromRequestParts::from_request_parts(&mut Parts));

/// The ticket that the path names.
pub struct TicketPath(pub TicketId);

impl<S: Send + Sync> FromRequestParts<S> for TicketPath {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Path::<String>(id) = Path::from_request_parts(parts, state).await?;
        Ok(Self(id.parse()?))
    }
}

/// The `Idempotency-Key`, which holds for one route of one ticket.
pub struct Key(pub Option<String>);

impl Key {
    /// For a route that names no ticket, so that two customers' keys cannot meet.
    pub fn scoped(self, scope: &impl std::fmt::Display) -> Option<String> {
        self.0.map(|key| passes::hash(format!("{key} {scope}")))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Key {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        match parts.headers.get("idempotency-key") {
            Some(key) if key.is_empty() => Err(Problem::new(
                StatusCode::BAD_REQUEST,
                "bad_header",
                "Idempotency-Key is empty.",
            )),
            key => {
                let with_route = |key: &[u8]| [parts.uri.path().as_bytes(), b" ", key].concat();
                Ok(Self(key.map(|key| passes::hash(with_route(key.as_bytes())))))
            }
        }
    }
}
