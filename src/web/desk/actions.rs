//! What staff can do on a ticket's page.

use axum::{Json, extract::State, http::StatusCode, response::Redirect};
use serde::Deserialize;

use crate::{
    runtime::Runtime,
    ticket::{Input, Rejection, Seq, Text},
    web::{
        error::{Problem, Reply},
        extract::{Form, Key, TicketPath},
        page::Filling,
        sign_in::Staff,
    },
};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    Claim,
    Release,
    Resolve,
    Spam,
    Reopen,
    HandBack,
    Reply {
        text: String,
    },
    Note {
        text: String,
    },
    /// `to` is `agent:ID` or `queue:NAME`.
    Transfer {
        to: String,
    },
    /// Empty text strikes the old fact out.
    Amend {
        old: Option<String>,
        text: String,
    },
}

pub async fn act(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
    Key(key): Key,
    Form(action): Form<Action>,
) -> Reply<StatusCode> {
    let agent = staff.me.agent;
    let input = match action {
        Action::Claim => Input::Claim(agent),
        Action::Release => Input::Release(agent),
        Action::Resolve => Input::Resolve(agent),
        Action::Spam => Input::Spam(agent),
        Action::Reopen => Input::Reopen(agent),
        Action::HandBack => Input::HandBack(agent),
        Action::Reply { text } => Input::Reply { agent, text: Text::new(&text)?, in_thread: false },
        Action::Note { text } => Input::Note { agent, text: Text::new(&text)? },
        Action::Transfer { to } => match to.strip_prefix("queue:") {
            Some(queue) => Input::Move { agent, queue: queue.to_owned() },
            None => {
                let colleague = runtime
                    .store
                    .team()
                    .await?
                    .into_iter()
                    .find(|member| to.strip_prefix("agent:") == Some(&member.agent.id));
                let unknown = || {
                    Problem::new(
                        StatusCode::UNPROCESSABLE_ENTITY,
                        "unknown_agent",
                        "Pick a colleague or a queue.",
                    )
                };
                Input::Transfer { agent, to: colleague.ok_or_else(unknown)?.agent }
            }
        },
        Action::Amend { old: old @ Some(_), text } if text.trim().is_empty() => {
            Input::Amend { agent, old, new: None }
        }
        Action::Amend { old, text } => {
            Input::Amend { agent, old, new: Some(Text::new(&crate::memory::mask(text.trim()))?) }
        }
    };
    runtime.submit(id, input, key).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn claim_and_open(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Redirect> {
    runtime.submit(id, Input::Claim(staff.me.agent), None).await?;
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
            Input::Review { agent: staff.me.agent, seq: review.seq, approved: review.approved },
            key,
        )
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
pub struct MemoryFile {
    path: String,
    text: String,
}

pub async fn rewrite_memory(
    State(runtime): State<Runtime>,
    staff: Staff,
    TicketPath(id): TicketPath,
    Form(file): Form<MemoryFile>,
) -> Reply<StatusCode> {
    let ticket =
        Some(runtime.ticket(id).await?).filter(|ticket| !ticket.erased).ok_or(Rejection::Erased)?;
    runtime.rewrite_memory(&ticket.customer, &file.path, &file.text.replace("\r\n", "\n")).await?;
    runtime
        .store
        .commit_as(&staff.me.agent.name, "edit_memory", format!("ticket {id}"), Default::default())
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn suggest(
    State(runtime): State<Runtime>,
    _: Staff,
    TicketPath(id): TicketPath,
) -> Reply<Json<Filling>> {
    let nothing = || {
        Problem::new(StatusCode::NOT_FOUND, "no_suggestion", "Nothing in the knowledge base fits.")
    };
    let reply = runtime.suggest(&runtime.ticket(id).await?).await?.ok_or_else(nothing)?;
    let titles: String =
        reply.sources.iter().map(|source| format!(" · {}", source.title)).collect();
    Ok(Json(Filling {
        text: reply.text,
        remark: format!("Suggested. Check it before you send it{titles}"),
    }))
}
