//! A neutral message as Discord content and buttons.

use serenity::all::{
    ButtonStyle, CreateActionRow, CreateButton, CreateSelectMenu, CreateSelectMenuKind,
    CreateSelectMenuOption,
};

use super::{action::Action, text};
use crate::{
    ticket::{Choice, Meaning, OpenQuestion, Question, TicketId},
    wording::{Message, Sender, Wording, clip},
};

/// <https://discord.com/developers/docs/components/reference#string-select>
const OPTION_LIMIT: usize = 100;
/// The value of a menu's "Something else".
pub const OTHER: &str = "other";

pub fn content(message: &Message, wording: &Wording) -> String {
    let mut blocks = vec![match (message.from, &message.name) {
        (Sender::Bot, _) => message.text.clone(),
        (_, Some(name)) => format!("**{}**\n{}", text::escape(name), text::escape(&message.text)),
        (_, None) => text::escape(&message.text),
    }];
    blocks.retain(|block| !block.is_empty());
    blocks.extend(message.questions.iter().map(asked));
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

/// A button has no room for its description, so the model's go in the text.
fn asked(question: &Question) -> String {
    let described = question
        .choices
        .iter()
        .filter(|c| c.meaning == Meaning::Label && !c.description.is_empty());
    let lines = described.map(|choice| {
        format!("\n- {}", text::escape(&format!("{}: {}", choice.label, choice.description)))
    });
    format!("**{}**{}", text::escape(&question.text), lines.collect::<String>())
}

/// A row for each question, which shows its answer once it has one.
pub fn question_rows(
    ticket: TicketId,
    open: &OpenQuestion,
    wording: &Wording,
) -> Vec<CreateActionRow> {
    let row = |(number, question): (usize, &Question)| {
        let other = Action::Other(open.seq, number);
        if let Some(answer) = open.answered.iter().find(|answer| answer.question == question.text) {
            return CreateActionRow::Buttons(vec![used_button(ticket, other, &answer.text)]);
        }
        if question.multi_select {
            return CreateActionRow::SelectMenu(menu(
                Action::Menu(open.seq, number).id(ticket),
                question,
                wording,
            ));
        }
        let button = |(position, choice): (usize, &Choice)| {
            let way_out = choice.meaning == Meaning::NoneOfThese;
            let style = if way_out { ButtonStyle::Secondary } else { ButtonStyle::Primary };
            Action::Pick(open.seq, number, position).button(ticket, &choice.label, style)
        };
        let mut buttons: Vec<_> = question.choices.iter().enumerate().map(button).collect();
        if question.choices.iter().all(|choice| choice.meaning != Meaning::NoneOfThese) {
            buttons.push(other.button(
                ticket,
                &wording.say("something-else"),
                ButtonStyle::Secondary,
            ));
        }
        CreateActionRow::Buttons(buttons)
    };
    open.questions.iter().enumerate().map(row).collect()
}

fn menu(id: String, question: &Question, wording: &Wording) -> CreateSelectMenu {
    let option = |(position, choice): (usize, &Choice)| {
        CreateSelectMenuOption::new(clip(&choice.label, OPTION_LIMIT), position.to_string())
    };
    let other = CreateSelectMenuOption::new(wording.say("something-else"), OTHER);
    let options: Vec<_> = question.choices.iter().enumerate().map(option).chain([other]).collect();
    let most = options.len() as u8;
    CreateSelectMenu::new(id, CreateSelectMenuKind::String { options })
        .placeholder(clip(&question.text, OPTION_LIMIT))
        .max_values(most)
}

pub fn buttons(ticket: TicketId, message: &Message, wording: &Wording) -> Vec<CreateActionRow> {
    let open =
        OpenQuestion { seq: message.seq, questions: message.questions.clone(), answered: vec![] };
    let mut rows = question_rows(ticket, &open, wording);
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
    rows.extend((!standing.is_empty()).then_some(CreateActionRow::Buttons(standing)));
    rows
}

pub fn used_button(ticket: TicketId, action: Action, label: &str) -> CreateButton {
    action.button(ticket, &format!("✓ {label}"), ButtonStyle::Secondary).disabled(true)
}

pub fn human_button(ticket: TicketId, wording: &Wording) -> CreateButton {
    Action::Human.button(ticket, &wording.say("talk-to-a-human"), ButtonStyle::Secondary)
}
