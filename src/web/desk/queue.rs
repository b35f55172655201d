//! Who is waiting, and who is being helped.

use askama::Template;
use axum::{
    extract::State,
    response::{Html, Response},
};

use crate::{
    runtime::Runtime,
    ticket::{Agent, Ticket},
    web::{
        error::Reply,
        live::{self, View},
        page::render,
        sign_in::Staff,
    },
    wording::{ENGLISH, Wording},
};

const SHOWN: i64 = 100;

#[derive(Template)]
#[template(path = "desk_queue.html", blocks = ["lists"])]
struct Queue {
    me: Agent,
    awaiting_approval: Vec<Ticket>,
    lists: [List; 2],
    words: Wording,
}

struct List {
    title: &'static str,
    when_empty: &'static str,
    total: i64,
    tickets: Vec<Ticket>,
}

impl Queue {
    async fn load(runtime: &Runtime, me: &Agent) -> Reply<Self> {
        let list = async |status, title, when_empty| {
            let tickets = runtime.store.with_staff(status, SHOWN).await?;
            anyhow::Ok(List {
                title,
                when_empty,
                total: runtime.store.count_with_staff(status).await?,
                tickets,
            })
        };
        let waiting = list("queued", "Waiting", "Nobody is waiting.").await?;
        let claimed = list("claimed", "Claimed", "No ticket is claimed.").await?;
        let awaiting_approval = runtime.store.awaiting_approval(SHOWN).await?;
        Ok(Self { me: me.clone(), awaiting_approval, lists: [waiting, claimed], words: ENGLISH })
    }
}

pub async fn page(State(runtime): State<Runtime>, staff: Staff) -> Reply<Html<String>> {
    render(&Queue::load(&runtime, &staff.agent).await?)
}

struct Updates(Runtime, Staff);

impl View for Updates {
    async fn render(&mut self) -> Reply<String> {
        self.1.still_signed_in(&self.0).await?;
        Ok(Queue::load(&self.0, &self.1.agent).await?.as_lists().render()?)
    }
}

pub async fn updates(State(runtime): State<Runtime>, staff: Staff) -> Response {
    live::stream(runtime.watch_all(), Updates(runtime, staff))
}
