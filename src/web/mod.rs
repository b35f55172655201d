//! The HTTP API, the customer chat and the staff desk.

mod api;
mod chat;
mod cookie;
mod desk;
mod error;
mod extract;
mod live;
mod page;
mod sign_in;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware,
    response::Response,
};
use error::Problem;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
pub use sign_in::DEFAULT_AGENT;

use crate::runtime::Runtime;

/// Room for the longest allowed text, even with every character escaped.
const BODY_LIMIT: usize = 1 << 20;

const SAFETY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

pub fn router(runtime: Runtime, metrics: PrometheusHandle) -> Router {
    let pages = Router::new().merge(chat::routes()).merge(desk::routes()).merge(sign_in::routes());
    Router::new()
        .merge(api::routes(&runtime, metrics))
        .merge(page::serve(pages))
        .fallback(async || {
            Problem::new(StatusCode::NOT_FOUND, "not_found", "There is no such route.")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "wrong_method",
                "This route does not take that method.",
            )
        })
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .layer(middleware::map_response(add_safety_headers))
        .with_state(runtime)
}

pub fn install_metrics() -> anyhow::Result<PrometheusHandle> {
    let buckets = [0.001, 0.005, 0.02, 0.1, 0.5, 2.0, 10.0, 60.0];
    let handle = PrometheusBuilder::new().set_buckets(&buckets)?.install_recorder()?;
    let upkeep = handle.clone();
    // Samples pile up until they are folded into their buckets.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(std::time::Duration::from_secs(5)).await;
            upkeep.run_upkeep();
        }
    });
    Ok(handle)
}

async fn add_safety_headers(mut response: Response) -> Response {
    for (name, value) in SAFETY_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
