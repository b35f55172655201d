//! The staff pages.

mod actions;
mod chart;
mod dashboard;
mod gaps;
mod incidents;
mod knowledge;
mod privacy;
mod queue;
mod review;
mod search;
mod team;
mod ticket;

use axum::{
    Router,
    response::Response,
    routing::{get, post},
};

use super::{error::Reply, live::Update, sign_in::Staff};
use crate::{
    runtime::{Runtime, Watch},
    ticket::Seq,
};

pub fn routes() -> Router<Runtime> {
    Router::new()
        .route("/desk", get(queue::page))
        .route("/desk/live", get(queue::updates))
        .route("/desk/search", get(search::page))
        .route("/desk/dashboard", get(dashboard::page))
        .route("/desk/dashboard.csv", get(dashboard::csv))
        .route("/desk/dashboard/tickets", get(dashboard::tickets))
        .route("/desk/review", get(review::page).post(review::judge))
        .route("/desk/calibration", get(review::preview).post(review::apply))
        .route("/desk/gaps", get(gaps::page))
        .route("/desk/incidents", get(incidents::page).post(incidents::announce))
        .route("/desk/incidents/dismiss", post(incidents::dismiss))
        .route("/desk/audit", get(privacy::audit_log))
        .route("/desk/tickets/{id}/export", get(privacy::export))
        .route("/desk/tickets/{id}/erase", post(privacy::erase))
        .route("/desk/knowledge", get(knowledge::page))
        .route("/desk/knowledge/corrections", post(knowledge::correct))
        .route("/desk/knowledge/corrections/undo", post(knowledge::undo))
        .route("/desk/knowledge/entries", post(knowledge::write))
        .route("/desk/knowledge/entries/delete", post(knowledge::delete))
        .route("/desk/team", get(team::page).post(team::change))
        .route("/desk/team/links", post(team::invite))
        .route("/desk/availability", post(team::set_own_availability))
        .route("/desk/tickets/{id}", get(ticket::page).post(actions::act))
        .route("/desk/tickets/{id}/claim", post(actions::claim_and_open))
        .route("/desk/tickets/{id}/approvals", post(actions::review))
        .route("/desk/tickets/{id}/memory", post(actions::rewrite_memory))
        .route("/desk/tickets/{id}/suggestion", post(actions::suggest))
        .route("/desk/tickets/{id}/transcript", get(ticket::transcript))
        .route("/desk/tickets/{id}/file", get(ticket::file))
        .route("/desk/tickets/{id}/live", get(ticket::updates))
}

/// A live view that ends when its reader's session does.
fn live<F>(
    watch: Watch,
    runtime: Runtime,
    staff: Staff,
    after: Seq,
    view: impl Fn(Runtime, Staff, Seq) -> F + Clone + Send + 'static,
) -> Response
where
    F: Future<Output = Reply<Update>> + Send,
{
    super::live::stream(watch, after, move |after| {
        let (runtime, staff, view) = (runtime.clone(), staff.clone(), view.clone());
        async move {
            let staff = staff.again(&runtime).await?;
            view(runtime, staff, after).await
        }
    })
}
