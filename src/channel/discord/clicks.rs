//! Interactions, each answered within Discord's three seconds.

use serenity::all::{
    ActionRowComponent, ComponentInteractionDataKind, CreateActionRow, CreateInputText,
    CreateInteractionResponse, CreateInteractionResponseMessage, CreateModal, InputTextStyle,
    Interaction, ModalInteraction,
};

use super::{Discord, no_pings, render};
use crate::{
    channel::{
        action::Action,
        clicks::{self, Click, Form, Response},
        markup::Markup,
    },
    runtime::Runtime,
    wording::clip,
};

impl Discord {
    pub(super) async fn on_interaction(
        &self,
        runtime: &Runtime,
        interaction: Interaction,
    ) -> serenity::Result<()> {
        let (custom_id, member, values, typed) = match &interaction {
            Interaction::Component(click) => {
                let values = match &click.data.kind {
                    ComponentInteractionDataKind::StringSelect { values } => values.clone(),
                    _ => vec![],
                };
                (&click.data.custom_id, click.member.as_ref(), values, None)
            }
            Interaction::Modal(modal) => {
                (&modal.data.custom_id, modal.member.as_ref(), vec![], typed_in(modal))
            }
            _ => return Ok(()),
        };
        let (Some((ticket, action)), Some(member)) = (Action::parse(custom_id), member) else {
            return Ok(());
        };
        let click = Click {
            ticket,
            action,
            user: member.user.id.to_string(),
            customer: self.customer(member.user.id),
            agent: self.agent(&member.user, &member.roles, member.nick.as_deref()),
            values,
            typed,
            key: format!("discord:{}", interaction.id()),
        };
        let response = translate(clicks::handle(runtime, click).await);
        self.http
            .create_interaction_response(interaction.id(), interaction.token(), &response, vec![])
            .await
    }
}

fn translate(response: Response) -> CreateInteractionResponse {
    let message = CreateInteractionResponseMessage::new().allowed_mentions(no_pings());
    match response {
        Response::Nothing => CreateInteractionResponse::Acknowledge,
        Response::Whisper(text) => CreateInteractionResponse::Message(
            message.ephemeral(true).content(clip(&Discord::escape(&text), Discord::MESSAGE_LIMIT)),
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

fn typed_in(modal: &ModalInteraction) -> Option<&str> {
    modal.data.components.iter().flat_map(|row| &row.components).find_map(|component| {
        match component {
            ActionRowComponent::InputText(input) => input.value.as_deref(),
            _ => None,
        }
    })
}
