//! The HTTP API, the customer chat and the staff desk.

mod api;
mod chat;
mod cookie;
mod desk;
mod error;
mod extract;
mod live;
mod overload;
mod page;
mod sign_in;
mod visitor;

use std::sync::LazyLock;

pub use api::Stats;
use axum::{
    Extension, Router,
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

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'";
const SAFETY_HEADERS: [(HeaderName, &str); 3] = [
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

pub fn router(runtime: Runtime, metrics: PrometheusHandle) -> Router {
    let framers = Framers::new(&runtime.settings.chat.origins);
    let embeddable = middleware::map_response(move |response: Response| {
        std::future::ready((Extension(framers.clone()), response))
    });
    Router::new()
        .merge(api::routes(&runtime, metrics))
        .merge(
            page::guarded(
                chat::routes()
                    .route_layer(middleware::from_fn_with_state(runtime.clone(), overload::shed)),
            )
            .layer(embeddable),
        )
        .merge(page::guarded(desk::routes().merge(sign_in::routes())))
        .merge(page::assets())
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
        .layer(middleware::from_fn(overload::ration_memory))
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

/// On a response, a content security policy that lets these sites show it in a frame.
#[derive(Clone)]
struct Framers(HeaderValue);

impl Framers {
    fn new(origins: &[url::Url]) -> Self {
        let origins: Vec<_> =
            origins.iter().map(|url| url.origin().ascii_serialization()).collect();
        let allowed = if origins.is_empty() { "'none'".into() } else { origins.join(" ") };
        Self(
            HeaderValue::try_from(format!("{POLICY}; frame-ancestors {allowed}"))
                .expect("an origin is ASCII"),
        )
    }
}

async fn add_safety_headers(mut response: Response) -> Response {
    static NOBODY: LazyLock<Framers> = LazyLock::new(|| Framers::new(&[]));
    let Framers(policy) = response.extensions_mut().remove().unwrap_or_else(|| NOBODY.clone());
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, policy);
    for (name, value) in SAFETY_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
