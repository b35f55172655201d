//! How tickets ended.

use askama::Template;
use axum::{
    extract::State,
    response::{Html, Response},
};

use crate::{
    runtime::Runtime,
    stats::Counts,
    ticket::Agent,
    web::{
        error::Reply,
        live::{self, View},
        page::render,
        sign_in::Staff,
    },
};

#[derive(Template)]
#[template(path = "desk_counts.html", blocks = ["figures"])]
struct CountsPage {
    me: Agent,
    counts: Counts,
}

impl CountsPage {
    async fn load(runtime: &Runtime, me: &Agent) -> Reply<Self> {
        Ok(Self { me: me.clone(), counts: runtime.store.counts().await? })
    }

    fn classes(&self) -> [(&str, i64, &str); 6] {
        let Counts { confirmed, assumed, abandoned, escalated, open, uncounted, .. } = self.counts;
        [
            ("Confirmed", confirmed, "The customer said that the bot solved it."),
            ("Assumed", assumed, "Silence after a cited answer."),
            ("Abandoned", abandoned, "Silence after anything else."),
            ("Escalated", escalated, "Handed to a human, however it ended."),
            ("Open", open, "Still with the bot. Not in the rates yet."),
            ("Uncounted", uncounted, "Only greetings. Never in the rates."),
        ]
    }
}

pub async fn page(State(runtime): State<Runtime>, staff: Staff) -> Reply<Html<String>> {
    render(&CountsPage::load(&runtime, &staff.agent).await?)
}

struct Updates(Runtime, Staff);

impl View for Updates {
    async fn render(&mut self) -> Reply<String> {
        self.1.still_signed_in(&self.0).await?;
        Ok(CountsPage::load(&self.0, &self.1.agent).await?.as_figures().render()?)
    }
}

pub async fn updates(State(runtime): State<Runtime>, staff: Staff) -> Response {
    live::stream(runtime.watch_all(), Updates(runtime, staff))
}
