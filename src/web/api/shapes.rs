//! The API's own names for things, apart from the stored ones so that either can change alone.

use axum::{Json, http::StatusCode};
use serde::Serialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    runtime::Runtime,
    ticket::{self, Input, Meaning, Seq, TicketId},
    web::{error::Reply, extract::Key},
    wording::{self, Sender},
};

/// Describes the path of a ticket's routes.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
#[expect(dead_code, reason = "only its description is used")]
pub struct Id {
    /// The ticket's id.
    id: String,
}

/// Describes the header that every POST honours.
#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
#[expect(dead_code, reason = "only its description is used")]
pub struct Repeatable {
    /// A repeat with the same key returns the first result and does nothing.
    #[param(rename = "Idempotency-Key", nullable = false)]
    key: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Position {
    /// Where the input stands in the ticket. Pass it as `after` to get what follows.
    #[schema(value_type = i64)]
    pub seq: Seq,
}

pub type Submitted = Reply<(StatusCode, Json<Position>)>;

pub async fn submit(
    runtime: &Runtime,
    id: TicketId,
    input: Input,
    Key(key): Key,
    status: StatusCode,
) -> Submitted {
    Ok((status, Json(Position { seq: runtime.submit(id, input, key).await?.seq })))
}

#[derive(Serialize, ToSchema)]
pub struct Ticket {
    id: String,
    customer: String,
    /// `api`, `web`, `discord` or `slack`.
    channel: String,
    /// Your own id for their account, and its tier, where those are known.
    account: Option<String>,
    tier: Option<String>,
    /// `bot`, `queued`, `claimed` or `resolved`.
    state: &'static str,
    queue: Option<String>,
    assignee: Option<String>,
    /// The class that the ticket counts in now, as in the stats.
    outcome: String,
    /// Whether the bot is working out a reply.
    typing: bool,
    /// Actions that wait for staff.
    approvals: Vec<Approval>,
    /// What the model has cost, in US dollars.
    cost: f64,
    /// What the customer gave it, from 1 to 5.
    score: Option<u8>,
}

#[derive(Serialize, ToSchema)]
struct Approval {
    seq: i64,
    tool: String,
    /// Exactly what the tool will be sent.
    #[schema(value_type = Object)]
    arguments: serde_json::Value,
}

impl From<ticket::Ticket> for Ticket {
    fn from(ticket: ticket::Ticket) -> Self {
        let approval = |waiting: &ticket::Approval| {
            let ticket::ToolCall { tool, arguments } = waiting.call.clone();
            Approval { seq: waiting.seq, tool, arguments }
        };
        Self {
            approvals: ticket.waiting_approvals().map(approval).collect(),
            score: ticket.score,
            cost: ticket.record.usage.micros as f64 / 1e6,
            id: ticket.id.to_string(),
            channel: ticket.customer.platform.to_string(),
            state: ticket.status.name(),
            assignee: ticket.assignee().map(|agent| agent.id.clone()),
            outcome: ticket.outcome().to_string(),
            typing: ticket.running_turn().is_some(),
            queue: ticket.handoff.map(|handoff| handoff.queue),
            account: ticket.account.id,
            tier: ticket.account.tier,
            customer: ticket.customer.id,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Message {
    /// Rises, and may skip.
    #[schema(value_type = i64)]
    seq: Seq,
    from: Sender,
    /// Markdown from the bot, plain text from anyone else.
    text: String,
    #[schema(format = DateTime)]
    at: String,
    /// The agent's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// The main source first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sources: Vec<Source>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    questions: Vec<Question>,
    /// The routes to offer as buttons with it: `feedback` and `escalate`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actions: Vec<&'static str>,
}

#[derive(Serialize, ToSchema)]
struct Source {
    id: String,
    title: String,
    url: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Question {
    question: String,
    header: String,
    multi_select: bool,
    options: Vec<Choice>,
}

#[derive(Serialize, ToSchema)]
struct Choice {
    label: String,
    description: String,
    /// The id of the entry that it stands for.
    source: Option<String>,
}

impl From<wording::Message> for Message {
    fn from(message: wording::Message) -> Self {
        let actions = [
            message.asks_if_solved.then_some("feedback"),
            message.offers_human.then_some("escalate"),
        ];
        let source = |ticket::Source { id, title, url }| Source { id, title, url };
        Self {
            seq: message.seq,
            from: message.from,
            text: message.text,
            at: message.at.to_string(),
            name: message.name,
            sources: message.sources.into_iter().map(source).collect(),
            questions: message.questions.into_iter().map(Into::into).collect(),
            actions: actions.into_iter().flatten().collect(),
        }
    }
}

impl From<ticket::Question> for Question {
    fn from(ticket::Question { text, header, multi_select, choices }: ticket::Question) -> Self {
        let option = |ticket::Choice { label, description, meaning }| {
            let source = match meaning {
                Meaning::Entry { id, .. } => Some(id),
                Meaning::NoneOfThese | Meaning::Label => None,
            };
            Choice { label, description, source }
        };
        Self {
            question: text,
            header,
            multi_select,
            options: choices.into_iter().map(option).collect(),
        }
    }
}
