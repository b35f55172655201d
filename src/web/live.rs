//! Keeps a page current: server-sent events that carry HTML for the page to put in by id.

use std::time::Duration;

use axum::response::{
    IntoResponse, Response,
    sse::{self, KeepAlive, Sse},
};
use futures_util::stream;
use serde::Deserialize;

use super::error::Reply;
use crate::{
    runtime::Watch,
    ticket::{Event, Logged, Seq, Ticket},
    wording::Wording,
};

/// A busy queue changes far more often than anyone can read.
const PAUSE: Duration = Duration::from_millis(100);

/// What a ticket's page already has.
#[derive(Clone, Deserialize)]
pub struct Shown {
    /// Its last message.
    pub after: Seq,
    pub edition: Option<String>,
}

impl Shown {
    /// Whether the page holds what was since deleted or erased, or is in another language.
    pub fn is_outdated(&self, ticket: &Ticket, news: &[Logged]) -> bool {
        self.edition.as_ref().is_some_and(|shown| *shown != edition(ticket))
            || news.iter().any(|logged| matches!(logged.event, Event::Retracted))
    }
}

/// The query by which a page of this ticket says what it has.
pub fn query(ticket: &Ticket) -> String {
    format!("after={}&edition={}", ticket.seq, edition(ticket))
}

fn edition(ticket: &Ticket) -> String {
    if ticket.erased { "erased".into() } else { Wording::of(ticket).language().to_owned() }
}

pub enum Update {
    /// New messages and the parts that may have changed, and the last message that the page then has.
    Parts(String, Seq),
    /// The page must fetch anew its parts that are marked `data-redrawn`.
    Outdated,
}

/// The stream ends when `view` fails, as when a session has run out.
pub fn stream<F>(watch: Watch, after: Seq, view: impl Fn(Seq) -> F + Send + 'static) -> Response
where
    F: Future<Output = Reply<Update>> + Send,
{
    let events = stream::unfold(Some((watch, view, after, None)), async |state| {
        let (mut watch, view, mut after, last): (_, _, _, Option<String>) = state?;
        loop {
            if last.is_some() {
                tokio::time::sleep(PAUSE).await;
                watch.changed().await.then_some(())?;
            }
            let Update::Parts(html, seq) = view(after).await.ok()? else {
                return Some((sse::Event::default().event("outdated").json_data(()), None));
            };
            after = seq;
            if last.as_ref() != Some(&html) {
                let event = sse::Event::default().json_data(&html);
                return Some((event, Some((watch, view, after, Some(html)))));
            }
        }
    });
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}
