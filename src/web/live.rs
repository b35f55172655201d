//! Keeps a page current: server-sent events that carry HTML for the page to put in by id.

use std::{convert::Infallible, time::Duration};

use axum::response::{
    IntoResponse, Response,
    sse::{Event, KeepAlive, Sse},
};
use futures_util::stream;
use serde::Deserialize;

use super::error::Reply;
use crate::{runtime::Watch, ticket::Seq};

/// A busy queue changes far more often than anyone can read.
const PAUSE: Duration = Duration::from_millis(100);

/// The last message that the page already has.
#[derive(Deserialize)]
pub struct After {
    pub after: Seq,
}

/// `view` gives the new messages and the parts of the page that may have changed, and the last
/// message that the page then has. The stream ends when it fails, as when a session has run out.
pub fn stream<F>(watch: Watch, after: Seq, view: impl Fn(Seq) -> F + Send + 'static) -> Response
where
    F: Future<Output = Reply<(String, Seq)>> + Send,
{
    let events = stream::unfold(
        (watch, view, after, None),
        async |(mut watch, view, mut after, last): (_, _, _, Option<String>)| {
            loop {
                if last.is_some() {
                    tokio::time::sleep(PAUSE).await;
                    watch.changed().await.then_some(())?;
                }
                let html;
                (html, after) = view(after).await.ok()?;
                if last.as_ref() != Some(&html) {
                    let event = Event::default().json_data(&html).ok()?;
                    return Some((Ok::<_, Infallible>(event), (watch, view, after, Some(html))));
                }
            }
        },
    );
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}
