use askama::Template;
use axum::{
    extract::State,
    response::{Html, Redirect},
};
use serde::Deserialize;

use crate::{
    handoff::Member,
    runtime::Runtime,
    store::Incident,
    ticket::Text,
    web::{error::Reply, extract::Form, page::render, sign_in::Staff},
};

#[derive(Template)]
#[template(path = "desk_incidents.html")]
struct Incidents {
    me: Member,
    /// Each with what its first customers wrote, and how many have its notice.
    open: Vec<(Incident, Vec<String>, i64)>,
}

pub async fn page(State(runtime): State<Runtime>, Staff { me, .. }: Staff) -> Reply<Html<String>> {
    let mut open = vec![];
    for incident in
        runtime.store.incidents().await?.into_iter().filter(|incident| incident.update.is_none())
    {
        let (subjects, told) = (
            runtime.subjects_of(&incident).await?,
            runtime.store.count_in_incident(&incident.id).await?,
        );
        open.push((incident, subjects, told));
    }
    render(&Incidents { me, open })
}

#[derive(Deserialize)]
pub struct Announcement {
    id: Option<String>,
    #[serde(default)]
    phrases: String,
    text: String,
    #[serde(default)]
    closes: bool,
}

pub async fn announce(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(form): Form<Announcement>,
) -> Reply<Redirect> {
    runtime
        .announce_incident(
            &staff.me.agent,
            form.id.as_deref(),
            &form.phrases,
            Text::new(&form.text)?,
            form.closes,
        )
        .await?;
    Ok(Redirect::to("/desk/incidents"))
}

#[derive(Deserialize)]
pub struct Alert {
    id: String,
}

pub async fn dismiss(
    State(runtime): State<Runtime>,
    staff: Staff,
    Form(alert): Form<Alert>,
) -> Reply<Redirect> {
    runtime.dismiss_incident(&staff.me.agent, &alert.id).await?;
    Ok(Redirect::to("/desk/incidents"))
}
