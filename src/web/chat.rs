//! The customer's chat.

use std::{collections::BTreeMap, net::SocketAddr};

use askama::Template;
use axum::{
    Router,
    body::Bytes,
    extract::{ConnectInfo, DefaultBodyLimit, State, rejection::BytesRejection},
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use axum_extra::extract::CookieJar;
use serde::Deserialize;

use super::{
    address,
    error::{Problem, Reply},
    extract::{Form, Key, Query},
    live::{self, Shown, Update},
    page::{download, render},
    visitor::{self, Own, Visitor},
};
use crate::{
    html::{Audience, Bubble},
    memory,
    runtime::{MAX_FILE_BYTES, Opening, Runtime, Upload},
    ticket::{
        Customer, Input, Logged, Platform, Rejection, Seq, Standing, Status, Ticket, TicketId,
    },
    wording::Wording,
};

const EARLIER_TICKETS: i64 = 20;

pub fn routes() -> Router<Runtime> {
    Router::new()
        .route("/", get(resume))
        .route("/embed", get(embed).post(visitor::identify))
        .route("/chat", get(welcome).post(open))
        .route("/chat/{id}", get(conversation))
        .route("/chat/{id}/live", get(updates))
        .route("/chat/{id}/messages", post(write))
        .route("/chat/{id}/files", post(attach).layer(DefaultBodyLimit::max(MAX_FILE_BYTES)))
        .route("/chat/{id}/answers", post(answer))
        .route("/chat/{id}/feedback", post(rate))
        .route("/chat/{id}/score", post(score))
        .route("/chat/{id}/transcript", get(transcript))
        .route("/chat/{id}/escalate", post(escalate))
}

#[derive(Template)]
#[template(path = "chat_welcome.html")]
struct Welcome {
    earlier: Vec<Ticket>,
    words: Wording,
}

#[derive(Template)]
#[template(path = "chat.html", blocks = ["messages", "state", "controls"])]
struct Conversation {
    ticket: Ticket,
    bubbles: Vec<Bubble>,
    words: Wording,
}

impl Conversation {
    fn new(ticket: Ticket, log: &[Logged]) -> Self {
        let (bubbles, words) = (Audience::Customer.bubbles(&ticket, log), Wording::of(&ticket));
        Self { ticket, bubbles, words }
    }

    /// The answer that the customer has yet to rate.
    fn unrated(&self) -> Option<Seq> {
        match (self.ticket.standing, self.ticket.bot()?) {
            (Standing::Answered(seq), bot) if bot.turn.is_none() => Some(seq),
            _ => None,
        }
    }

    fn offers_human(&self) -> bool {
        matches!(self.ticket.status, Status::Bot(_))
    }
}

async fn resume(State(runtime): State<Runtime>, visitor: Visitor) -> Reply<Response> {
    match runtime.store.tickets_of(&visitor.customer, 1).await?.first() {
        Some(latest) if !latest.is_resolved() => Ok(to_ticket(latest.id).into_response()),
        _ => Ok(welcome(State(runtime), visitor).await.into_response()),
    }
}

async fn welcome(
    State(runtime): State<Runtime>,
    visitor: Visitor,
) -> Reply<(CookieJar, Html<String>)> {
    let earlier = runtime.store.tickets_of(&visitor.customer, EARLIER_TICKETS).await?;
    Ok((
        visitor.jar,
        render(&Welcome {
            earlier,
            words: Wording::in_language(visitor.language.unwrap_or("en")),
        })?,
    ))
}

async fn conversation(State(runtime): State<Runtime>, Own(ticket): Own) -> Reply<Html<String>> {
    let log = runtime.store.events(ticket.id, 0, ticket.seq).await?;
    render(&Conversation::new(ticket, &log))
}

#[derive(Template)]
#[template(path = "chat_embed.html")]
struct Embed;

/// Where the widget's frame begins. It passes on who is signed in to the site around it, if anyone.
async fn embed() -> Reply<Html<String>> {
    render(&Embed)
}

async fn updates(
    State(runtime): State<Runtime>,
    Own(Ticket { id, .. }): Own,
    Query(shown): Query<Shown>,
) -> Response {
    live::stream(runtime.watch(id), shown.after, move |after| {
        let (runtime, shown) = (runtime.clone(), shown.clone());
        async move {
            let ticket = runtime.ticket(id).await?;
            let news =
                runtime.store.events(id, after, ticket.seq - after.clamp(0, ticket.seq)).await?;
            if shown.is_outdated(&ticket, &news) {
                return Ok(Update::Outdated);
            }
            let page = Conversation::new(ticket, &news);
            let parts = format!("{}{}{}", page.as_messages(), page.as_state(), page.as_controls());
            Ok(Update::Parts(parts, page.ticket.seq))
        }
    })
}

#[derive(Deserialize)]
struct Typed {
    text: String,
}

async fn open(
    State(runtime): State<Runtime>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    visitor: Visitor,
    key: Key,
    Form(typed): Form<Typed>,
) -> Reply<(CookieJar, Redirect)> {
    // Anyone can become a new visitor by dropping the cookie, so this limit goes by address.
    let address = address::of_the_client(peer.ip(), &headers);
    runtime.admit(&Customer::new(Platform::Web, &address.to_string())?).await?;
    let key = key.scoped(&visitor.customer);
    let mut said = memory::hear(&typed.text)?;
    said.language = said.language.or(visitor.language);
    let opening = Opening {
        customer_name: visitor.name,
        account: visitor.account,
        ..Opening::private(visitor.customer, said)
    };
    let opened = runtime.open(opening, key).await?;
    Ok((visitor.jar, to_ticket(opened.ticket)))
}

async fn write(
    State(runtime): State<Runtime>,
    Own(ticket): Own,
    key: Key,
    Form(typed): Form<Typed>,
) -> Reply<StatusCode> {
    send(&runtime, &ticket, Input::Message(memory::hear(&typed.text)?), key).await
}

#[derive(Deserialize)]
struct File {
    name: String,
}

async fn attach(
    State(runtime): State<Runtime>,
    Own(ticket): Own,
    Key(key): Key,
    Query(File { name }): Query<File>,
    body: Result<Bytes, BytesRejection>,
) -> Reply<StatusCode> {
    let body = body.map_err(|refusal| match refusal.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => {
            let limit = [("limit", (MAX_FILE_BYTES >> 20).into())];
            Problem::new(status, "bad_body", Wording::of(&ticket).fill("file-too-large", limit))
        }
        _ => refusal.into(),
    })?;
    runtime.write(ticket.id, Upload::new("", vec![(name, Some(body.into()))])?, key).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The form has `seq`, and for question N any number of `choiceN` and a free-text `otherN`.
async fn answer(
    State(runtime): State<Runtime>,
    Own(ticket): Own,
    key: Key,
    Form(fields): Form<Vec<(String, String)>>,
) -> Reply<StatusCode> {
    let values = |name: String| {
        fields.iter().filter(move |(key, _)| *key == name).map(|(_, value)| value.trim())
    };
    let open =
        ticket.open_question().filter(|open| values("seq".into()).eq([open.seq.to_string()]));
    let open = open.ok_or(Rejection::StaleQuestion)?;
    let mut answers = BTreeMap::new();
    for (number, question) in open.questions.iter().enumerate() {
        let chosen = values(format!("choice{number}"))
            .filter_map(|i| question.choices.get(i.parse::<usize>().ok()?));
        let typed = values(format!("other{number}")).filter(|text| !text.is_empty());
        let parts: Vec<_> = chosen.map(|choice| choice.label.as_str()).chain(typed).collect();
        if !parts.is_empty() {
            answers.insert(question.text.clone(), memory::hear(&parts.join(", "))?);
        }
    }
    send(&runtime, &ticket, Input::Answers { seq: open.seq, answers, partial: false }, key).await
}

#[derive(Deserialize)]
struct Rating {
    solved: bool,
    about: Seq,
}

async fn rate(
    State(runtime): State<Runtime>,
    Own(ticket): Own,
    key: Key,
    Form(rating): Form<Rating>,
) -> Reply<StatusCode> {
    send(
        &runtime,
        &ticket,
        Input::Feedback { solved: rating.solved, about: Some(rating.about) },
        key,
    )
    .await
}

#[derive(Deserialize)]
struct Score {
    score: u8,
}

async fn score(
    State(runtime): State<Runtime>,
    Own(ticket): Own,
    key: Key,
    Form(Score { score }): Form<Score>,
) -> Reply<StatusCode> {
    send(&runtime, &ticket, Input::Score(score), key).await
}

async fn transcript(State(runtime): State<Runtime>, Own(ticket): Own) -> Reply<Response> {
    Ok(download(runtime.transcript(&ticket, Audience::Customer).await?))
}

async fn escalate(State(runtime): State<Runtime>, Own(ticket): Own, key: Key) -> Reply<StatusCode> {
    send(&runtime, &ticket, Input::Escalate, key).await
}

async fn send(
    runtime: &Runtime,
    ticket: &Ticket,
    input: Input,
    Key(key): Key,
) -> Reply<StatusCode> {
    runtime.submit(ticket.id, input, key).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn to_ticket(id: TicketId) -> Redirect {
    Redirect::to(&format!("/chat/{id}"))
}
