use askama::Template;
use axum::{extract::State, response::Html};
use serde::Deserialize;

use crate::{
    handoff::Member,
    runtime::Runtime,
    ticket::{Ticket, VISITOR},
    web::{error::Reply, extract::Query, page::render, sign_in::Staff},
    wording::excerpt,
};

const SHOWN: i64 = 50;
const LONGEST_PHRASE: usize = 200;

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "desk_search.html")]
struct Results {
    me: Member,
    phrase: String,
    tickets: Vec<Ticket>,
}

pub async fn page(
    State(runtime): State<Runtime>,
    Staff { me, .. }: Staff,
    Query(Search { q }): Query<Search>,
) -> Reply<Html<String>> {
    let (phrase, store) = (excerpt(&q, LONGEST_PHRASE), &runtime.store);
    // One after the other, which leaves more connections to live tickets.
    let mut tickets =
        store.tickets_named(phrase.strip_prefix(VISITOR).unwrap_or(&phrase), SHOWN).await?;
    tickets.extend(store.tickets_saying(&phrase, SHOWN).await?);
    tickets.retain(|ticket| !ticket.erased);
    tickets.sort_by_key(|ticket| std::cmp::Reverse(ticket.id.0));
    tickets.dedup_by_key(|ticket| ticket.id);
    tickets.truncate(SHOWN as usize);
    render(&Results { me, phrase, tickets })
}
