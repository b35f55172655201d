//! The staff pages.

mod counts;
mod queue;
mod ticket;

use axum::{
    Router,
    routing::{get, post},
};

use crate::runtime::Runtime;

pub fn routes() -> Router<Runtime> {
    Router::new()
        .route("/desk", get(queue::page))
        .route("/desk/live", get(queue::updates))
        .route("/desk/counts", get(counts::page))
        .route("/desk/counts/live", get(counts::updates))
        .route("/desk/tickets/{id}", get(ticket::page).post(ticket::act))
        .route("/desk/tickets/{id}/claim", post(ticket::claim_and_open))
        .route("/desk/tickets/{id}/approvals", post(ticket::review))
        .route("/desk/tickets/{id}/transcript", get(ticket::transcript))
        .route("/desk/tickets/{id}/file", get(ticket::file))
        .route("/desk/tickets/{id}/live", get(ticket::updates))
}
