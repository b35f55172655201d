//! Reviewing a random sample of closed tickets, and calibrating by what has been labelled.

use askama::Template;
use axum::{
    extract::State,
    http::StatusCode,
    response::{Html, Redirect},
};
use serde::Deserialize;

use super::dashboard::{Scope, query};
use crate::{
    handoff::{Member, Role},
    html::{Audience, Bubble},
    knowledge::{Calibration, Tally},
    runtime::Runtime,
    stats::{Figure, Filter, Stratum},
    ticket::{Ticket, TicketId},
    web::{
        error::{Problem, Reply},
        extract::{Form, Query},
        page::render,
        sign_in::Staff,
    },
};

#[derive(Template)]
#[template(path = "desk_review.html")]
struct Review {
    me: Member,
    drawn: Option<(Ticket, Vec<Bubble>)>,
    figures: Vec<Figure>,
    query: String,
}

pub async fn page(
    State(runtime): State<Runtime>,
    Scope { me, filter }: Scope,
) -> Reply<Html<String>> {
    // A sample of one channel or topic would be taken for a sample of all.
    let filter = Filter { from: filter.from, to: filter.to, ..Filter::default() };
    let (report, mut drawn) = (runtime.report(filter).await?, None);
    for stratum in Stratum::by_need(&report.total) {
        if let Some(ticket) = runtime.store.next_to_review(stratum, &report.filter).await? {
            let bubbles = Audience::Staff.bubbles(&ticket, &runtime.store.log(ticket.id).await?);
            drawn = Some((ticket, bubbles));
            break;
        }
    }
    let figures = report
        .figures()
        .into_iter()
        .filter(|figure| ["accuracy", "needless"].contains(&figure.id))
        .collect();
    render(&Review { me, drawn, figures, query: query(&report.filter) })
}

#[derive(Deserialize)]
pub struct Verdict {
    ticket: TicketId,
    needed: bool,
}

pub async fn judge(
    State(runtime): State<Runtime>,
    Scope { me, filter }: Scope,
    Form(verdict): Form<Verdict>,
) -> Reply<Redirect> {
    runtime.judge(verdict.ticket, me.agent, verdict.needed).await?;
    Ok(Redirect::to(&format!("/desk/review?{}", query(&filter))))
}

#[derive(Deserialize)]
pub struct Goal {
    escalate: Option<f32>,
}

#[derive(Template)]
#[template(path = "desk_calibration.html")]
struct Preview {
    me: Member,
    escalate: f32,
    /// What today's thresholds do with the labelled questions, and what the new ones would.
    outcome: Option<(Tally, Calibration)>,
}

async fn try_out(
    runtime: &Runtime,
    staff: &Staff,
    Goal { escalate }: Goal,
) -> Reply<(f32, Option<(Tally, Calibration)>)> {
    staff.must_be(Role::Manager)?;
    let curator = runtime.curator();
    let escalate = escalate
        .or(curator.calibration().await?.map(|fitted| fitted.escalate))
        .unwrap_or(runtime.settings.knowledge.escalate);
    if !crate::knowledge::ESCALATE.contains(&escalate) {
        return Err(Problem::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            "bad_goal",
            "Give a percentage from 50 to under 100.",
        ));
    }
    runtime.keep_studying().await?;
    Ok((escalate, curator.try_out(escalate).await?))
}

pub async fn preview(
    State(runtime): State<Runtime>,
    staff: Staff,
    Query(goal): Query<Goal>,
) -> Reply<Html<String>> {
    let (escalate, outcome) = try_out(&runtime, &staff, goal).await?;
    render(&Preview { me: staff.me, escalate, outcome })
}

pub async fn apply(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(goal): Form<Goal>,
) -> Reply<Redirect> {
    if let (_, Some((_, fitted))) = try_out(&runtime, &staff, goal).await? {
        runtime.curator().adopt(&staff.me.agent.name, &fitted).await?;
        runtime.keep_studying().await?;
    }
    Ok(Redirect::to("/desk/knowledge"))
}
