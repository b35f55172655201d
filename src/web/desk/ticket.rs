//! One ticket: the transcript beside the card.

use askama::Template;
use axum::{
    extract::State,
    http::{StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use serde::Deserialize;

use crate::{
    handoff::{Background, Card, Member},
    html::{Audience, Bubble},
    memory::{self, PinnedFact},
    runtime::Runtime,
    ticket::{Logged, Ticket, TicketId},
    web::{
        error::{Problem, Reply},
        extract::{Query, TicketPath},
        live::{Shown, Update},
        page::{download, render},
        sign_in::Staff,
    },
    wording::{ENGLISH, Wording},
};

#[derive(Template)]
#[template(path = "desk_ticket.html", blocks = ["messages", "status", "story", "facts", "progress", "customer"])]
struct TicketPage {
    me: Member,
    /// Whom it can be transferred to.
    team: Vec<Member>,
    runtime: Runtime,
    facts: Vec<PinnedFact>,
    background: Background,
    ticket: Ticket,
    card: Option<Card>,
    bubbles: Vec<Bubble>,
    words: Wording,
}

impl TicketPage {
    /// It shows the messages of `news`, which is the end of `log`.
    async fn load(
        runtime: &Runtime,
        me: Member,
        ticket: Ticket,
        log: &[Logged],
        news: &[Logged],
    ) -> Reply<Self> {
        let (id, mut bubbles) = (ticket.id, Audience::Staff.bubbles(&ticket, news));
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
        Ok(Self {
            me,
            team: runtime.store.team().await?,
            runtime: runtime.clone(),
            facts: memory::pinned(log),
            background: runtime.background(&ticket).await?,
            card: Card::new(&ticket, log, Background::default()),
            bubbles,
            ticket,
            words: ENGLISH,
        })
    }

    /// Their files, and one for staff to begin if there is none.
    fn editable_memory(&self) -> Vec<(String, String)> {
        let mut files = self.background.memory.clone();
        files.extend(
            files.is_empty().then(|| (format!("{}/from-staff.md", memory::ROOT), String::new())),
        );
        files
    }

    fn is_mine(&self) -> bool {
        self.ticket.assignee().is_some_and(|agent| agent.id == self.me.agent.id)
    }
}

pub async fn page(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Html<String>> {
    let ticket = runtime.ticket(id).await?;
    let log = runtime.store.events(id, 0, ticket.seq).await?;
    render(&TicketPage::load(&runtime, staff.me, ticket, &log, &log).await?)
}

pub async fn transcript(
    State(runtime): State<Runtime>,
    _: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Response> {
    Ok(download(runtime.transcript(&runtime.ticket(id).await?, Audience::Staff).await?))
}

pub async fn updates(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
    Query(shown): Query<Shown>,
) -> Response {
    super::live(runtime.watch(id), runtime, staff, shown.after, move |runtime, staff, after| {
        update(runtime, staff, id, Shown { after, ..shown.clone() })
    })
}

async fn update(runtime: Runtime, staff: Staff, id: TicketId, shown: Shown) -> Reply<Update> {
    let ticket = runtime.ticket(id).await?;
    let log = runtime.store.events(id, 0, ticket.seq).await?;
    let news = &log[log.partition_point(|logged| logged.seq <= shown.after)..];
    if shown.is_outdated(&ticket, news) {
        return Ok(Update::Outdated);
    }
    let page = TicketPage::load(&runtime, staff.me, ticket, &log, news).await?;
    let side = format!(
        "{}{}{}{}{}",
        page.as_status(),
        page.as_story(),
        page.as_facts(),
        page.as_progress(),
        page.as_customer()
    );
    Ok(Update::Parts(format!("{}{side}", page.as_messages()), page.ticket.seq))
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
