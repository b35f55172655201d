//! What staff see in the queue channel: hand-off cards, trimmed to fit, and actions to approve.

use serenity::all::{
    ButtonStyle, Colour, CreateActionRow, CreateEmbed, CreateEmbedFooter, Mentionable,
};

use super::{Discord, action::Action, text, user_of};
use crate::{
    handoff::Card,
    memory::PinnedFact,
    ticket::{Approval, Platform, Status, Ticket},
    wording::{ENGLISH, clip},
};

/// Together they keep an embed under its 6,000 characters.
/// <https://discord.com/developers/docs/resources/message#embed-object-embed-limits>
const SUMMARY_LIMIT: usize = 2000;
const DESCRIPTION_LIMIT: usize = 4000;
const FIELD_LIMIT: usize = 300;
const CHECKLIST_LIMIT: usize = 900;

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
        let summary = clip(&text::escape(&card.summary), SUMMARY_LIMIT);
        let mut description = format!("{}\n\n{summary}", links(ticket, &desk_url));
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
        let steps = card.checklist.iter().map(|step| {
            format!("{} {}", if step.done { "☑" } else { "☐" }, text::escape(&step.step))
        });
        let checklist = clip(&steps.collect::<Vec<_>>().join("\n"), CHECKLIST_LIMIT);
        let embed = embed.fields(
            (!checklist.is_empty()).then(|| (ENGLISH.say("card-checklist"), checklist, false)),
        );
        CardMessage { content: status_line(ticket), embed, buttons: buttons(ticket) }
    }

    pub(super) fn approval_message(
        &self,
        ticket: &Ticket,
        approval: &Approval,
        footer: &str,
    ) -> CardMessage {
        // As a JSON escape, a backtick means the same and cannot end the code block.
        let arguments = approval.call.arguments.to_string().replace("``", "`\\u0060");
        let links = links(ticket, &format!("{}{}", self.desk_url, ticket.id));
        let embed = CreateEmbed::new()
            .title(
                ENGLISH
                    .fill("approval-title", [("tool", text::escape(&approval.call.tool).into())]),
            )
            .description(format!("{links}\n```json\n{arguments}\n```"))
            .field(ENGLISH.say("card-customer"), clip(&customer(ticket), FIELD_LIMIT), true)
            .colour(Colour::GOLD)
            .footer(CreateEmbedFooter::new(footer));
        let button = |approved, id, style| {
            Action::Review(approval.seq, approved).button(ticket.id, &ENGLISH.say(id), style)
        };
        let row = vec![
            button(true, "approval-approve", ButtonStyle::Success),
            button(false, "approval-decline", ButtonStyle::Danger),
        ];
        CardMessage { content: String::new(), embed, buttons: vec![CreateActionRow::Buttons(row)] }
    }
}

fn links(ticket: &Ticket, desk_url: &str) -> String {
    let desk = text::link(&ENGLISH.say("card-desk"), Some(desk_url));
    match &ticket.thread {
        Some(thread) if ticket.customer.platform == Platform::Discord => {
            format!("<#{}> · {desk}", thread.id)
        }
        _ => desk,
    }
}

fn append_facts(description: &mut String, facts: &[PinnedFact], desk_url: &str) {
    if !facts.is_empty() {
        description.push_str(&format!("\n\n**{}**", ENGLISH.say("card-facts")));
    }
    for (shown, PinnedFact { fact, superseded }) in facts.iter().enumerate() {
        let kind = ENGLISH.fact_kind(fact.kind);
        let source = text::link(&kind, Some(&format!("{desk_url}#m{}", fact.seq)));
        let strike = if *superseded { "~~" } else { "" };
        let line = format!("\n{source}: {strike}{}{strike}", text::escape(&fact.text));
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
