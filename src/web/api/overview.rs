//! Routes about customers and the figures.

use std::collections::BTreeMap;

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    runtime::Runtime,
    stats::{Counts, Figure, Filter, Report, Slice},
    ticket::{Customer, Platform},
    web::{
        error::Reply,
        extract::{Path, Query},
    },
};

const ACTOR: &str = "the API";

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct CustomerPath {
    /// The ticket's `customer`.
    customer: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Channel {
    /// The ticket's `channel`. The default is `api`.
    #[serde(default)]
    #[param(value_type = Option<String>, nullable = false)]
    channel: Platform,
}

#[derive(Serialize, ToSchema)]
pub struct Memory {
    files: Vec<MemoryFile>,
}

#[derive(Serialize, ToSchema)]
struct MemoryFile {
    path: String,
    text: String,
}

/// Read what Baton remembers of a customer
#[utoipa::path(get, path = "/api/v1/customers/{customer}/memory", tag = "Privacy",
    params(CustomerPath, Channel), responses((status = 200, body = Memory)))]
pub async fn memory(
    State(runtime): State<Runtime>,
    Path(path): Path<CustomerPath>,
    Query(on): Query<Channel>,
) -> Reply<Json<Memory>> {
    let files = runtime.store.memory(&Customer::new(on.channel, &path.customer)?).await?;
    Ok(Json(Memory {
        files: files.into_iter().map(|(path, text)| MemoryFile { path, text }).collect(),
    }))
}

/// Erase a customer
///
/// Closes their tickets, and deletes their text and their memory. Anonymous counts stay.
#[utoipa::path(delete, path = "/api/v1/customers/{customer}", tag = "Privacy",
    params(CustomerPath, Channel), responses((status = 204, description = "Erased")))]
pub async fn erase(
    State(runtime): State<Runtime>,
    Path(path): Path<CustomerPath>,
    Query(on): Query<Channel>,
) -> Reply<StatusCode> {
    runtime.erase(ACTOR, &Customer::new(on.channel, &path.customer)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Export all that is stored about a customer
#[utoipa::path(get, path = "/api/v1/customers/{customer}", tag = "Privacy", params(CustomerPath, Channel),
    responses((status = 200, body = Object)))]
pub async fn export(
    State(runtime): State<Runtime>,
    Path(path): Path<CustomerPath>,
    Query(on): Query<Channel>,
) -> Reply<Json<serde_json::Value>> {
    Ok(Json(runtime.export(ACTOR, &Customer::new(on.channel, &path.customer)?).await?))
}

#[derive(Serialize, ToSchema)]
pub struct Stats {
    #[serde(flatten)]
    counts: Counts,
    figures: BTreeMap<&'static str, Figure>,
    /// Tickets by `reason`, `queue`, `agent` and `score`.
    by: BTreeMap<&'static str, Vec<Slice>>,
    /// By day, or for more than 92 days, by month, as in `2027-01`.
    series: BTreeMap<String, Counts>,
}

impl From<Report> for Stats {
    fn from(report: Report) -> Self {
        Self {
            counts: report.counts(),
            figures: report.figures().into_iter().map(|figure| (figure.id, figure)).collect(),
            by: Report::BREAKDOWNS.map(|kind| (kind, report.breakdown(kind))).into(),
            series: report
                .series
                .iter()
                .map(|(day, counters)| (report.filter.grain().name_of(*day), Counts::of(counters)))
                .collect(),
        }
    }
}

/// Get the dashboard's figures
///
/// Without a period, for all time.
#[utoipa::path(get, path = "/api/v1/stats", tag = "Operations", params(Filter), responses((status = 200, body = Stats)))]
pub async fn stats(
    State(runtime): State<Runtime>,
    Query(filter): Query<Filter>,
) -> Reply<Json<Stats>> {
    Ok(Json(runtime.report(filter).await?.into()))
}
