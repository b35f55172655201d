//! Turns what people write on Discord into ticket inputs.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use serenity::all::{ChannelId, Event, Message, MessageType};

use super::{Discord, agent, code, has_code};
use crate::{
    memory,
    runtime::{Error, Opening, Runtime},
    ticket::{Agent, Input, Platform, Text, Thread},
};

impl Discord {
    pub(super) async fn on_event(&self, runtime: &Runtime, event: &Event) {
        match event {
            Event::MessageCreate(created) => self.on_message(runtime, &created.message).await,
            Event::ThreadDelete(deleted) => {
                persist(|| on_thread_gone(runtime, deleted.thread.id)).await
            }
            _ => {}
        }
    }

    pub(super) async fn on_message(&self, runtime: &Runtime, message: &Message) {
        let from_a_person = !message.author.bot && message.webhook_id.is_none();
        if from_a_person && matches!(message.kind, MessageType::Regular | MessageType::InlineReply)
        {
            persist(|| self.store_message(runtime, message)).await;
        }
    }

    async fn store_message(&self, runtime: &Runtime, message: &Message) -> Result<(), Error> {
        let (text, channel) = (text_of(message), message.channel_id.to_string());
        let key = Some(format!("discord:{}", message.id));
        let customer = self.customer(message.author.id);
        if message.channel_id == self.support {
            let to_another_member = message
                .referenced_message
                .as_ref()
                .is_some_and(|m| m.author.id != message.author.id && !m.author.bot);
            if !to_another_member && self.staff_author(message).await?.is_none() {
                let thread =
                    Thread { channel: channel.clone(), id: message.id.to_string(), public: true };
                let opening = Opening {
                    customer,
                    customer_name: Some(message.author.display_name().to_owned()),
                    thread: Some(thread),
                    message: memory::hear(&text)?,
                };
                runtime.open(opening, key).await?;
            }
        } else {
            let Some(ticket) = runtime.store.ticket_in_thread(Platform::Discord, &channel).await?
            else {
                return Ok(());
            };
            if ticket.customer == customer {
                runtime.submit(ticket.id, Input::Message(memory::hear(&text)?), key).await?;
            } else if let Some(agent) = self.staff_author(message).await? {
                let reply = Input::Reply { agent, text: Text::new(&text)?, in_thread: true };
                runtime.submit(ticket.id, reply, key).await?;
            }
        }
        Ok(runtime.store.set_bookmark(Platform::Discord, &channel, &message.id.to_string()).await?)
    }

    async fn staff_author(&self, message: &Message) -> anyhow::Result<Option<Agent>> {
        // Only the gateway sends the member along. Messages read from history come without.
        let (roles, nickname) = match &message.member {
            Some(member) => (member.roles.clone(), member.nick.clone()),
            None => match self.http.get_member(self.guild, message.author.id).await {
                Ok(member) => (member.roles, member.nick),
                Err(error) if has_code(&error, code::UNKNOWN_MEMBER) => return Ok(None),
                Err(error) => return Err(error.into()),
            },
        };
        Ok(roles.contains(&self.staff).then(|| agent(&message.author, nickname.as_deref())))
    }
}

pub(super) async fn on_thread_gone(runtime: &Runtime, thread: ChannelId) -> Result<(), Error> {
    if let Some(ticket) =
        runtime.store.ticket_in_thread(Platform::Discord, &thread.to_string()).await?
    {
        runtime.submit(ticket.id, Input::ThreadGone, None).await?;
    }
    Ok(())
}

fn text_of(message: &Message) -> String {
    let files = message.attachments.iter().map(|file| format!("\n[{}]", file.filename));
    [message.content.clone()].into_iter().chain(files).collect::<String>().trim().to_owned()
}

/// Discord does not send a message twice, so a fault of ours is waited out, not given up on.
pub(super) async fn persist<F: Future<Output = Result<(), Error>>>(work: impl FnMut() -> F) {
    let backoff =
        ExponentialBuilder::new().with_max_delay(Duration::from_secs(30)).without_max_times();
    let retrying = work.retry(backoff).when(|error| matches!(error, Error::Internal(_)));
    let result =
        retrying.notify(|error, _| tracing::warn!("Discord's events must wait: {error:#}")).await;
    if let Err(error) = result {
        tracing::debug!("ignored a Discord message: {error}");
    }
}
