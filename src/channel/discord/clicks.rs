//! Buttons, menus and modals. Each is stored first and answered after, within Discord's three seconds.

use std::collections::BTreeMap;

use serenity::all::{
    ActionRowComponent, ComponentInteractionDataKind, CreateActionRow, CreateInputText,
    CreateInteractionResponse as Response, CreateInteractionResponseMessage, CreateModal,
    InputTextStyle, Interaction, Member, Mentionable, ModalInteraction,
};

use super::{Discord, action::Action, agent, no_pings, render, text};
use crate::{
    memory,
    runtime::{Error, Runtime},
    ticket::{Answer, Input, Rejection, Said, Seq, Text, Ticket, TicketId},
    wording::{ENGLISH, clip},
};

struct Click<'a> {
    ticket: TicketId,
    action: Action,
    member: &'a Member,
    /// What was picked in a menu.
    values: &'a [String],
    /// What was typed, if this is a modal being submitted.
    typed: Option<&'a str>,
    key: Option<String>,
}

impl Discord {
    pub(super) async fn on_interaction(
        &self,
        runtime: &Runtime,
        interaction: Interaction,
    ) -> serenity::Result<()> {
        let (custom_id, member, values, typed) = match &interaction {
            Interaction::Component(click) => {
                let values = match &click.data.kind {
                    ComponentInteractionDataKind::StringSelect { values } => values.as_slice(),
                    _ => &[],
                };
                (&click.data.custom_id, click.member.as_ref(), values, None)
            }
            Interaction::Modal(modal) => {
                (&modal.data.custom_id, modal.member.as_ref(), &[][..], typed_in(modal))
            }
            _ => return Ok(()),
        };
        let (Some((ticket, action)), Some(member)) = (Action::parse(custom_id), member) else {
            return Ok(());
        };
        let key = Some(format!("discord:{}", interaction.id()));
        let click = Click { ticket, action, member, values, typed, key };
        let response = match action.is_for_staff() {
            true => self.staff_click(runtime, click).await,
            false => self.customer_click(runtime, click).await,
        };
        let response = response.unwrap_or_else(|error| only_you(&error.explain(&ENGLISH)));
        self.http
            .create_interaction_response(interaction.id(), interaction.token(), &response, vec![])
            .await
    }

    async fn customer_click(&self, runtime: &Runtime, click: Click<'_>) -> Result<Response, Error> {
        let ticket = runtime.ticket(click.ticket).await?;
        if ticket.customer != self.customer(click.member.user.id) {
            return Ok(only_you(&ENGLISH.say("refused-not-yours")));
        }
        match click.action {
            Action::Pick(seq, number, _)
            | Action::Menu(seq, number)
            | Action::Other(seq, number) => answer(runtime, &ticket, seq, number, click).await,
            Action::Rate(seq, solved) => {
                runtime
                    .submit(ticket.id, Input::Feedback { solved, about: Some(seq) }, click.key)
                    .await?;
                let label = ENGLISH.say(if solved { "solved-yes" } else { "solved-no" });
                let left = vec![
                    render::used_button(ticket.id, click.action, &label),
                    render::human_button(ticket.id, &ENGLISH),
                ];
                Ok(Response::UpdateMessage(
                    response_message().components(vec![CreateActionRow::Buttons(left)]),
                ))
            }
            _ => runtime
                .submit(ticket.id, Input::Escalate, click.key)
                .await
                .map(|_| Response::Acknowledge),
        }
    }

    async fn staff_click(&self, runtime: &Runtime, click: Click<'_>) -> Result<Response, Error> {
        if !click.member.roles.contains(&self.staff) {
            return Ok(only_you(&ENGLISH.say("refused-not-staff")));
        }
        let agent = agent(&click.member.user, click.member.nick.as_deref());
        let (input, response) = match (click.action, click.typed) {
            (Action::Claim, _) => (Input::Claim(agent), Response::Acknowledge),
            (Action::Release, _) => (Input::Release(agent), Response::Acknowledge),
            (Action::Resolve, _) => (Input::Resolve(agent), Response::Acknowledge),
            (Action::Review(seq, approved), _) => {
                let verdict = ENGLISH.review(approved, &click.member.mention().to_string());
                (
                    Input::Review { agent, seq, approved },
                    Response::UpdateMessage(response_message().content(verdict).components(vec![])),
                )
            }
            (_, Some(text)) => (
                Input::Note { agent, text: Text::new(text)? },
                only_you(&ENGLISH.say("card-noted")),
            ),
            (_, None) => {
                return Ok(form(Action::Note.id(click.ticket), "card-note", "card-note-label", ""));
            }
        };
        runtime.submit(click.ticket, input, click.key).await?;
        Ok(response)
    }
}

/// Stores the answer to question `number` of message `seq`, and shows it in place of its buttons.
async fn answer(
    runtime: &Runtime,
    ticket: &Ticket,
    seq: Seq,
    number: usize,
    click: Click<'_>,
) -> Result<Response, Error> {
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
    let labels = labels.collect::<Vec<_>>().join(", ");
    let said = match click.typed {
        Some(typed) => memory::hear(typed)?,
        None if labels.is_empty() || click.values.iter().any(|value| value == render::OTHER) => {
            return Ok(form(
                Action::Other(seq, number).id(ticket.id),
                "something-else",
                "your-answer",
                &labels,
            ));
        }
        None => Said::label(&labels),
    };
    open.answered.push(Answer {
        question: question.text.clone(),
        text: said.text.clone(),
        meaning: None,
        facts: vec![],
    });
    let answers = BTreeMap::from([(question.text.clone(), said)]);
    runtime.submit(ticket.id, Input::Answers { seq, answers, partial: true }, click.key).await?;

    let mut rows = render::question_rows(ticket.id, &open, &ENGLISH);
    rows.push(CreateActionRow::Buttons(vec![render::human_button(ticket.id, &ENGLISH)]));
    Ok(Response::UpdateMessage(response_message().components(rows)))
}

fn form(custom_id: String, title: &str, label: &str, begun: &str) -> Response {
    let mut field = CreateInputText::new(InputTextStyle::Paragraph, ENGLISH.say(label), "text");
    if !begun.is_empty() {
        field = field.value(format!("{begun}, "));
    }
    Response::Modal(
        CreateModal::new(custom_id, ENGLISH.say(title))
            .components(vec![CreateActionRow::InputText(field)]),
    )
}

fn typed_in(modal: &ModalInteraction) -> Option<&str> {
    modal.data.components.iter().flat_map(|row| &row.components).find_map(|component| {
        match component {
            ActionRowComponent::InputText(input) => input.value.as_deref(),
            _ => None,
        }
    })
}

fn only_you(notice: &str) -> Response {
    Response::Message(
        response_message()
            .ephemeral(true)
            .content(clip(&text::escape(notice), text::CONTENT_LIMIT)),
    )
}

fn response_message() -> CreateInteractionResponseMessage {
    CreateInteractionResponseMessage::new().allowed_mentions(no_pings())
}
