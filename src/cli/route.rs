//! `baton route`: says which rule a ticket would hit, and why the earlier ones do not.

use anstream::println;
use anyhow::{Context, ensure};
use jiff::Timestamp;

use super::database;
use crate::{
    config::Settings,
    handoff::Traits,
    ticket::{Policy, Reason, Route, Ticket, TicketId},
    wording::ENGLISH,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A stored ticket's id, long or short. The options then override what it has
    ticket: Option<String>,
    /// What the customer writes, for its topics and language
    #[arg(long)]
    text: Option<String>,
    /// A two-letter code
    #[arg(long)]
    language: Option<String>,
    #[arg(long)]
    tier: Option<String>,
    /// api, web, discord, slack, or a channel's id. Can be given twice
    #[arg(long)]
    channel: Vec<String>,
    /// Why it is handed off, such as requested or no_answer
    #[arg(long)]
    reason: Option<Reason>,
}

pub async fn route(settings: &Settings, given: Arguments) -> anyhow::Result<()> {
    let routing = settings.routing()?;
    let mut traits = match &given.ticket {
        Some(id) => {
            let ticket = find(settings, id).await?;
            Traits::of(&ticket, ticket.handoff.as_ref().map(|handoff| handoff.reason))
        }
        None => Traits { language: vec!["en".into()], ..Traits::default() },
    };
    let text = given.text.as_deref().unwrap_or_default();
    let overrides = [
        (&mut traits.topic, routing.topics_in(text).into_iter().map(|topic| topic.name).collect()),
        (
            &mut traits.language,
            Vec::from_iter(
                given.language.or(crate::memory::hear(text)
                    .ok()
                    .and_then(|said| said.language)
                    .map(Into::into)),
            ),
        ),
        (&mut traits.tier, Vec::from_iter(given.tier)),
        (&mut traits.channel, given.channel),
        (&mut traits.reason, Vec::from_iter(given.reason.map(|reason| reason.to_string()))),
    ];
    overrides
        .into_iter()
        .filter(|(_, given)| !given.is_empty())
        .for_each(|(known, given)| *known = given);

    let hit = (1..).zip(&routing.settings.rules).any(|(number, rule)| {
        let objection = rule.objection(&traits);
        println!(
            "Rule {number} {}.",
            objection.as_ref().map_or("applies".into(), |why| format!("does not apply: {why}"))
        );
        objection.is_none()
    });
    let ((queue, priority), now) =
        (routing.destination(&traits, Route::default()), Timestamp::now());
    println!(
        "{} goes to the queue {queue}, at {priority} priority.",
        if hit { "It" } else { "No rule applies, so it" }
    );
    if !routing.is_open(&queue, now) {
        println!("{}", ENGLISH.wait(&routing.wait(&queue, now), now));
    }
    Ok(())
}

async fn find(settings: &Settings, id: &str) -> anyhow::Result<Ticket> {
    let store = database::open_existing(settings).await?;
    let mut found = match id.parse::<TicketId>() {
        Ok(id) => Vec::from_iter(store.ticket(id).await?.map(|stored| stored.ticket)),
        Err(_) => store
            .tickets_named(id, 100)
            .await?
            .into_iter()
            .filter(|ticket| ticket.id.short().eq_ignore_ascii_case(id))
            .collect(),
    };
    ensure!(
        found.len() < 2,
        "several tickets have the short id {id}. Give the long one, from its address in the desk"
    );
    found.pop().with_context(|| format!("there is no ticket {id}"))
}
