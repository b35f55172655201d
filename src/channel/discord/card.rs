//! The hand-off card as a message in the queue channel, trimmed to fit.

use serenity::all::{
    ButtonStyle, Colour, CreateActionRow, CreateEmbed, CreateEmbedFooter, Mentionable,
};

use super::{Discord, action::Action, text, user_of};
use crate::{
    handoff::Card,
    ticket::{Fact, Platform, Status, Ticket},
    wording::{ENGLISH, clip},
};

/// Together they keep an embed under its 6,000 characters.
/// <https://discord.com/developers/docs/resources/message#embed-object-embed-limits>
const SUMMARY_LIMIT: usize = 2000;
const DESCRIPTION_LIMIT: usize = 4000;
const FIELD_LIMIT: usize = 300;

pub struct CardMessage {
    pub content: String,
    pub embed: CreateEmbed,
    pub buttons: Vec<CreateActionRow>,
}

impl Discord {
    pub(super) fn card_message(&self, ticket: &Ticket, card: &Card) -> CardMessage {
        let desk_url = format!("{}{}", self.desk_url, ticket.id);
        // The footer is how a card is found again after a crash.
        let embed = CreateEmbed::new()
            .title(ENGLISH.fill("card-title", [("ticket", ticket.id.short().into())]))
            .footer(CreateEmbedFooter::new(ticket.id.to_string()));
        if ticket.erased {
            return CardMessage { content: ENGLISH.say("card-erased"), embed, buttons: vec![] };
        }
        let mut links = vec![text::link(&ENGLISH.say("card-desk"), Some(&desk_url))];
        if let Some(thread) =
            ticket.thread.as_ref().filter(|_| ticket.customer.platform == Platform::Discord)
        {
            links.insert(0, format!("<#{}>", thread.id));
        }
        let summary = clip(&text::escape(&card.summary), SUMMARY_LIMIT);
        let mut description = format!("{}\n\n{summary}", links.join(" · "));
        append_facts(&mut description, &card.facts, &desk_url);

        let field = |id, value: String| (ENGLISH.say(id), clip(&value, FIELD_LIMIT), true);
        let embed = embed.description(description).colour(colour(&ticket.status)).fields([
            field("card-reason", ENGLISH.reason(card.handoff.reason)),
            field("card-customer", customer(ticket)),
            field(
                "card-queue",
                text::escape(&format!("{} · {}", card.handoff.queue, card.handoff.priority)),
            ),
        ]);
        CardMessage { content: status_line(ticket), embed, buttons: buttons(ticket) }
    }
}

fn append_facts(description: &mut String, facts: &[Fact], desk_url: &str) {
    if !facts.is_empty() {
        description.push_str(&format!("\n\n**{}**", ENGLISH.say("card-facts")));
    }
    for (shown, fact) in facts.iter().enumerate() {
        let kind = ENGLISH.fact_kind(fact.kind);
        let source = text::link(&kind, Some(&format!("{desk_url}#m{}", fact.seq)));
        let line = format!("\n{source}: {}", text::escape(&fact.text));
        if description.encode_utf16().chain(line.encode_utf16()).count() > DESCRIPTION_LIMIT {
            let more = ENGLISH.fill("card-more-facts", [("count", (facts.len() - shown).into())]);
            return description.extend(["\n", &more]);
        }
        description.push_str(&line);
    }
}

fn customer(ticket: &Ticket) -> String {
    match (ticket.customer.platform, ticket.customer.id.split_once(':')) {
        (Platform::Discord, Some((_guild, user))) => format!("<@{user}>"),
        _ => text::escape(&ticket.customer_label()),
    }
}

fn status_line(ticket: &Ticket) -> String {
    let owner = ticket.assignee().map_or(String::new(), |agent| match user_of(agent) {
        Some(user) => user.mention().to_string(),
        None => text::escape(&agent.name),
    });
    ENGLISH.card_status_naming(ticket, &owner)
}

fn colour(status: &Status) -> Colour {
    match status {
        Status::Queued => Colour::ORANGE,
        Status::Claimed { .. } => Colour::BLURPLE,
        Status::Bot(_) | Status::Resolved { .. } => Colour::LIGHT_GREY,
    }
}

fn buttons(ticket: &Ticket) -> Vec<CreateActionRow> {
    let button = |action: Action, id, style| action.button(ticket.id, &ENGLISH.say(id), style);
    let first = match ticket.status {
        Status::Queued => button(Action::Claim, "card-claim", ButtonStyle::Primary),
        Status::Claimed { .. } => button(Action::Release, "card-release", ButtonStyle::Secondary),
        Status::Bot(_) | Status::Resolved { .. } => return vec![],
    };
    vec![CreateActionRow::Buttons(vec![
        first,
        button(Action::Resolve, "card-resolve", ButtonStyle::Success),
        button(Action::Note, "card-note", ButtonStyle::Secondary),
    ])]
}
