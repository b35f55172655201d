//! Refuses early what there is no room for.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Body, HttpBody},
    extract::{Request, State},
    http::{Method, StatusCode},
    middleware::Next,
    response::Response,
};
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::error::{Problem, Reply};
use crate::runtime::Runtime;

/// A body up to this size is never refused for the sake of others.
const SMALL_BODY: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(120);
/// In bytes, for all the large bodies that are being read or stored.
static ROOM: Semaphore = Semaphore::const_new(64 << 20);

fn busy() -> Problem {
    metrics::counter!("baton_shed_total").increment(1);
    Problem::new(
        StatusCode::SERVICE_UNAVAILABLE,
        "overloaded",
        "Baton is very busy, and that was not saved. Try again in a moment.",
    )
    .retry_after(2)
}

/// For customers' routes. Reading, and all that staff do, goes on.
pub async fn shed(State(runtime): State<Runtime>, request: Request, next: Next) -> Reply<Response> {
    if request.method() == Method::POST && runtime.is_overloaded() {
        Err(busy())
    } else {
        Ok(next.run(request).await)
    }
}

/// Room is taken as bytes arrive, so merely announcing a large body takes none.
pub async fn ration_memory(request: Request, next: Next) -> Reply<Response> {
    if request.body().size_hint().upper().is_some_and(|bytes| bytes <= SMALL_BODY) {
        return Ok(next.run(request).await);
    }
    // `None` once there was no room.
    let held = Arc::new(Mutex::new(ROOM.try_acquire_many(0).ok()));
    let holder = held.clone();
    let paid_for = move |chunk: Result<axum::body::Bytes, axum::Error>| {
        let (chunk, mut held) = (chunk?, holder.lock());
        *held = held.take().zip(ROOM.try_acquire_many(chunk.len() as u32).ok()).map(
            |(mut all, more)| {
                all.merge(more);
                all
            },
        );
        if held.is_some() { Ok(chunk) } else { Err(axum::Error::new("no room")) }
    };
    let response = tokio::time::timeout(
        PATIENCE,
        next.run(request.map(|body| Body::from_stream(body.into_data_stream().map(paid_for)))),
    )
    .await;
    held.lock().take().ok_or_else(busy).map(drop)?;
    response.map_err(|_| {
        Problem::new(
            StatusCode::REQUEST_TIMEOUT,
            "too_slow",
            "The body took over two minutes to arrive.",
        )
    })
}
