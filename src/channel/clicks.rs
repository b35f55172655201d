//! What a button, menu or form does. Each is stored before the platform gets its answer.

use std::collections::BTreeMap;

use super::{
    action::Action,
    controls::{self, Row},
    inbound::moved_key,
    markup::mention,
};
use crate::{
    memory,
    runtime::{Error, Runtime},
    ticket::{Agent, Answer, Customer, Input, Rejection, Said, Seq, Text, Ticket, TicketId},
    wording::{ENGLISH, Wording},
};

pub struct Click<'a> {
    pub ticket: TicketId,
    pub action: Action,
    pub user: String,
    /// Who clicked, as a customer.
    pub customer: Customer,
    /// Who clicked, if they are staff.
    pub agent: Option<Agent>,
    /// What was picked in a menu, or ticked in a form.
    pub values: Vec<String>,
    /// What was typed, if this is a form being submitted.
    pub typed: Option<&'a str>,
    /// The platform's id for this click.
    pub key: String,
}

pub enum Response {
    Nothing,
    /// Plain text for the one who clicked, and nobody else.
    Whisper(String),
    /// New controls for the clicked message, and perhaps a new status line.
    Update {
        status: Option<String>,
        rows: Vec<Row>,
    },
    Form(Form),
}

pub struct Form {
    pub id: String,
    pub title: String,
    pub label: String,
    pub submit: String,
    /// What was picked before the form opened.
    pub begun: String,
    /// Labels to tick, for a platform that has no menu in its messages.
    pub choices: Vec<String>,
}

pub async fn handle(runtime: &Runtime, click: Click<'_>) -> Response {
    let ticket = match runtime.ticket(click.ticket).await {
        Ok(ticket) => ticket,
        Err(error) => return Response::Whisper(error.explain(&ENGLISH)),
    };
    let (wording, response) = match click.action.is_for_staff() {
        true => (ENGLISH, by_staff(runtime, click).await),
        false => (Wording::of(&ticket), by_customer(runtime, &ticket, click).await),
    };
    response.unwrap_or_else(|error| Response::Whisper(error.explain(&wording)))
}

async fn by_customer(
    runtime: &Runtime,
    ticket: &Ticket,
    click: Click<'_>,
) -> Result<Response, Error> {
    let wording = Wording::of(ticket);
    if ticket.customer != click.customer {
        return Ok(Response::Whisper(wording.say("refused-not-yours")));
    }
    match click.action {
        Action::Pick(seq, number, _) | Action::Menu(seq, number) | Action::Other(seq, number) => {
            answer(runtime, ticket, seq, number, click).await
        }
        Action::Score(score) => {
            runtime.submit(ticket.id, Input::Score(score), Some(click.key)).await?;
            Ok(Response::Whisper(wording.say("score-thanks")))
        }
        Action::Private => {
            let left = ticket
                .thread
                .as_ref()
                .filter(|thread| thread.public)
                .ok_or(Rejection::AlreadyPrivate)?;
            runtime
                .submit(
                    ticket.id,
                    Input::GoPrivate,
                    Some(moved_key(ticket.customer.platform, &left.id)),
                )
                .await?;
            let used = click.action.used(ticket.id, &wording.say("continue-privately"));
            Ok(Response::Update { status: None, rows: vec![Row::Buttons(vec![used])] })
        }
        Action::Rate(seq, solved) => {
            runtime
                .submit(ticket.id, Input::Feedback { solved, about: Some(seq) }, Some(click.key))
                .await?;
            let used = click
                .action
                .used(ticket.id, &wording.say(if solved { "solved-yes" } else { "solved-no" }));
            Ok(Response::Update {
                status: None,
                rows: vec![Row::Buttons(
                    [used].into_iter().chain(controls::ways_out(ticket, &wording)).collect(),
                )],
            })
        }
        _ => runtime
            .submit(ticket.id, Input::Escalate, Some(click.key))
            .await
            .map(|_| Response::Nothing),
    }
}

async fn by_staff(runtime: &Runtime, click: Click<'_>) -> Result<Response, Error> {
    let Some(agent) = click.agent else {
        return Ok(Response::Whisper(ENGLISH.say("refused-not-staff")));
    };
    let (input, response) = match (click.action, click.typed) {
        (Action::Claim, _) => (Input::Claim(agent), Response::Nothing),
        (Action::Release, _) => (Input::Release(agent), Response::Nothing),
        (Action::Resolve, _) => (Input::Resolve(agent), Response::Nothing),
        (Action::Review(seq, approved), _) => {
            let status = Some(ENGLISH.review(approved, &mention(&click.user)));
            (Input::Review { agent, seq, approved }, Response::Update { status, rows: vec![] })
        }
        (_, Some(text)) => (
            Input::Note { agent, text: Text::new(text)? },
            Response::Whisper(ENGLISH.say("card-noted")),
        ),
        (_, None) => {
            let (title, label) = (ENGLISH.say("card-note"), ENGLISH.say("card-note-label"));
            return Ok(Response::Form(Form {
                id: Action::Note.id(click.ticket),
                title,
                label,
                submit: ENGLISH.say("chat-send"),
                begun: String::new(),
                choices: vec![],
            }));
        }
    };
    runtime.submit(click.ticket, input, Some(click.key)).await?;
    Ok(response)
}

/// Stores the answer to question `number` of message `seq`, and shows it in place of its buttons.
async fn answer(
    runtime: &Runtime,
    ticket: &Ticket,
    seq: Seq,
    number: usize,
    click: Click<'_>,
) -> Result<Response, Error> {
    let wording = Wording::of(ticket);
    let mut open = ticket
        .open_question()
        .filter(|open| open.seq == seq)
        .ok_or(Rejection::StaleQuestion)?
        .clone();
    let question = open.questions.get(number).ok_or(Rejection::StaleQuestion)?;
    let positions: Vec<usize> = match click.action {
        Action::Pick(.., position) => vec![position],
        _ => click.values.iter().filter_map(|value| value.parse().ok()).collect(),
    };
    let labels = positions
        .iter()
        .filter_map(|position| Some(question.choices.get(*position)?.label.as_str()));
    let text =
        labels.chain(click.typed.filter(|typed| !typed.is_empty())).collect::<Vec<_>>().join(", ");
    let said = match click.typed {
        Some(_) => memory::hear(&text)?,
        None if text.is_empty() || click.values.iter().any(|value| value == controls::OTHER) => {
            let to_tick = question.choices.iter().filter(|_| question.multi_select);
            return Ok(Response::Form(Form {
                id: Action::Other(seq, number).id(ticket.id),
                title: wording.say("your-answer"),
                label: wording.say("something-else"),
                submit: wording.say("chat-send"),
                begun: text,
                choices: to_tick.map(|choice| choice.label.clone()).collect(),
            }));
        }
        None => Said::label(&text),
    };
    open.answered.push(Answer {
        question: question.text.clone(),
        text: said.text.clone(),
        meaning: None,
        facts: vec![],
    });
    let answers = BTreeMap::from([(question.text.clone(), said)]);
    runtime
        .submit(ticket.id, Input::Answers { seq, answers, partial: true }, Some(click.key))
        .await?;

    let mut rows = controls::for_questions(ticket.id, &open, &wording);
    rows.push(Row::Buttons(controls::ways_out(ticket, &wording)));
    Ok(Response::Update { status: None, rows })
}
