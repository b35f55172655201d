//! One ticket: the transcript beside the card, and what staff can do.

use askama::Template;
use axum::{
    extract::State,
    http::{StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use crate::{
    handoff::Card,
    html::{Audience, Bubble},
    runtime::Runtime,
    ticket::{Agent, Input, Seq, Text, Ticket, TicketId},
    web::{
        error::{Problem, Reply},
        extract::{Form, Key, Query, TicketPath},
        live::{self, After, View},
        page::{download, render},
        sign_in::Staff,
    },
    wording::{ENGLISH, Wording},
};

#[derive(Template)]
#[template(path = "desk_ticket.html", blocks = ["messages", "side"])]
struct TicketPage {
    me: Agent,
    ticket: Ticket,
    card: Option<Card>,
    bubbles: Vec<Bubble>,
    words: Wording,
}

impl TicketPage {
    async fn load(runtime: &Runtime, me: &Agent, id: TicketId, after: Seq) -> Reply<Self> {
        let ticket = runtime.ticket(id).await?;
        let log = runtime.store.events(id, 0, ticket.seq).await?;
        let mut bubbles = Audience::Staff
            .bubbles(&ticket, &log[log.partition_point(|logged| logged.seq <= after)..]);
        for bubble in &mut bubbles {
            let kept = bubble
                .message
                .files
                .iter()
                .filter_map(|file| Some((file.name.clone(), file.id.as_ref()?)));
            bubble.downloads = kept
                .map(|(name, file)| (name, Some(format!("/desk/tickets/{id}/file?id={file}"))))
                .collect();
        }
        Ok(Self { me: me.clone(), card: Card::new(&ticket, &log), bubbles, ticket, words: ENGLISH })
    }

    fn is_mine(&self) -> bool {
        self.ticket.assignee().is_some_and(|agent| agent.id == self.me.id)
    }
}

pub async fn page(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Html<String>> {
    render(&TicketPage::load(&runtime, &staff.agent, id, 0).await?)
}

pub async fn transcript(
    State(runtime): State<Runtime>,
    _: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Response> {
    Ok(download(runtime.transcript(&runtime.ticket(id).await?, Audience::Staff).await?))
}

struct Updates {
    runtime: Runtime,
    staff: Staff,
    id: TicketId,
    after: Seq,
}

impl View for Updates {
    async fn render(&mut self) -> Reply<String> {
        self.staff.still_signed_in(&self.runtime).await?;
        let page = TicketPage::load(&self.runtime, &self.staff.agent, self.id, self.after).await?;
        self.after = page.ticket.seq;
        Ok(format!("{}{}", page.as_messages(), page.as_side()))
    }
}

pub async fn updates(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
    Query(After { after }): Query<After>,
) -> Response {
    live::stream(runtime.watch(id), Updates { runtime, staff, id, after })
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    Claim,
    Release,
    Resolve,
    Reply { text: String },
    Note { text: String },
}

pub async fn act(
    State(runtime): State<Runtime>,
    Staff { agent, .. }: Staff,
    TicketPath(id): TicketPath,
    Key(key): Key,
    Form(action): Form<Action>,
) -> Reply<StatusCode> {
    let input = match action {
        Action::Claim => Input::Claim(agent),
        Action::Release => Input::Release(agent),
        Action::Resolve => Input::Resolve(agent),
        Action::Reply { text } => Input::Reply { agent, text: Text::new(&text)?, in_thread: false },
        Action::Note { text } => Input::Note { agent, text: Text::new(&text)? },
    };
    runtime.submit(id, input, key).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn claim_and_open(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Redirect> {
    runtime.submit(id, Input::Claim(staff.agent), None).await?;
    Ok(Redirect::to(&format!("/desk/tickets/{id}")))
}

#[derive(Deserialize)]
pub struct Review {
    seq: Seq,
    approved: bool,
}

pub async fn review(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
    Key(key): Key,
    Form(review): Form<Review>,
) -> Reply<StatusCode> {
    runtime
        .submit(
            id,
            Input::Review { agent: staff.agent, seq: review.seq, approved: review.approved },
            key,
        )
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
pub struct File {
    id: uuid::Uuid,
}

/// Always a download, so that a customer's file never runs as a page of the desk.
pub async fn file(
    State(runtime): State<Runtime>,
    _: Staff,
    TicketPath(id): TicketPath,
    Query(file): Query<File>,
) -> Reply<impl IntoResponse> {
    let missing = || Problem::new(StatusCode::NOT_FOUND, "not_found", "There is no such file.");
    Ok((
        [(header::CONTENT_DISPOSITION, "attachment")],
        runtime.file(id, file.id).await?.ok_or_else(missing)?,
    ))
}
