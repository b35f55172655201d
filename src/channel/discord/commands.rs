//! The slash commands. A command holds at most 25 verbs, so those for a thread are under `/ticket`.

use serenity::all::{
    ChannelId, CommandInteraction, CommandOptionType, CreateCommand, CreateCommandOption,
    CreateMessage, ResolvedOption, ResolvedValue,
};
use strum::VariantArray;

use super::{Discord, no_pings, render};
use crate::{
    channel::{
        commands::{self, Command, Verb},
        markup::Markup,
        panel,
        response::Response,
    },
    runtime::{Error, Runtime},
    ticket::{Input, Platform},
    wording::{ENGLISH, clip},
};

/// No other platform has threads that people are added to.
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
                Verb::Remember | Verb::Note | Verb::Move => {
                    command.add_sub_option(text.clone().required(true))
                }
                Verb::Canned | Verb::Pause | Verb::Resume => command.add_sub_option(text.clone()),
                _ => command,
            }
        };
        let add =
            option(CommandOptionType::SubCommand, ADD, "command-add").add_sub_option(user.clone());
        let verbs = |in_a_thread| {
            Verb::VARIANTS.iter().filter(move |verb| verb.needs_a_thread() == in_a_thread).map(verb)
        };
        let commands = vec![
            CreateCommand::new("baton")
                .description(ENGLISH.say("chat-title"))
                .set_options(verbs(false).collect()),
            CreateCommand::new("ticket")
                .description(ENGLISH.say("command-ticket"))
                .set_options(verbs(true).chain([add]).collect()),
        ];
        for guild in self.servers.keys() {
            guild.set_commands(&self.http, commands.clone()).await?;
        }
        Ok(())
    }

    pub(super) async fn on_command(
        &self,
        runtime: &Runtime,
        given: &CommandInteraction,
    ) -> Result<Response, Error> {
        let options = given.data.options();
        let (
            Some(ResolvedOption { name, value: ResolvedValue::SubCommand(arguments), .. }),
            Some(member),
        ) = (options.first(), &given.member)
        else {
            return Ok(ENGLISH.say("unavailable").into());
        };
        let (text, named) = match arguments.first().map(|argument| &argument.value) {
            Some(ResolvedValue::String(text)) => (*text, None),
            Some(ResolvedValue::User(user, member)) => ("", Some((*user, *member))),
            _ => ("", None),
        };
        let guild = member.guild_id;
        let by = self.person(guild, &member.user, &member.roles, member.nick.as_deref());
        let channel = given.channel_id.to_string();
        let ticket = runtime.store.ticket_in_thread(Platform::Discord, &channel).await?;
        let Ok(verb) = name.parse() else {
            let told = match (by.agent, ticket.zip(named)) {
                (None, _) => ENGLISH.say("refused-not-staff"),
                (_, None) => ENGLISH.say("only-in-a-thread"),
                (_, Some((ticket, (user, _)))) => {
                    runtime.submit(ticket.id, Input::ThreadShared, None).await?;
                    // Discord's own words say which permission is missing.
                    let added = given.channel_id.add_thread_member(&self.http, user.id).await;
                    added.map_or_else(|error| error.to_string(), |()| ENGLISH.say("done"))
                }
            };
            return Ok(told.into());
        };
        let whom = named.map(|(user, member)| {
            self.person(
                guild,
                user,
                member.map_or(&[], |member| &member.roles),
                member.and_then(|member| member.nick.as_deref()),
            )
        });
        let key = format!("discord:{}", given.id);
        let command = Command { verb, text, by, whom, channel: &channel, ticket, key };
        Ok(commands::run(runtime, command, Box::pin(self.post_panel(given.channel_id))).await)
    }

    async fn post_panel(&self, channel: ChannelId) -> Result<(), String> {
        let (text, rows) =
            panel::message(self.panel_channel(channel).ok_or_else(|| ENGLISH.say("panel-where"))?);
        let post = CreateMessage::new()
            .allowed_mentions(no_pings())
            .content(clip(&Self::escape(&text), Self::MESSAGE_LIMIT));
        let sent =
            channel.send_message(&self.http, post.components(render::components(&rows))).await;
        sent.map(drop).map_err(|error| error.to_string())
    }
}
