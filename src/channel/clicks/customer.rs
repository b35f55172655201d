use std::collections::BTreeMap;

use super::Click;
use crate::{
    channel::{
        action::Action,
        commands::{self, Verb},
        controls::{self, Row},
        inbound::moved_key,
        response::{Form, Response},
    },
    memory,
    runtime::{Error, Runtime},
    ticket::{Answer, Input, Rejection, Said, Seq, Ticket},
    wording::Wording,
};

pub async fn clicked(
    runtime: &Runtime,
    ticket: &Ticket,
    click: Click<'_>,
) -> Result<Response, Error> {
    let wording = Wording::of(ticket);
    let as_a_colleague = click.by.is_colleague_in(ticket) && click.action.is_for_colleagues_too();
    if ticket.customer != click.by.customer && !as_a_colleague {
        return Ok(wording.say("refused-not-yours").into());
    }
    if as_a_colleague {
        runtime.refuse_if_blocked(&click.by.customer).await?;
    }
    let used = |label| click.action.used(ticket.id, &wording.say(label));
    let now_showing =
        |buttons| Response::Update { status: None, rows: vec![Row::Buttons(buttons)] };
    let own = async |verb, text| {
        commands::by_customer(
            runtime,
            verb,
            text,
            &ticket.customer,
            Some(ticket),
            click.key.clone(),
        )
        .await
    };
    let (input, key, response) = match (click.action, click.typed) {
        (
            Action::Pick(seq, number, _) | Action::Menu(seq, number) | Action::Other(seq, number),
            _,
        ) => {
            return answer(runtime, ticket, seq, number, click).await;
        }
        (Action::More, _) => {
            return Ok(Response::Whisper(
                wording.say("more-prompt"),
                controls::more(ticket, &wording),
            ));
        }
        (Action::Close, _) => return own(Verb::Close, "").await,
        (Action::Transcript, _) => return own(Verb::Transcript, "").await,
        (Action::Memory, _) => return own(Verb::Memory, "").await,
        (Action::Forget, _) => return own(Verb::Forget, "").await,
        (Action::Remember, Some(text)) => return own(Verb::Remember, text).await,
        (Action::Remember, None) => {
            return Ok(Response::Form(Form::new(
                click.action.id(ticket.id),
                "memory-correct",
                "your-answer",
                &wording,
            )));
        }
        (Action::Score(score), _) => {
            (Input::Score(score), click.key, wording.say("score-thanks").into())
        }
        (Action::Private, _) => {
            let left = ticket
                .thread
                .as_ref()
                .filter(|thread| thread.public)
                .ok_or(Rejection::AlreadyPrivate)?;
            (
                Input::GoPrivate,
                moved_key(ticket.customer.platform, &left.id),
                now_showing(vec![used("continue-privately")]),
            )
        }
        (Action::Rate(seq, solved), _) => {
            let buttons = [used(if solved { "solved-yes" } else { "solved-no" })]
                .into_iter()
                .chain(controls::ways_out(ticket, &wording));
            (
                Input::Feedback { solved, about: Some(seq) },
                click.key,
                now_showing(buttons.collect()),
            )
        }
        _ => (Input::Escalate, click.key, Response::Nothing),
    };
    runtime.submit(ticket.id, input, Some(key)).await?;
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
                begun: text,
                choices: to_tick.map(|choice| choice.label.clone()).collect(),
                ..Form::new(
                    Action::Other(seq, number).id(ticket.id),
                    "your-answer",
                    "something-else",
                    &wording,
                )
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
