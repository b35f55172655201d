//! Interactions, each answered within Discord's three seconds.

use serenity::all::{
    ActionRowComponent, ComponentInteractionDataKind, CreateActionRow, CreateAttachment,
    CreateInputText, CreateInteractionResponse, CreateInteractionResponseFollowup,
    CreateInteractionResponseMessage, CreateModal, InputTextStyle, Interaction,
    InteractionResponseFlags, ModalInteraction,
};

use super::{Discord, no_pings, render};
use crate::{
    channel::{
        action::Action,
        clicks::{self, Click},
        markup::{self, Markup},
        panel::{self, Intake, PANEL},
        response::{Form, Response},
    },
    runtime::Runtime,
    ticket::{Customer, Platform},
    wording::{ENGLISH, clip},
};

const FORM_LABEL_LIMIT: usize = 45;

impl Discord {
    pub(super) async fn on_interaction(
        &self,
        runtime: &Runtime,
        interaction: Interaction,
    ) -> serenity::Result<()> {
        let response = match &interaction {
            Interaction::Command(command) => self
                .on_command(runtime, command)
                .await
                .unwrap_or_else(|error| error.explain(&ENGLISH).into()),
            Interaction::Component(click) if click.data.custom_id == PANEL => {
                panel::clicked(runtime, self.panel_channel(click.channel_id), None).await
            }
            Interaction::Modal(form @ ModalInteraction { guild_id: Some(guild), .. })
                if form.data.custom_id == PANEL =>
            {
                let intake = Intake {
                    customer: Customer::in_workspace(Platform::Discord, guild, form.user.id),
                    name: Some(form.user.display_name().to_owned()),
                    text: typed_in(form, "text").unwrap_or_default(),
                    field: &|id| typed_in(form, id),
                };
                panel::clicked(runtime, self.panel_channel(form.channel_id), Some(intake)).await
            }
            _ => match self.click_of(&interaction).await {
                Some(click) => clicks::handle(runtime, click).await,
                None => return Ok(()),
            },
        };
        self.respond(&interaction, response).await
    }

    async fn click_of<'a>(&self, interaction: &'a Interaction) -> Option<Click<'a>> {
        let (custom_id, member, picked, typed) = match interaction {
            Interaction::Component(click) => {
                (&click.data.custom_id, click.member.as_ref(), Some(&click.data.kind), None)
            }
            Interaction::Modal(modal) => {
                (&modal.data.custom_id, modal.member.as_ref(), None, typed_in(modal, "text"))
            }
            _ => return None,
        };
        let ((ticket, action), member) = (Action::parse(custom_id)?, member?);
        let guild = member.guild_id;
        let (values, whom) = match picked {
            Some(ComponentInteractionDataKind::StringSelect { values }) => (values.clone(), None),
            Some(ComponentInteractionDataKind::UserSelect { values }) => {
                (vec![], self.http.get_member(guild, *values.first()?).await.ok())
            }
            _ => (vec![], None),
        };
        let person = |member: &serenity::all::Member| {
            self.person(guild, &member.user, &member.roles, member.nick.as_deref())
        };
        let key = format!("discord:{}", interaction.id());
        Some(Click {
            ticket,
            action,
            by: person(member),
            whom: whom.as_ref().map(person),
            values,
            typed,
            key,
        })
    }

    /// What does not fit the answer, or could take too long to send, follows it.
    async fn respond(&self, interaction: &Interaction, response: Response) -> serenity::Result<()> {
        let message = CreateInteractionResponseMessage::new().allowed_mentions(no_pings());
        let whisper = message
            .clone()
            .flags(InteractionResponseFlags::EPHEMERAL | InteractionResponseFlags::SUPPRESS_EMBEDS);
        let follow_up =
            CreateInteractionResponseFollowup::new().allowed_mentions(no_pings()).ephemeral(true);
        let mut later = vec![];
        let answer = match response {
            Response::Nothing => CreateInteractionResponse::Acknowledge,
            Response::Whisper(text, rows) => {
                let mut parts =
                    markup::split(&Self::escape(&text), Self::MESSAGE_LIMIT).into_iter();
                let first = whisper
                    .content(parts.next().unwrap_or_default())
                    .components(render::components(&rows));
                later.extend(parts.map(|part| (follow_up.clone().content(part), vec![])));
                CreateInteractionResponse::Message(first)
            }
            Response::File(transcript) => {
                let file = CreateAttachment::bytes(transcript.html, transcript.file_name);
                later.push((follow_up.add_file(file.clone()), vec![file]));
                CreateInteractionResponse::Defer(
                    CreateInteractionResponseMessage::new().ephemeral(true),
                )
            }
            Response::Update { status, rows } => {
                let message =
                    status.into_iter().fold(message, |message, status| message.content(status));
                CreateInteractionResponse::UpdateMessage(
                    message.components(render::components(&rows)),
                )
            }
            Response::Form(form) => CreateInteractionResponse::Modal(modal(form)),
        };
        self.http
            .create_interaction_response(interaction.id(), interaction.token(), &answer, vec![])
            .await?;
        for (message, files) in later {
            self.http.create_followup_message(interaction.token(), &message, files).await?;
        }
        Ok(())
    }
}

fn modal(Form { id, title, label, begun, fields, .. }: Form) -> CreateModal {
    let text = CreateInputText::new(InputTextStyle::Paragraph, label, "text");
    let text = if begun.is_empty() { text } else { text.value(format!("{begun}, ")) };
    let short = fields.iter().enumerate().map(|(position, label)| {
        let field = CreateInputText::new(
            InputTextStyle::Short,
            clip(label, FORM_LABEL_LIMIT),
            position.to_string(),
        );
        field.required(false).max_length(Form::FIELD_CHARS)
    });
    CreateModal::new(id, title)
        .components([text].into_iter().chain(short).map(CreateActionRow::InputText).collect())
}

fn typed_in<'a>(modal: &'a ModalInteraction, field: &str) -> Option<&'a str> {
    modal.data.components.iter().flat_map(|row| &row.components).find_map(|component| {
        match component {
            ActionRowComponent::InputText(input) if input.custom_id == field => {
                input.value.as_deref()
            }
            _ => None,
        }
    })
}
