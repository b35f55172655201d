//! Buttons and menus, before a platform draws them.

use super::action::Action;
use crate::{
    ticket::{Choice, Meaning, OpenQuestion, Question, SCORES, Ticket, TicketId},
    wording::{Message, Wording},
};

/// The value of a menu's "Something else".
pub const OTHER: &str = "other";

pub enum Row {
    Buttons(Vec<Button>),
    /// Takes several of its options, each a label and a value.
    Menu {
        id: String,
        prompt: String,
        options: Vec<(String, String)>,
    },
    /// Takes one of these names.
    Pick {
        id: String,
        prompt: String,
        names: Vec<String>,
    },
    /// Takes one person.
    People {
        id: String,
        prompt: String,
    },
}

pub struct Button {
    pub id: String,
    pub label: String,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Primary,
    Danger,
    /// Shows what was chosen, and cannot be pressed.
    Used,
}

impl Action {
    pub fn button(self, ticket: TicketId, label: impl Into<String>, style: Style) -> Button {
        Button { id: self.id(ticket), label: label.into(), style }
    }

    pub fn used(self, ticket: TicketId, label: &str) -> Button {
        self.button(ticket, format!("✓ {label}"), Style::Used)
    }
}

pub fn for_message(whole: &Ticket, message: &Message, wording: &Wording) -> Vec<Row> {
    let ticket = whole.id;
    let open =
        OpenQuestion { seq: message.seq, questions: message.questions.clone(), answered: vec![] };
    let mut rows = for_questions(ticket, &open, wording);
    let rate = |solved, id, style| {
        Action::Rate(message.seq, solved).button(ticket, wording.say(id), style)
    };
    let mut standing = vec![];
    if message.asks_if_solved {
        standing.extend([
            rate(true, "solved-yes", Style::Primary),
            rate(false, "solved-no", Style::Plain),
        ]);
    }
    if message.closes && whole.takes_a_score() {
        standing.extend(
            SCORES.map(|score| {
                Action::Score(score).button(ticket, format!("{score} ★"), Style::Plain)
            }),
        );
    }
    if message.offers_human {
        standing.extend(ways_out(whole, wording));
    }
    rows.extend((!standing.is_empty()).then_some(Row::Buttons(standing)));
    if message.closes || message.hands_off {
        rows.push(Row::Buttons(without_the_bot(whole, wording)));
    }
    rows
}

/// A row for each question, which shows its answer once it has one.
pub fn for_questions(ticket: TicketId, open: &OpenQuestion, wording: &Wording) -> Vec<Row> {
    let row = |(number, question): (usize, &Question)| {
        let (other, choices) =
            (Action::Other(open.seq, number), question.choices.iter().enumerate());
        if let Some(answer) = open.answered.iter().find(|answer| answer.question == question.text) {
            return Row::Buttons(vec![other.used(ticket, &answer.text)]);
        }
        if question.multi_select {
            let options =
                choices.map(|(position, choice)| (choice.label.clone(), position.to_string()));
            let options = options.chain([(wording.say("something-else"), OTHER.into())]).collect();
            return Row::Menu {
                id: Action::Menu(open.seq, number).id(ticket),
                prompt: question.text.clone(),
                options,
            };
        }
        let is_way_out = |choice: &Choice| choice.meaning == Meaning::NoneOfThese;
        let button = |(position, choice): (usize, &Choice)| {
            let style = if is_way_out(choice) { Style::Plain } else { Style::Primary };
            Action::Pick(open.seq, number, position).button(ticket, &choice.label, style)
        };
        let typed = (!question.choices.iter().any(is_way_out))
            .then(|| other.button(ticket, wording.say("something-else"), Style::Plain));
        Row::Buttons(choices.map(button).chain(typed).collect())
    };
    open.questions.iter().enumerate().map(row).collect()
}

pub fn ways_out(ticket: &Ticket, wording: &Wording) -> Vec<Button> {
    let human = Action::Human.button(ticket.id, wording.say("talk-to-a-human"), Style::Plain);
    [human].into_iter().chain(without_the_bot(ticket, wording)).collect()
}

/// The buttons that still make sense once the bot has let go of the ticket.
fn without_the_bot(ticket: &Ticket, wording: &Wording) -> Vec<Button> {
    let button = |action: Action, id| action.button(ticket.id, wording.say(id), Style::Plain);
    let private = (ticket.is_public() && !ticket.is_resolved())
        .then(|| button(Action::Private, "continue-privately"));
    private.into_iter().chain([button(Action::More, "more")]).collect()
}

pub fn more(ticket: &Ticket, wording: &Wording) -> Vec<Row> {
    let button = |action: Action, id| action.button(ticket.id, wording.say(id), Style::Plain);
    let close = (!ticket.is_resolved()).then(|| button(Action::Close, "close-ticket"));
    let always =
        [button(Action::Transcript, "chat-transcript"), button(Action::Memory, "memory-show")];
    vec![Row::Buttons(close.into_iter().chain(always).collect())]
}

pub fn for_memory(ticket: TicketId, wording: &Wording) -> Row {
    Row::Buttons(vec![
        Action::Remember.button(ticket, wording.say("memory-correct"), Style::Plain),
        Action::Forget.button(ticket, wording.say("memory-erase"), Style::Danger),
    ])
}
