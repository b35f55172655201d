//! Interactions, each answered within Discord's three seconds.

use serenity::all::{
    ActionRowComponent, ComponentInteractionDataKind, CreateActionRow, CreateInputText,
    CreateInteractionResponse, CreateInteractionResponseMessage, CreateModal, InputTextStyle,
    Interaction, InteractionResponseFlags, ModalInteraction,
};

use super::{Discord, no_pings, panel::PANEL, render};
use crate::{
    channel::{
        action::Action,
        clicks::{self, Click, Form, Response},
        markup::Markup,
    },
    runtime::{Error, Runtime},
    wording::{ENGLISH, clip},
};

impl Discord {
    pub(super) async fn on_interaction(
        &self,
        runtime: &Runtime,
        interaction: Interaction,
    ) -> serenity::Result<()> {
        let told = |result: Result<String, Error>| {
            translate(Response::Whisper(result.unwrap_or_else(|error| error.explain(&ENGLISH))))
        };
        let response = match &interaction {
            Interaction::Command(command) => told(self.on_command(runtime, command).await),
            Interaction::Component(click) if click.data.custom_id == PANEL => {
                CreateInteractionResponse::Modal(self.intake_form())
            }
            Interaction::Modal(form) if form.data.custom_id == PANEL => {
                told(self.on_intake(runtime, form).await)
            }
            _ => match self.click_of(&interaction) {
                Some(click) => translate(clicks::handle(runtime, click).await),
                None => return Ok(()),
            },
        };
        self.http
            .create_interaction_response(interaction.id(), interaction.token(), &response, vec![])
            .await
    }

    fn click_of<'a>(&self, interaction: &'a Interaction) -> Option<Click<'a>> {
        let (custom_id, member, values, typed) = match interaction {
            Interaction::Component(click) => {
                let values = match &click.data.kind {
                    ComponentInteractionDataKind::StringSelect { values } => values.clone(),
                    _ => vec![],
                };
                (&click.data.custom_id, click.member.as_ref(), values, None)
            }
            Interaction::Modal(modal) => {
                (&modal.data.custom_id, modal.member.as_ref(), vec![], typed_in(modal, "text"))
            }
            _ => return None,
        };
        let ((ticket, action), member) = (Action::parse(custom_id)?, member?);
        Some(Click {
            ticket,
            action,
            user: member.user.id.to_string(),
            customer: self.customer(member.user.id),
            agent: self.agent(&member.user, &member.roles, member.nick.as_deref()),
            values,
            typed,
            key: format!("discord:{}", interaction.id()),
        })
    }
}

fn translate(response: Response) -> CreateInteractionResponse {
    let message = CreateInteractionResponseMessage::new().allowed_mentions(no_pings());
    match response {
        Response::Nothing => CreateInteractionResponse::Acknowledge,
        Response::Whisper(text) => CreateInteractionResponse::Message(
            message
                .flags(
                    InteractionResponseFlags::EPHEMERAL | InteractionResponseFlags::SUPPRESS_EMBEDS,
                )
                .content(clip(&Discord::escape(&text), Discord::MESSAGE_LIMIT)),
        ),
        Response::Update { status, rows } => {
            let message =
                status.into_iter().fold(message, |message, status| message.content(status));
            CreateInteractionResponse::UpdateMessage(message.components(render::components(&rows)))
        }
        Response::Form(Form { id, title, label, begun, .. }) => {
            let field = CreateInputText::new(InputTextStyle::Paragraph, label, "text");
            let field = if begun.is_empty() { field } else { field.value(format!("{begun}, ")) };
            CreateInteractionResponse::Modal(
                CreateModal::new(id, title).components(vec![CreateActionRow::InputText(field)]),
            )
        }
    }
}

pub fn typed_in<'a>(modal: &'a ModalInteraction, field: &str) -> Option<&'a str> {
    modal.data.components.iter().flat_map(|row| &row.components).find_map(|component| {
        match component {
            ActionRowComponent::InputText(input) if input.custom_id == field => {
                input.value.as_deref()
            }
            _ => None,
        }
    })
}
