//! A neutral message as Discord content and buttons.

use serenity::all::{ButtonStyle, CreateActionRow, CreateButton};

use super::{action::Action, text};
use crate::{
    ticket::{Meaning, TicketId},
    wording::{Message, Sender, Wording},
};

pub fn content(message: &Message, wording: &Wording) -> String {
    let mut blocks = vec![match (message.from, &message.name) {
        (Sender::Bot, _) => message.text.clone(),
        (_, Some(name)) => format!("**{}**\n{}", text::escape(name), text::escape(&message.text)),
        (_, None) => text::escape(&message.text),
    }];
    blocks.extend(
        message.questions.iter().map(|question| format!("**{}**", text::escape(&question.text))),
    );
    if !message.sources.is_empty() {
        let label = wording.fill("sources", [("count", message.sources.len().into())]);
        let links: Vec<_> =
            message.sources.iter().map(|s| text::link(&s.title, s.url.as_deref())).collect();
        blocks.push(format!("-# {label}: {}", links.join(", ")));
    }
    if message.asks_if_solved {
        blocks.push(wording.say("did-that-solve-it"));
    }
    blocks.join("\n\n")
}

pub fn buttons(ticket: TicketId, message: &Message, wording: &Wording) -> Vec<CreateActionRow> {
    let choices = message.questions.iter().flat_map(|question| question.choices.iter().enumerate());
    let choices = choices.map(|(position, choice)| {
        let way_out = choice.meaning == Meaning::NoneOfThese;
        let style = if way_out { ButtonStyle::Secondary } else { ButtonStyle::Primary };
        Action::Pick(message.seq, position).button(ticket, &choice.label, style)
    });
    let mut standing = vec![];
    if message.asks_if_solved {
        let rate = |solved, id, style| {
            Action::Rate(message.seq, solved).button(ticket, &wording.say(id), style)
        };
        standing.push(rate(true, "solved-yes", ButtonStyle::Success));
        standing.push(rate(false, "solved-no", ButtonStyle::Secondary));
    }
    if message.offers_human {
        standing.push(human_button(ticket, wording));
    }
    let rows = [choices.collect(), standing].into_iter().filter(|row: &Vec<_>| !row.is_empty());
    rows.map(CreateActionRow::Buttons).collect()
}

/// What is left of a message's buttons once one has been used: that one, and the way to a human.
pub fn used_buttons(
    ticket: TicketId,
    action: Action,
    label: &str,
    wording: &Wording,
) -> Vec<CreateActionRow> {
    let used = action.button(ticket, &format!("✓ {label}"), ButtonStyle::Secondary).disabled(true);
    vec![CreateActionRow::Buttons(vec![used, human_button(ticket, wording)])]
}

fn human_button(ticket: TicketId, wording: &Wording) -> CreateButton {
    Action::Human.button(ticket, &wording.say("talk-to-a-human"), ButtonStyle::Secondary)
}
