//! A conversation as one HTML file to keep.

use askama::Template;

use super::Bubble;
use crate::{ticket::Ticket, wording::Wording};

#[derive(Template)]
#[template(path = "transcript.html")]
struct Page<'a> {
    ticket: &'a Ticket,
    bubbles: &'a [Bubble],
    words: &'a Wording,
}

pub struct Transcript {
    pub file_name: String,
    pub html: String,
}

impl Transcript {
    pub fn new(ticket: &Ticket, bubbles: &[Bubble], words: &Wording) -> askama::Result<Self> {
        let html = Page { ticket, bubbles, words }.render()?;
        Ok(Self { file_name: format!("ticket-{}.html", ticket.id.short()), html })
    }
}
