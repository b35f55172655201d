//! Buttons and modals. Each is stored first and answered after, within Discord's three seconds.

use std::collections::BTreeMap;

use serenity::all::{
    ActionRowComponent, CreateActionRow, CreateInputText, CreateInteractionResponse as Response,
    CreateInteractionResponseMessage, CreateModal, InputTextStyle, Interaction, Member,
    ModalInteraction,
};

use super::{Discord, action::Action, agent, no_pings, render, text};
use crate::{
    runtime::{Error, Runtime},
    ticket::{Input, Rejection, Said, Text, Ticket, TicketId},
    wording::{ENGLISH, clip},
};

struct Click<'a> {
    ticket: TicketId,
    action: Action,
    member: &'a Member,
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
        let (custom_id, member, typed) = match &interaction {
            Interaction::Component(click) => (&click.data.custom_id, click.member.as_ref(), None),
            Interaction::Modal(modal) => {
                (&modal.data.custom_id, modal.member.as_ref(), typed_in(modal))
            }
            _ => return Ok(()),
        };
        let (Some((ticket, action)), Some(member)) = (Action::parse(custom_id), member) else {
            return Ok(());
        };
        let click = Click {
            ticket,
            action,
            member,
            typed,
            key: Some(format!("discord:{}", interaction.id())),
        };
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
        let (input, label) = customer_input(&ticket, click.action)?;
        runtime.submit(ticket.id, input, click.key).await?;
        let Some(label) = label else { return Ok(Response::Acknowledge) };
        let buttons = render::used_buttons(ticket.id, click.action, &label, &ENGLISH);
        Ok(Response::UpdateMessage(response_message().components(buttons)))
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
            (_, Some(text)) => (
                Input::Note { agent, text: Text::new(text)? },
                only_you(&ENGLISH.say("card-noted")),
            ),
            (_, None) => return Ok(note_form(click.ticket)),
        };
        runtime.submit(click.ticket, input, click.key).await?;
        Ok(response)
    }
}

/// The input, and the label to leave behind in place of the message's buttons.
fn customer_input(ticket: &Ticket, action: Action) -> Result<(Input, Option<String>), Rejection> {
    Ok(match action {
        Action::Pick(seq, position) => {
            let open = ticket.open_question().filter(|open| open.seq == seq);
            let question =
                open.and_then(|open| open.questions.first()).ok_or(Rejection::StaleQuestion)?;
            let label =
                question.choices.get(position).ok_or(Rejection::StaleQuestion)?.label.clone();
            let answers = BTreeMap::from([(
                question.text.clone(),
                Said { text: label.clone(), facts: vec![] },
            )]);
            (Input::Answers { seq, answers }, Some(label))
        }
        Action::Rate(seq, solved) => {
            let label = ENGLISH.say(if solved { "solved-yes" } else { "solved-no" });
            (Input::Feedback { solved, about: Some(seq) }, Some(label))
        }
        _ => (Input::Escalate, None),
    })
}

fn note_form(ticket: TicketId) -> Response {
    let field =
        CreateInputText::new(InputTextStyle::Paragraph, ENGLISH.say("card-note-label"), "text");
    let form = CreateModal::new(Action::Note.id(ticket), ENGLISH.say("card-note"));
    Response::Modal(form.components(vec![CreateActionRow::InputText(field)]))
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
