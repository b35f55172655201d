//! `/baton …`. Only the one who asked can see the answer.

use futures_util::future::BoxFuture;

use super::{Person, controls, response::Response};
use crate::{
    html::Audience,
    runtime::{Error, Runtime, Switch, passes},
    stats::Filter,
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
    Transcript,
    Memory,
    Remember,
    Forget,
    Claim,
    Release,
    Transfer,
    Move,
    Handback,
    Available,
    Away,
    Note,
    Canned,
    Resolve,
    Spam,
    Reopen,
    Block,
    Unblock,
    Pause,
    Resume,
    Queue,
    Stats,
    Desk,
    Panel,
}

impl Verb {
    /// Whether it is one of those with which staff work the ticket whose thread they are in.
    pub fn needs_a_thread(self) -> bool {
        matches!(
            self,
            Self::Claim
                | Self::Release
                | Self::Transfer
                | Self::Move
                | Self::Handback
                | Self::Note
                | Self::Canned
                | Self::Resolve
                | Self::Spam
                | Self::Reopen
        )
    }

    fn is_for_customers(self) -> bool {
        matches!(
            self,
            Self::Human
                | Self::Close
                | Self::Transcript
                | Self::Memory
                | Self::Remember
                | Self::Forget
        )
    }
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

/// Posts a panel in the command's channel. The error is for staff.
pub type PostPanel<'a> = BoxFuture<'a, Result<(), String>>;

pub async fn run(runtime: &Runtime, command: Command<'_>, post_panel: PostPanel<'_>) -> Response {
    let result = match (command.verb, command.by.agent.clone()) {
        (verb, _) if verb.is_for_customers() => about_own_ticket(runtime, command).await,
        (_, None) => Ok(ENGLISH.say("refused-not-staff").into()),
        (Verb::Panel, _) => {
            Ok(post_panel.await.err().unwrap_or_else(|| ENGLISH.say("done")).into())
        }
        (_, Some(agent)) => by_staff(runtime, command, agent).await.map(Response::from),
    };
    result.unwrap_or_else(|error| error.explain(&ENGLISH).into())
}

/// The ticket of this thread, or else their latest open one. For a transcript, their latest of all.
async fn about_own_ticket(runtime: &Runtime, command: Command<'_>) -> Result<Response, Error> {
    let Command { verb, text, by: Person { customer, .. }, ticket, key, .. } = command;
    let mut recent = runtime.store.tickets_of(&customer, RECENT).await?.into_iter();
    let latest = recent.find(|ticket| verb == Verb::Transcript || !ticket.is_resolved());
    // In someone else's thread, no ticket is theirs to act on.
    let ticket = ticket.or(latest).filter(|ticket| ticket.customer == customer && !ticket.shadow);
    by_customer(runtime, verb, text, &customer, ticket.as_ref(), key).await
}

pub async fn by_customer(
    runtime: &Runtime,
    verb: Verb,
    text: &str,
    customer: &Customer,
    ticket: Option<&Ticket>,
    key: String,
) -> Result<Response, Error> {
    let wording = ticket.map_or(ENGLISH, Wording::of);
    if !matches!(verb, Verb::Memory | Verb::Forget) {
        runtime.refuse_if_blocked(customer).await?;
    }
    match (verb, ticket) {
        (Verb::Memory, _) => {
            let files = runtime.store.memory(customer).await?.into_iter().map(|(_, text)| text);
            let all = files.collect::<Vec<_>>().join("\n\n");
            let shown = if all.trim().is_empty() { wording.say("memory-empty") } else { all };
            return Ok(Response::Whisper(
                shown,
                Vec::from_iter(ticket.map(|ticket| controls::for_memory(ticket.id, &wording))),
            ));
        }
        (Verb::Remember, _) => runtime.remember(customer, text).await?,
        (Verb::Forget, _) => runtime.forget_memory(customer).await?,
        (_, None) => return Err(Rejection::UnknownTicket.into()),
        (Verb::Transcript, Some(ticket)) => {
            return Ok(Response::File(runtime.transcript(ticket, Audience::Customer).await?));
        }
        (_, Some(ticket)) => {
            let input = if verb == Verb::Human { Input::Escalate } else { Input::Close };
            runtime.submit(ticket.id, input, Some(key)).await?;
        }
    }
    Ok(wording.say("done").into())
}

/// The error lists the names that there are.
pub fn canned(runtime: &Runtime, agent: Agent, name: &str) -> Result<Input, String> {
    let replies = &runtime.settings.canned;
    let text =
        replies.get(name.trim()).and_then(|reply| Text::new(reply).ok()).ok_or_else(|| {
            let names = replies.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            ENGLISH.fill("canned-replies", [("names", names.into())])
        })?;
    Ok(Input::Reply { agent, text, in_thread: false })
}

async fn by_staff(runtime: &Runtime, command: Command<'_>, agent: Agent) -> Result<String, Error> {
    let Command { verb, text, whom, channel, ticket, key, .. } = command;
    let input = match verb {
        Verb::Queue => return Ok(queue(runtime).await?),
        Verb::Stats => return Ok(runtime.report(Filter::usual(runtime.today())).await?.to_text()),
        Verb::Desk => {
            return Ok(passes::sign_in_link(
                &runtime.store,
                &runtime.settings,
                &agent.name,
                &agent,
                None,
            )
            .await?);
        }
        Verb::Pause | Verb::Resume => {
            let channel =
                ticket.as_ref().and_then(|ticket| ticket.origin.as_deref()).unwrap_or(channel);
            let here = text.trim().eq_ignore_ascii_case("here");
            runtime
                .switch(&agent, Switch::Pause(here.then_some(channel)), verb == Verb::Pause)
                .await?;
            return Ok(
                ENGLISH.say(&format!("{verb}d-{}", if here { "here" } else { "everywhere" }))
            );
        }
        Verb::Block | Verb::Unblock => {
            let Some(whom) = whom else { return Ok(ENGLISH.say("name-someone")) };
            runtime.switch(&agent, Switch::Block(&whom.customer), verb == Verb::Block).await?;
            return Ok(ENGLISH.say("done"));
        }
        Verb::Transfer => match whom.and_then(|whom| whom.agent) {
            Some(colleague) => Input::Transfer { agent, to: colleague },
            None => return Ok(ENGLISH.say("name-staff")),
        },
        Verb::Canned => match canned(runtime, agent, text) {
            Ok(input) => input,
            Err(known) => return Ok(known),
        },
        Verb::Available | Verb::Away => {
            runtime.set_available(&agent, verb == Verb::Available).await?;
            return Ok(ENGLISH.say("done"));
        }
        Verb::Move => Input::Move { agent, queue: text.trim().to_owned() },
        Verb::Handback => Input::HandBack(agent),
        Verb::Note => Input::Note { agent, text: Text::new(text)? },
        Verb::Claim => Input::Claim(agent),
        Verb::Release => Input::Release(agent),
        Verb::Reopen => Input::Reopen(agent),
        Verb::Resolve => Input::Resolve(agent),
        Verb::Spam => Input::Spam(agent),
        Verb::Human
        | Verb::Close
        | Verb::Transcript
        | Verb::Memory
        | Verb::Remember
        | Verb::Forget
        | Verb::Panel => unreachable!("`run` has dealt with it"),
    };
    let Some(ticket) = ticket else { return Ok(ENGLISH.say("only-in-a-thread")) };
    runtime.submit(ticket.id, input, Some(key)).await?;
    Ok(ENGLISH.say("done"))
}

async fn queue(runtime: &Runtime) -> anyhow::Result<String> {
    let waiting = ENGLISH.fill(
        "queue-size",
        [("count", runtime.store.count_with_staff("queued", None).await?.into())],
    );
    let tickets = runtime.store.with_staff("queued", None, QUEUE_SHOWN).await?;
    let lines = tickets.iter().map(|ticket| format!("\n{} {}", ticket.id.short(), ticket.subject));
    Ok([waiting].into_iter().chain(lines).collect())
}
