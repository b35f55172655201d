//! What a button, menu or form does. Each is stored before the platform gets its answer.

mod customer;
mod staff;

use super::{Person, action::Action, response::Response};
use crate::{
    runtime::Runtime,
    ticket::TicketId,
    wording::{ENGLISH, Wording},
};

pub struct Click<'a> {
    pub ticket: TicketId,
    pub action: Action,
    pub by: Person,
    /// Who was picked in a menu of people.
    pub whom: Option<Person>,
    /// What was picked in a menu, or ticked in a form.
    pub values: Vec<String>,
    /// What was typed, if this is a form being submitted.
    pub typed: Option<&'a str>,
    /// The platform's id for this click.
    pub key: String,
}

pub async fn handle(runtime: &Runtime, click: Click<'_>) -> Response {
    let ticket = match runtime.ticket(click.ticket).await {
        Ok(ticket) => ticket,
        Err(error) => return error.explain(&ENGLISH).into(),
    };
    let (wording, response) = match click.action.is_for_staff() {
        true => (ENGLISH, staff::clicked(runtime, click).await),
        false => (Wording::of(&ticket), customer::clicked(runtime, &ticket, click).await),
    };
    response.unwrap_or_else(|error| error.explain(&wording).into())
}
