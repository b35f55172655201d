//! The HTTP API, the customer chat and the staff desk.

mod address;
mod api;
mod chat;
mod cookie;
mod desk;
mod error;
mod extract;
mod headers;
mod live;
mod overload;
mod page;
mod sign_in;
mod visitor;

pub use api::{Stats, install_metrics};
use axum::{
    Extension, Router, extract::DefaultBodyLimit, http::StatusCode, middleware, response::Response,
};
use error::Problem;
use headers::{Framers, add_safety_headers};
use metrics_exporter_prometheus::PrometheusHandle;
pub use sign_in::DEFAULT_AGENT;

use crate::runtime::Runtime;

/// Room for the longest allowed text, even with every character escaped.
const BODY_LIMIT: usize = 1 << 20;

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
