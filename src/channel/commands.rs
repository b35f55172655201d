//! `/baton …`. Every answer is plain text that only the one who asked can see.

use crate::{
    runtime::{Error, Runtime, Switch, passes},
    ticket::{Agent, Customer, Input, Rejection, Text, Ticket},
    wording::{ENGLISH, Wording},
};

const RECENT: i64 = 50;
const QUEUE_SHOWN: i64 = 10;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Verb {
    Human,
    Close,
    Memory,
    Remember,
    Forget,
    Claim,
    Release,
    Transfer,
    Note,
    Canned,
    Resolve,
    Reopen,
    Block,
    Unblock,
    Pause,
    Resume,
    Queue,
    Stats,
    Desk,
}

pub struct Person {
    pub customer: Customer,
    /// `None` unless they are staff.
    pub agent: Option<Agent>,
}

pub struct Command<'a> {
    pub verb: Verb,
    pub text: &'a str,
    pub by: Person,
    /// The person that it names.
    pub whom: Option<Person>,
    pub channel: &'a str,
    /// The ticket in whose thread it was given.
    pub ticket: Option<Ticket>,
    pub key: String,
}

pub fn describe(verb: Verb) -> String {
    ENGLISH.say(&format!("command-{verb}"))
}

pub async fn run(runtime: &Runtime, command: Command<'_>) -> String {
    let result = match (command.verb, command.by.agent.clone()) {
        (Verb::Human | Verb::Close | Verb::Memory | Verb::Remember | Verb::Forget, _) => {
            by_customer(runtime, command).await
        }
        (_, Some(agent)) => by_staff(runtime, command, agent).await,
        (_, None) => Ok(ENGLISH.say("refused-not-staff")),
    };
    result.unwrap_or_else(|error| error.explain(&ENGLISH))
}

async fn by_customer(runtime: &Runtime, command: Command<'_>) -> Result<String, Error> {
    let customer = &command.by.customer;
    let latest_open = runtime
        .store
        .tickets_of(customer, RECENT)
        .await?
        .into_iter()
        .find(|ticket| !ticket.is_resolved());
    // In someone else's thread, no ticket is theirs to act on.
    let ticket = command.ticket.or(latest_open).filter(|ticket| ticket.customer == *customer);
    let wording = ticket.as_ref().map_or(ENGLISH, Wording::of);
    match command.verb {
        Verb::Memory => {
            let files = runtime.store.memory(customer).await?.into_iter().map(|(_, text)| text);
            let all = files.collect::<Vec<_>>().join("\n\n");
            return Ok(if all.trim().is_empty() { wording.say("memory-empty") } else { all });
        }
        Verb::Remember => runtime.remember(customer, command.text).await?,
        Verb::Forget => runtime.forget_memory(customer).await?,
        verb => {
            let input = if verb == Verb::Human { Input::Escalate } else { Input::Close };
            runtime
                .submit(ticket.ok_or(Rejection::UnknownTicket)?.id, input, Some(command.key))
                .await?;
        }
    }
    Ok(wording.say("done"))
}

async fn by_staff(runtime: &Runtime, command: Command<'_>, agent: Agent) -> Result<String, Error> {
    let Command { verb, text, whom, channel, ticket, key, .. } = command;
    let input = match verb {
        Verb::Queue => return Ok(queue(runtime).await?),
        Verb::Stats => return Ok(stats(runtime).await?),
        Verb::Desk => {
            return Ok(passes::sign_in_link(&runtime.store, &runtime.settings, &agent).await?);
        }
        Verb::Pause | Verb::Resume => {
            let channel = ticket
                .as_ref()
                .and_then(|ticket| ticket.thread.as_ref())
                .map_or(channel, |thread| &thread.channel);
            let here = text.trim().eq_ignore_ascii_case("here");
            runtime.switch(Switch::Pause(here.then_some(channel)), verb == Verb::Pause).await?;
            return Ok(
                ENGLISH.say(&format!("{verb}d-{}", if here { "here" } else { "everywhere" }))
            );
        }
        Verb::Block | Verb::Unblock => {
            let Some(whom) = whom else { return Ok(ENGLISH.say("name-someone")) };
            runtime.switch(Switch::Block(&whom.customer), verb == Verb::Block).await?;
            return Ok(ENGLISH.say("done"));
        }
        Verb::Transfer => match whom.and_then(|whom| whom.agent) {
            Some(colleague) => Input::Transfer(colleague),
            None => return Ok(ENGLISH.say("name-staff")),
        },
        Verb::Canned => match runtime.settings.canned.get(text.trim()) {
            Some(reply) => Input::Reply { agent, text: Text::new(reply)?, in_thread: false },
            None => {
                let names = runtime
                    .settings
                    .canned
                    .keys()
                    .map(String::as_str)
                    .collect::<Vec<_>>()
                    .join(", ");
                return Ok(ENGLISH.fill("canned-replies", [("names", names.into())]));
            }
        },
        Verb::Note => Input::Note { agent, text: Text::new(text)? },
        Verb::Claim => Input::Claim(agent),
        Verb::Release => Input::Release(agent),
        Verb::Reopen => Input::Reopen(agent),
        Verb::Resolve => Input::Resolve(agent),
        Verb::Human | Verb::Close | Verb::Memory | Verb::Remember | Verb::Forget => {
            unreachable!("a customer's verb")
        }
    };
    let Some(ticket) = ticket else { return Ok(ENGLISH.say("only-in-a-thread")) };
    runtime.submit(ticket.id, input, Some(key)).await?;
    Ok(ENGLISH.say("done"))
}

async fn queue(runtime: &Runtime) -> anyhow::Result<String> {
    let waiting = ENGLISH
        .fill("queue-size", [("count", runtime.store.count_with_staff("queued").await?.into())]);
    let tickets = runtime.store.with_staff("queued", QUEUE_SHOWN).await?;
    let lines = tickets.iter().map(|ticket| format!("\n{} {}", ticket.id.short(), ticket.subject));
    Ok([waiting].into_iter().chain(lines).collect())
}

async fn stats(runtime: &Runtime) -> anyhow::Result<String> {
    let counts = runtime.store.counts().await?;
    let shares = [
        ("confirmed", counts.confirmed),
        ("assumed", counts.assumed),
        ("escalated", counts.escalated),
    ];
    let [confirmed, assumed, escalated] =
        shares.map(|(name, tickets)| (name, counts.percent(tickets).into()));
    Ok(ENGLISH
        .fill("stats-line", [("decided", counts.decided().into()), confirmed, assumed, escalated]))
}
