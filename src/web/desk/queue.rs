//! Who is waiting, and who is being helped.

use askama::Template;
use axum::{
    extract::State,
    response::{Html, Response},
};
use serde::Deserialize;

use crate::{
    handoff::Member,
    runtime::Runtime,
    ticket::Ticket,
    web::{error::Reply, extract::Query, live::Update, page::render, sign_in::Staff},
};

const SHOWN: i64 = 100;

#[derive(Clone, Deserialize)]
pub struct Filter {
    queue: Option<String>,
}

#[derive(Template)]
#[template(path = "desk_queue.html", blocks = ["lists"])]
struct Queue {
    me: Member,
    /// Each queue's name, and how many wait in it. Empty if there is only one.
    queues: Vec<(String, i64)>,
    chosen: Option<String>,
    /// Bursts that have no notice yet.
    alerts: usize,
    awaiting_approval: Vec<Ticket>,
    lists: [List; 3],
}

struct List {
    title: &'static str,
    /// Without this, an empty list is left out.
    when_empty: &'static str,
    total: i64,
    tickets: Vec<Ticket>,
}

impl Queue {
    async fn load(
        runtime: &Runtime,
        Staff { me, .. }: Staff,
        Filter { queue: chosen }: Filter,
    ) -> Reply<Self> {
        let store = &runtime.store;
        let list = async |status, title, when_empty| {
            let tickets = store.with_staff(status, chosen.as_deref(), SHOWN).await?;
            anyhow::Ok(List {
                title,
                when_empty,
                total: store.count_with_staff(status, chosen.as_deref()).await?,
                tickets,
            })
        };
        let mine = List {
            title: "Yours",
            when_empty: "",
            total: me.load,
            tickets: store.held_by(&me.agent, SHOWN).await?,
        };
        let lists = [
            mine,
            list("queued", "Waiting", "Nobody is waiting.").await?,
            list("claimed", "All claimed", "").await?,
        ];
        let mut queues = vec![];
        for name in runtime.routing.queues.keys().filter(|_| runtime.routing.queues.len() > 1) {
            queues.push((name.clone(), store.count_with_staff("queued", Some(name)).await?));
        }
        Ok(Self {
            alerts: store
                .incidents()
                .await?
                .iter()
                .filter(|incident| incident.notice.is_none() && incident.update.is_none())
                .count(),
            awaiting_approval: store.awaiting_approval(SHOWN).await?,
            me,
            queues,
            chosen,
            lists,
        })
    }
}

pub async fn page(
    State(runtime): State<Runtime>,
    staff: Staff,
    Query(filter): Query<Filter>,
) -> Reply<Html<String>> {
    render(&Queue::load(&runtime, staff, filter).await?)
}

pub async fn updates(
    State(runtime): State<Runtime>,
    staff: Staff,
    Query(filter): Query<Filter>,
) -> Response {
    super::live(runtime.watch_all(), runtime, staff, 0, move |runtime, staff, _| {
        let filter = filter.clone();
        async move {
            Ok(Update::Parts(Queue::load(&runtime, staff, filter).await?.as_lists().render()?, 0))
        }
    })
}
