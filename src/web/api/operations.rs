//! Routes for those who run Baton.

use std::time::Duration;

use anyhow::Context;
use axum::{Extension, Json, extract::State};
use metrics::gauge;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{runtime::Runtime, web::error::Reply};

pub fn install_metrics() -> anyhow::Result<PrometheusHandle> {
    let buckets = [0.001, 0.005, 0.02, 0.1, 0.5, 2.0, 10.0, 60.0];
    let handle = PrometheusBuilder::new().set_buckets(&buckets)?.install_recorder()?;
    let upkeep = handle.clone();
    // Samples pile up until they are folded into their buckets.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            upkeep.run_upkeep();
        }
    });
    Ok(handle)
}

/// Metrics in Prometheus's text format
#[utoipa::path(get, path = "/metrics", tag = "Operations", responses((status = 200, body = String)))]
pub async fn metrics(
    State(runtime): State<Runtime>,
    Extension(handle): Extension<PrometheusHandle>,
) -> Reply<String> {
    gauge!("baton_queued_tickets")
        .set(runtime.store.count_with_staff("queued", None).await? as f64);
    gauge!("baton_outbox_size").set(runtime.store.outbox_size().await? as f64);
    gauge!("baton_backlog").set(runtime.backlog() as f64);
    gauge!("baton_sync_failed").set(u8::from(runtime.library().failure().is_some()));
    if runtime.settings.redis_url.is_some() {
        gauge!("baton_redis_up").set(u8::from(runtime.peers.is_connected()));
    }
    Ok(handle.render())
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    status: &'static str,
}

/// Check that Baton is up
///
/// Needs no token. Baton answers no request before the knowledge base is searchable.
#[utoipa::path(get, path = "/healthz", tag = "Operations", responses((status = 200, body = Health)))]
pub async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Check that Baton can take work
///
/// Needs no token. 503 while the database does not answer.
#[utoipa::path(get, path = "/readyz", tag = "Operations", responses((status = 200, body = Health)))]
pub async fn readiness(State(runtime): State<Runtime>) -> Reply<Json<Health>> {
    tokio::time::timeout(Duration::from_secs(2), runtime.store.ping())
        .await
        .context("the database did not answer")??;
    Ok(health().await)
}
