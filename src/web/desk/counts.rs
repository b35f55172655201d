//! How tickets ended.

use askama::Template;
use axum::{
    extract::State,
    response::{Html, Response},
};

use crate::{
    handoff::{Member, Role},
    runtime::Runtime,
    stats::Counts,
    web::{error::Reply, page::render, sign_in::Staff},
};

#[derive(Template)]
#[template(path = "desk_counts.html", blocks = ["figures"])]
struct CountsPage {
    me: Member,
    counts: Counts,
}

impl CountsPage {
    async fn load(runtime: &Runtime, staff: Staff) -> Reply<Self> {
        staff.must_be(Role::Manager)?;
        Ok(Self { me: staff.me, counts: runtime.store.counts().await? })
    }

    fn classes(&self) -> [(&str, i64, &str); 6] {
        let Counts { confirmed, assumed, abandoned, escalated, open, uncounted, .. } = self.counts;
        [
            ("Confirmed", confirmed, "The customer said that the bot solved it."),
            ("Assumed", assumed, "Silence after a cited answer."),
            ("Abandoned", abandoned, "Silence after anything else."),
            ("Escalated", escalated, "Handed to a human, however it ended."),
            ("Open", open, "Still with the bot. Not in the rates yet."),
            ("Uncounted", uncounted, "Only greetings, or shadow mode. Never in the rates."),
        ]
    }
}

pub async fn page(State(runtime): State<Runtime>, staff: Staff) -> Reply<Html<String>> {
    render(&CountsPage::load(&runtime, staff).await?)
}

pub async fn updates(State(runtime): State<Runtime>, staff: Staff) -> Reply<Response> {
    staff.must_be(Role::Manager)?;
    Ok(super::live(runtime.watch_all(), runtime, staff, 0, |runtime, staff, _| async move {
        Ok((CountsPage::load(&runtime, staff).await?.as_figures().render()?, 0))
    }))
}
