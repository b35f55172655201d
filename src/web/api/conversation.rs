//! The customer's side of a ticket.

use std::{collections::BTreeMap, time::Duration};

use axum::{
    body::Bytes,
    extract::{State, rejection::BytesRejection},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};
use utoipa::{IntoParams, ToSchema};

use super::shapes::{Id, Message, Position, Repeatable, Submitted, Ticket, submit};
use crate::{
    memory,
    runtime::{Opening, Runtime, Upload},
    ticket::{Customer, Input, Platform, Rejection},
    web::{
        error::Reply,
        extract::{Json, Key, Query, TicketPath},
    },
};

const LONGEST_WAIT_SECONDS: f64 = 120.0;

#[derive(Deserialize, ToSchema)]
pub struct NewTicket {
    /// Your own id for the customer.
    customer: String,
    text: String,
}

#[derive(Serialize, ToSchema)]
pub struct Opened {
    id: String,
}

/// Open a ticket
#[utoipa::path(post, path = "/api/v1/tickets", tag = "Customers", params(Repeatable),
    request_body = NewTicket, responses((status = 201, body = Opened)))]
pub async fn open(
    State(runtime): State<Runtime>,
    key: Key,
    Json(body): Json<NewTicket>,
) -> Reply<(StatusCode, axum::Json<Opened>)> {
    let customer = Customer::new(Platform::Api, &body.customer)?;
    let key = key.scoped(&customer);
    let opened = runtime.open(Opening::private(customer, memory::hear(&body.text)?), key).await?;
    Ok((StatusCode::CREATED, axum::Json(Opened { id: opened.ticket.to_string() })))
}

/// Get a ticket's state
#[utoipa::path(get, path = "/api/v1/tickets/{id}", tag = "Customers", params(Id),
    responses((status = 200, body = Ticket)))]
pub async fn ticket(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
) -> Reply<axum::Json<Ticket>> {
    Ok(axum::Json(runtime.ticket(id).await?.into()))
}

#[derive(Deserialize, ToSchema)]
pub struct NewMessage {
    /// At most 32,000 characters.
    text: String,
}

/// Write as the customer
///
/// A resolved ticket reopens.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/messages", tag = "Customers", params(Id, Repeatable),
    request_body = NewMessage, responses((status = 202, body = Position)))]
pub async fn write(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<NewMessage>,
) -> Submitted {
    let input = Input::Message(memory::hear(&body.text)?);
    submit(&runtime, id, input, key, StatusCode::ACCEPTED).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct File {
    /// The file's name.
    name: String,
    /// Words that go with it.
    #[serde(default)]
    text: String,
}

/// Send a file as the customer
///
/// The body is the file itself, up to 7 MiB. A model can read images and PDFs.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/attachments", tag = "Customers", params(Id, File, Repeatable),
    request_body(content_type = "application/octet-stream"), responses((status = 202, body = Position)))]
pub async fn attach(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    Key(key): Key,
    Query(file): Query<File>,
    body: Result<Bytes, BytesRejection>,
) -> Submitted {
    let bytes = Some(body?).filter(|bytes| !bytes.is_empty()).ok_or(Rejection::EmptyText)?;
    let seq = runtime
        .write(id, Upload::new(&file.text, vec![(file.name, Some(bytes.into()))])?, key)
        .await?
        .seq;
    Ok((StatusCode::ACCEPTED, axum::Json(Position { seq })))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Poll {
    /// Only messages past this `seq`.
    #[serde(default)]
    after: i64,
    /// Seconds to wait for one, up to 120.
    #[serde(default)]
    wait: f64,
}

#[derive(Serialize, ToSchema)]
pub struct Messages {
    messages: Vec<Message>,
}

/// Read what the customer sees
///
/// A long ticket comes in pages: ask again from the last `seq` until the list is empty.
#[utoipa::path(get, path = "/api/v1/tickets/{id}/messages", tag = "Customers", params(Id, Poll),
    responses((status = 200, body = Messages)))]
pub async fn messages(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    Query(poll): Query<Poll>,
) -> Reply<axum::Json<Messages>> {
    let wait = Duration::try_from_secs_f64(poll.wait.clamp(0.0, LONGEST_WAIT_SECONDS));
    let deadline = Instant::now() + wait.unwrap_or_default();
    let mut watch = runtime.watch(id);
    loop {
        let messages = runtime.messages(id, poll.after).await?;
        if !messages.is_empty() || timeout_at(deadline, watch.changed()).await != Ok(true) {
            return Ok(axum::Json(Messages {
                messages: messages.into_iter().map(Into::into).collect(),
            }));
        }
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Answers {
    /// The message that asks.
    seq: i64,
    /// For each question's text, a label or free text. Several labels are joined with `", "`.
    answers: BTreeMap<String, String>,
}

/// Answer the bot's questions
///
/// 409 if they have been answered, or the conversation has moved on.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/answers", tag = "Customers", params(Id, Repeatable),
    request_body = Answers, responses((status = 202, body = Position)))]
pub async fn answer(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<Answers>,
) -> Submitted {
    let heard =
        body.answers.into_iter().map(|(question, text)| Ok((question, memory::hear(&text)?)));
    let answers = heard.collect::<Result<_, Rejection>>()?;
    submit(
        &runtime,
        id,
        Input::Answers { seq: body.seq, answers, partial: false },
        key,
        StatusCode::ACCEPTED,
    )
    .await
}

#[derive(Deserialize, ToSchema)]
pub struct Feedback {
    solved: bool,
}

/// Answer "Did that solve it?"
///
/// `true` resolves the ticket. After two answers that did not help, it is handed off.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/feedback", tag = "Customers", params(Id, Repeatable),
    request_body = Feedback, responses((status = 202, body = Position)))]
pub async fn feedback(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<Feedback>,
) -> Submitted {
    submit(
        &runtime,
        id,
        Input::Feedback { solved: body.solved, about: None },
        key,
        StatusCode::ACCEPTED,
    )
    .await
}

/// Press "Talk to a human"
#[utoipa::path(post, path = "/api/v1/tickets/{id}/escalate", tag = "Customers", params(Id, Repeatable),
    responses((status = 202, body = Position)))]
pub async fn escalate(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
) -> Submitted {
    submit(&runtime, id, Input::Escalate, key, StatusCode::ACCEPTED).await
}

#[derive(Deserialize, ToSchema)]
pub struct Score {
    /// From 1 to 5.
    score: u8,
}

/// Score a resolved ticket
///
/// 409 if it is not resolved, or has its score.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/score", tag = "Customers", params(Id, Repeatable),
    request_body = Score, responses((status = 202, body = Position)))]
pub async fn score(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<Score>,
) -> Submitted {
    submit(&runtime, id, Input::Score(body.score), key, StatusCode::ACCEPTED).await
}
