//! The `/baton` slash command.

use serenity::all::{
    CommandInteraction, CommandOptionType, CreateCommand, CreateCommandOption, ResolvedOption,
    ResolvedValue, RoleId, User,
};
use strum::VariantArray;

use super::Discord;
use crate::{
    channel::commands::{self, Command, Person, Verb},
    runtime::{Error, Runtime},
    ticket::{Input, Platform},
    wording::ENGLISH,
};

/// These two act on Discord itself, so no other platform has them.
const PANEL: &str = "panel";
const ADD: &str = "add";

impl Discord {
    pub(super) async fn register_commands(&self) -> serenity::Result<()> {
        let option = |kind, name, id| CreateCommandOption::new(kind, name, ENGLISH.say(id));
        let user = option(CommandOptionType::User, "user", "option-user").required(true);
        let text = option(CommandOptionType::String, "text", "option-text");
        let verb = |verb: &Verb| {
            let command = CreateCommandOption::new(
                CommandOptionType::SubCommand,
                verb.to_string(),
                commands::describe(*verb),
            );
            match verb {
                Verb::Transfer | Verb::Block | Verb::Unblock => {
                    command.add_sub_option(user.clone())
                }
                Verb::Remember | Verb::Note => command.add_sub_option(text.clone().required(true)),
                Verb::Canned | Verb::Pause | Verb::Resume => command.add_sub_option(text.clone()),
                _ => command,
            }
        };
        let own = [
            option(CommandOptionType::SubCommand, PANEL, "command-panel"),
            option(CommandOptionType::SubCommand, ADD, "command-add").add_sub_option(user.clone()),
        ];
        let command = CreateCommand::new("baton").description(ENGLISH.say("chat-title"));
        let command = command.set_options(Verb::VARIANTS.iter().map(verb).chain(own).collect());
        self.guild.set_commands(&self.http, vec![command]).await.map(drop)
    }

    /// What to tell the one who gave it.
    pub(super) async fn on_command(
        &self,
        runtime: &Runtime,
        given: &CommandInteraction,
    ) -> Result<String, Error> {
        let options = given.data.options();
        let (
            Some(ResolvedOption { name, value: ResolvedValue::SubCommand(arguments), .. }),
            Some(member),
        ) = (options.first(), &given.member)
        else {
            return Ok(ENGLISH.say("unavailable"));
        };
        let (text, named) = match arguments.first().map(|argument| &argument.value) {
            Some(ResolvedValue::String(text)) => (*text, None),
            Some(ResolvedValue::User(user, member)) => ("", Some((*user, *member))),
            _ => ("", None),
        };
        let (by, channel) = (
            self.person(&member.user, &member.roles, member.nick.as_deref()),
            given.channel_id.to_string(),
        );
        let ticket = runtime.store.ticket_in_thread(Platform::Discord, &channel).await?;
        let Ok(verb) = name.parse() else {
            let done = match named {
                _ if by.agent.is_none() => return Ok(ENGLISH.say("refused-not-staff")),
                Some((user, _)) => {
                    let Some(ticket) = ticket else { return Ok(ENGLISH.say("only-in-a-thread")) };
                    runtime.submit(ticket.id, Input::ThreadShared, None).await?;
                    given.channel_id.add_thread_member(&self.http, user.id).await
                }
                None => self.post_panel(given.channel_id).await,
            };
            // Only staff get here, and Discord's own words say which permission is missing.
            return Ok(done.map_or_else(|error| error.to_string(), |()| ENGLISH.say("done")));
        };
        let whom = named.map(|(user, member)| {
            self.person(
                user,
                member.map_or(&[], |member| &member.roles),
                member.and_then(|member| member.nick.as_deref()),
            )
        });
        let key = format!("discord:{}", given.id);
        Ok(commands::run(runtime, Command { verb, text, by, whom, channel: &channel, ticket, key })
            .await)
    }

    fn person(&self, user: &User, roles: &[RoleId], nickname: Option<&str>) -> Person {
        Person { customer: self.customer(user.id), agent: self.agent(user, roles, nickname) }
    }
}
