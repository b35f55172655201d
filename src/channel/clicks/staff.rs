use super::Click;
use crate::{
    channel::{
        action::Action,
        commands::canned,
        markup::mention,
        response::{Form, Response},
    },
    runtime::{Error, Runtime},
    ticket::{Input, Text},
    wording::ENGLISH,
};

pub async fn clicked(runtime: &Runtime, click: Click<'_>) -> Result<Response, Error> {
    let Click { ticket, action, by, whom, values, typed, key } = click;
    let Some(agent) = by.agent.clone() else { return Ok(ENGLISH.say("refused-not-staff").into()) };
    let form =
        |title, label| Ok(Response::Form(Form::new(action.id(ticket), title, label, &ENGLISH)));
    let picked = values.first().map_or("", String::as_str);
    let mut response = Response::Nothing;
    let input = match (action, typed) {
        (Action::Claim, _) => Input::Claim(agent),
        (Action::Release, _) => Input::Release(agent),
        (Action::Resolve, _) => Input::Resolve(agent),
        (Action::HandBack, _) => Input::HandBack(agent),
        (Action::Move, _) => Input::Move { agent, queue: picked.to_owned() },
        (Action::Reopen, _) => Input::Reopen(agent),
        (Action::Transfer, _) => match whom.and_then(|whom| whom.agent) {
            Some(colleague) => Input::Transfer { agent, to: colleague },
            None => return Ok(ENGLISH.say("name-staff").into()),
        },
        (Action::Canned, _) => match canned(runtime, agent, picked) {
            Ok(input) => input,
            Err(known) => return Ok(known.into()),
        },
        (Action::Review(seq, approved), _) => {
            response = Response::Update {
                status: Some(ENGLISH.review(approved, &mention(by.user()))),
                rows: vec![],
            };
            Input::Review { agent, seq, approved }
        }
        (Action::Reply, Some(text)) => {
            Input::Reply { agent, text: Text::new(text)?, in_thread: false }
        }
        (Action::Reply, None) => return form("card-reply", "card-reply-label"),
        (_, Some(text)) => {
            response = ENGLISH.say("card-noted").into();
            Input::Note { agent, text: Text::new(text)? }
        }
        (_, None) => return form("card-note", "card-note-label"),
    };
    runtime.submit(ticket, input, Some(key)).await?;
    Ok(response)
}
