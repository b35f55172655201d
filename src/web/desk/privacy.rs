//! Exporting and erasing the customer of a ticket, and the audit log.

use askama::Template;
use axum::{
    Json,
    extract::State,
    http::header,
    response::{Html, IntoResponse, Redirect},
};
use serde::Deserialize;

use crate::{
    handoff::{Member, Role},
    runtime::Runtime,
    store::Audited,
    ticket::{Customer, Rejection, TicketId},
    web::{
        error::Reply,
        extract::{Query, TicketPath},
        page::render,
        sign_in::Staff,
    },
};

const PAGE: i64 = 200;

async fn customer_of(runtime: &Runtime, staff: &Staff, id: TicketId) -> Reply<Customer> {
    staff.must_be(Role::Manager)?;
    Ok(Some(runtime.ticket(id).await?)
        .filter(|ticket| !ticket.erased)
        .ok_or(Rejection::Erased)?
        .customer)
}

pub async fn export(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
) -> Reply<impl IntoResponse> {
    let all =
        runtime.export(&staff.me.agent.name, &customer_of(&runtime, &staff, id).await?).await?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment; filename=\"customer.json\"")], Json(all)))
}

pub async fn erase(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Redirect> {
    runtime.erase(&staff.me.agent.name, &customer_of(&runtime, &staff, id).await?).await?;
    Ok(Redirect::to(&format!("/desk/tickets/{id}")))
}

#[derive(Deserialize)]
pub struct Page {
    before: Option<String>,
}

#[derive(Template)]
#[template(path = "desk_audit.html")]
struct Audit {
    me: Member,
    lines: Vec<Audited>,
}

pub async fn audit_log(
    State(runtime): State<Runtime>,
    staff: Staff,
    Query(Page { before }): Query<Page>,
) -> Reply<Html<String>> {
    staff.must_be(Role::Manager)?;
    render(&Audit { lines: runtime.store.audit_log(before.as_deref(), PAGE).await?, me: staff.me })
}
