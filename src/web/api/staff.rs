//! The agent's side of a ticket.

use axum::{extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::shapes::{Id, Position, Repeatable, Submitted, submit};
use crate::{
    memory::PinnedFact,
    runtime::Runtime,
    ticket::{Agent, Input, Text},
    web::{
        error::{Problem, Reply},
        extract::{Json, Key, Path, TicketPath},
    },
};

#[derive(Serialize, ToSchema)]
pub struct Handoff {
    /// `requested` when the customer asked for a human.
    reason: String,
    queue: String,
    /// `low`, `normal`, `high` or `urgent`.
    priority: String,
    summary: String,
    facts: Vec<Fact>,
    checklist: Vec<Step>,
    /// Each answer and action so far, with what came of it.
    tried: Vec<String>,
    /// What still needs doing, besides the checklist.
    open: Vec<String>,
    topics: Vec<String>,
    /// A two-letter code, if the customer has written enough to tell.
    language: Option<String>,
    /// When the first reply is due, if the queue has a target and none has been sent.
    #[schema(format = DateTime)]
    due: Option<String>,
    /// The ids of the customer's other tickets, newest first.
    earlier: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Fact {
    /// A verbatim quote.
    text: String,
    /// The message that it was said in.
    seq: i64,
    kind: String,
    /// Present if a later fact corrected it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    superseded: bool,
}

#[derive(Serialize, ToSchema)]
struct Step {
    step: String,
    done: bool,
}

/// Get the hand-off card
///
/// 404 until the ticket has been handed off.
#[utoipa::path(get, path = "/api/v1/tickets/{id}/handoff", tag = "Staff", params(Id),
    responses((status = 200, body = Handoff)))]
pub async fn handoff(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
) -> Reply<axum::Json<Handoff>> {
    let not_yet = || {
        Problem::new(
            StatusCode::NOT_FOUND,
            "not_handed_off",
            "This ticket has not been handed off.",
        )
    };
    let ticket = runtime.ticket(id).await?;
    let card = runtime.card(&ticket).await?.ok_or_else(not_yet)?;
    let facts = card.facts.into_iter().map(|PinnedFact { fact, superseded }| Fact {
        text: fact.text,
        seq: fact.seq,
        kind: fact.kind.to_string(),
        superseded,
    });
    Ok(axum::Json(Handoff {
        reason: card.handoff.reason.to_string(),
        queue: card.handoff.queue,
        priority: card.handoff.priority.to_string(),
        summary: card.summary,
        tried: card.tried,
        open: card.open,
        topics: ticket.topics,
        language: ticket.language,
        due: card.handoff.target.map(|target| target.due_at.to_string()),
        earlier: card.background.earlier.iter().map(|other| other.id.to_string()).collect(),
        facts: facts.collect(),
        checklist: card
            .checklist
            .into_iter()
            .map(|step| Step { step: step.step, done: step.done })
            .collect(),
    }))
}

#[derive(Deserialize, ToSchema)]
pub struct By {
    /// The agent's name, which the customer sees.
    agent: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Written {
    agent: String,
    text: String,
}

/// Claim a ticket
///
/// 409 if someone else holds it.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/claim", tag = "Staff", params(Id, Repeatable),
    request_body = By, responses((status = 200, body = Position)))]
pub async fn claim(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(by): Json<By>,
) -> Submitted {
    submit(&runtime, id, Input::Claim(Agent::named(&by.agent)?), key, StatusCode::OK).await
}

/// Reply to the customer
///
/// This also claims a ticket that nobody holds.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/replies", tag = "Staff", params(Id, Repeatable),
    request_body = Written, responses((status = 202, body = Position)))]
pub async fn reply(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<Written>,
) -> Submitted {
    let input = Input::Reply {
        agent: Agent::named(&body.agent)?,
        text: Text::new(&body.text)?,
        in_thread: false,
    };
    submit(&runtime, id, input, key, StatusCode::ACCEPTED).await
}

/// Add a note for staff only
#[utoipa::path(post, path = "/api/v1/tickets/{id}/notes", tag = "Staff", params(Id, Repeatable),
    request_body = Written, responses((status = 202, body = Position)))]
pub async fn note(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<Written>,
) -> Submitted {
    let input = Input::Note { agent: Agent::named(&body.agent)?, text: Text::new(&body.text)? };
    submit(&runtime, id, input, key, StatusCode::ACCEPTED).await
}

#[derive(Deserialize, ToSchema)]
pub struct Review {
    agent: String,
    /// From the ticket's `approvals`.
    seq: i64,
    approved: bool,
}

/// Approve or decline an action
///
/// 409 if someone has decided already.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/approvals", tag = "Staff", params(Id, Repeatable),
    request_body = Review, responses((status = 202, body = Position)))]
pub async fn review(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<Review>,
) -> Submitted {
    let input =
        Input::Review { agent: Agent::named(&body.agent)?, seq: body.seq, approved: body.approved };
    submit(&runtime, id, input, key, StatusCode::ACCEPTED).await
}

/// Put a ticket back in the queue
///
/// 409 unless this agent holds it.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/release", tag = "Staff", params(Id, Repeatable),
    request_body = By, responses((status = 200, body = Position)))]
pub async fn release(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(by): Json<By>,
) -> Submitted {
    submit(&runtime, id, Input::Release(Agent::named(&by.agent)?), key, StatusCode::OK).await
}

/// Resolve a ticket
#[utoipa::path(post, path = "/api/v1/tickets/{id}/resolve", tag = "Staff", params(Id, Repeatable),
    request_body = By, responses((status = 200, body = Position)))]
pub async fn resolve(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(by): Json<By>,
) -> Submitted {
    submit(&runtime, id, Input::Resolve(Agent::named(&by.agent)?), key, StatusCode::OK).await
}

/// Close a ticket as spam
///
/// The customer is not told, and it stays out of the rates.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/spam", tag = "Staff", params(Id, Repeatable),
    request_body = By, responses((status = 200, body = Position)))]
pub async fn spam(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(by): Json<By>,
) -> Submitted {
    submit(&runtime, id, Input::Spam(Agent::named(&by.agent)?), key, StatusCode::OK).await
}

#[derive(Deserialize, ToSchema)]
pub struct Transfer {
    agent: String,
    /// The agent who gets it.
    to: Option<String>,
    /// Or else the queue.
    queue: Option<String>,
}

/// Transfer a ticket to an agent or a queue
#[utoipa::path(post, path = "/api/v1/tickets/{id}/transfer", tag = "Staff", params(Id, Repeatable),
    request_body = Transfer, responses((status = 200, body = Position)))]
pub async fn transfer(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(body): Json<Transfer>,
) -> Submitted {
    let input = match (Agent::named(&body.agent)?, body.to, body.queue) {
        (agent, Some(colleague), None) => Input::Transfer { agent, to: Agent::named(&colleague)? },
        (agent, None, Some(queue)) => Input::Move { agent, queue },
        _ => {
            return Err(Problem::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                "bad_body",
                "Give either `to` or `queue`.",
            ));
        }
    };
    submit(&runtime, id, input, key, StatusCode::OK).await
}

/// Give a ticket back to the bot
///
/// 409 if someone else holds it.
#[utoipa::path(post, path = "/api/v1/tickets/{id}/handback", tag = "Staff", params(Id, Repeatable),
    request_body = By, responses((status = 200, body = Position)))]
pub async fn hand_back(
    State(runtime): State<Runtime>,
    TicketPath(id): TicketPath,
    key: Key,
    Json(by): Json<By>,
) -> Submitted {
    submit(&runtime, id, Input::HandBack(Agent::named(&by.agent)?), key, StatusCode::OK).await
}

#[derive(Deserialize, ToSchema)]
pub struct Availability {
    available: bool,
}

/// Say whether tickets can be assigned to an agent
#[utoipa::path(put, path = "/api/v1/agents/{agent}", tag = "Staff", params(("agent" = String, Path, description = "Their name")),
    request_body = Availability, responses((status = 204, description = "Stored")))]
pub async fn set_availability(
    State(runtime): State<Runtime>,
    Path(agent): Path<String>,
    Json(body): Json<Availability>,
) -> Reply<StatusCode> {
    runtime.set_available(&Agent::named(&agent)?, body.available).await?;
    Ok(StatusCode::NO_CONTENT)
}
