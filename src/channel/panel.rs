//! A message with a button that opens a ticket in a private thread, by way of a form.

use super::{
    controls::{Button, Row, Style},
    response::{Form, Response},
};
use crate::{
    config::SupportChannel,
    memory,
    runtime::{Error, Opening, Runtime, passes},
    ticket::{Customer, FactKind, Found, Thread, Ticket},
    wording::ENGLISH,
};

/// The id of the button, and of its form.
pub const PANEL: &str = "panel";
const RECENT: i64 = 50;

/// Its plain text, and its button.
pub fn message(channel: &SupportChannel) -> (String, Vec<Row>) {
    let button =
        Button { id: PANEL.into(), label: ENGLISH.say("panel-button"), style: Style::Primary };
    (
        channel.panel.clone().unwrap_or_else(|| ENGLISH.say("panel-text")),
        vec![Row::Buttons(vec![button])],
    )
}

pub struct Intake<'a> {
    pub customer: Customer,
    pub name: Option<String>,
    pub text: &'a str,
    /// What was typed in the field with this id.
    pub field: &'a (dyn Fn(&str) -> Option<&'a str> + Sync),
}

/// `channel` is `None` where a panel takes no tickets, and `intake` until its form has been sent.
pub async fn clicked(
    runtime: &Runtime,
    channel: Option<&SupportChannel>,
    intake: Option<Intake<'_>>,
) -> Response {
    match (channel, intake) {
        (None, _) => ENGLISH.say("panel-closed").into(),
        (Some(channel), None) => Response::Form(Form {
            fields: channel.intake.clone(),
            ..Form::new(PANEL.into(), "panel-button", "chat-welcome", &ENGLISH)
        }),
        (Some(channel), Some(intake)) => match open(runtime, channel, intake).await {
            Ok(()) => ENGLISH.say("panel-opened").into(),
            Err(error) => error.explain(&ENGLISH).into(),
        },
    }
}

/// The ticket is stored at once. Its thread is opened by the first delivery.
async fn open(
    runtime: &Runtime,
    channel: &SupportChannel,
    intake: Intake<'_>,
) -> Result<(), Error> {
    let Intake { customer, name, text, field } = intake;
    let filled = channel.intake.iter().enumerate().filter_map(|(position, label)| {
        let value =
            field(&position.to_string()).map(str::trim).filter(|value| !value.is_empty())?;
        Some(format!("{label}: {value}"))
    });
    let filled: Vec<_> = filled.collect();
    let mut said = memory::hear(format!("{text}\n{}", filled.join("\n")).trim_end())?;
    // The fields are pinned whole, unless masking has changed them.
    for line in filled.into_iter().filter(|line| said.text.contains(line)) {
        said.facts.retain(|found| !line.contains(&found.text));
        said.facts.push(Found { kind: FactKind::Field, text: line });
    }
    // The same form sent again is the same ticket, until one of theirs has been resolved.
    let resolved =
        runtime.store.tickets_of(&customer, RECENT).await?.into_iter().find(Ticket::is_resolved);
    let key =
        passes::hash(format!("{customer} {:?} {}", resolved.map(|ticket| ticket.id), said.text));
    let opening = Opening {
        customer_name: name,
        account: channel.account(),
        thread: Some(Thread::private_in(channel.id.clone())),
        ..Opening::private(customer, said)
    };
    runtime.open(opening, Some(key)).await.map(drop)
}
