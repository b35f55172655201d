//! A conversation as one HTML file to keep. Whose copy it is depends on the bubbles that it is given.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Response},
};

use super::{bubble::Bubble, error::Reply, page};
use crate::{ticket::Ticket, wording::Wording};

#[derive(Template)]
#[template(path = "transcript.html")]
struct Transcript<'a> {
    ticket: &'a Ticket,
    bubbles: &'a [Bubble],
    words: &'a Wording,
}

pub fn download(ticket: &Ticket, bubbles: &[Bubble], words: &Wording) -> Reply<Response> {
    let disposition = format!("attachment; filename=\"ticket-{}.html\"", ticket.id.short());
    Ok((
        [(header::CONTENT_DISPOSITION, disposition)],
        page::render(&Transcript { ticket, bubbles, words })?,
    )
        .into_response())
}
