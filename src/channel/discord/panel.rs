//! A message with a button that opens a ticket in a private thread, by way of a form.

use serenity::all::{
    ChannelId, CreateActionRow, CreateButton, CreateInputText, CreateMessage, CreateModal,
    InputTextStyle, ModalInteraction,
};

use super::{Discord, clicks::typed_in, no_pings};
use crate::{
    memory,
    runtime::{Error, Opening, Runtime, passes},
    ticket::{FactKind, Found, Thread, Ticket},
    wording::{ENGLISH, clip},
};

/// The id of the button, and of its form.
pub const PANEL: &str = "panel";
const LABEL_LIMIT: usize = 45;
const RECENT: i64 = 50;
const FIELD_CHARS: u16 = 200;

impl Discord {
    pub(super) async fn post_panel(&self, channel: ChannelId) -> serenity::Result<()> {
        let panel =
            CreateMessage::new().allowed_mentions(no_pings()).content(ENGLISH.say("panel-text"));
        channel
            .send_message(
                &self.http,
                panel.button(CreateButton::new(PANEL).label(ENGLISH.say("panel-button"))),
            )
            .await
            .map(drop)
    }

    pub(super) fn intake_form(&self) -> CreateModal {
        let question =
            CreateInputText::new(InputTextStyle::Paragraph, ENGLISH.say("chat-welcome"), "text");
        let field = |(position, label): (usize, &String)| {
            CreateInputText::new(
                InputTextStyle::Short,
                clip(label, LABEL_LIMIT),
                position.to_string(),
            )
            .required(false)
            .max_length(FIELD_CHARS)
        };
        let inputs = [question].into_iter().chain(self.config.intake.iter().enumerate().map(field));
        CreateModal::new(PANEL, ENGLISH.say("panel-button"))
            .components(inputs.map(CreateActionRow::InputText).collect())
    }

    /// The ticket is stored at once. Its thread is opened by the first delivery.
    pub(super) async fn on_intake(
        &self,
        runtime: &Runtime,
        form: &ModalInteraction,
    ) -> Result<String, Error> {
        let filled = self.config.intake.iter().enumerate().filter_map(|(position, label)| {
            Some(format!(
                "{label}: {}",
                typed_in(form, &position.to_string())
                    .filter(|value| !value.trim().is_empty())?
                    .trim()
            ))
        });
        let filled: Vec<_> = filled.collect();
        let mut said = memory::hear(&format!(
            "{}\n{}",
            typed_in(form, "text").unwrap_or_default(),
            filled.join("\n")
        ))?;
        said.text.truncate(said.text.trim_end().len());
        // The fields are pinned whole, unless masking has changed them.
        for line in filled.into_iter().filter(|line| said.text.contains(line)) {
            said.facts.retain(|found| !line.contains(&found.text));
            said.facts.push(Found { kind: FactKind::Field, text: line });
        }
        let customer = self.customer(form.user.id);
        // The same form sent again is the same ticket, until one of theirs has been resolved.
        let resolved = runtime
            .store
            .tickets_of(&customer, RECENT)
            .await?
            .into_iter()
            .find(Ticket::is_resolved);
        let key = passes::hash(format!(
            "{customer} {:?} {}",
            resolved.map(|ticket| ticket.id),
            said.text
        ));
        let opening = Opening {
            customer,
            customer_name: Some(form.user.display_name().to_owned()),
            thread: Some(Thread::private_in(form.channel_id.to_string())),
            message: said.into(),
        };
        runtime.open(opening, Some(key)).await?;
        Ok(ENGLISH.say("panel-opened"))
    }
}
