//! One event as HTML, as the customer or as staff see it.

use askama::Template;

use super::markdown;
use crate::{
    ticket::{Event, Logged, Source, Ticket},
    wording::{ENGLISH, Message, Sender, Wording, web_address},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Customer,
    Staff,
}

impl Audience {
    pub fn wording(self, ticket: &Ticket) -> Wording {
        if self == Self::Staff { ENGLISH } else { Wording::of(ticket) }
    }

    pub fn bubbles(self, ticket: &Ticket, log: &[Logged]) -> Vec<Bubble> {
        let wording = self.wording(ticket);
        let bubble = |logged| match self {
            Self::Customer => {
                Some(Bubble::new(wording.message(logged)?, wording.say("chat-you"), &wording))
            }
            Self::Staff => Bubble::for_staff(logged, ticket),
        };
        log.iter().filter_map(bubble).collect()
    }
}

#[derive(Template)]
#[template(path = "bubble.html")]
pub struct Bubble {
    pub message: Message,
    /// Each file's name, and its address if the reader can have it.
    pub downloads: Vec<(String, Option<String>)>,
    author: String,
    /// What the page styles it as: its sender, or `note`.
    kind: String,
    /// The customer gets the choices as buttons instead.
    lists_choices: bool,
    sources_label: String,
}

impl Bubble {
    fn new(message: Message, customer: String, wording: &Wording) -> Self {
        let author = match (message.from, message.name.clone()) {
            (Sender::Bot, _) => wording.say("chat-assistant"),
            (Sender::Customer, None) => customer,
            (_, name) => name.unwrap_or_default(),
        };
        Self {
            author,
            kind: message.from.to_string(),
            lists_choices: false,
            downloads: vec![],
            sources_label: wording.fill("sources", [("count", message.sources.len().into())]),
            message,
        }
    }

    fn for_staff(logged: &Logged, ticket: &Ticket) -> Option<Self> {
        let new = |message| Self {
            lists_choices: true,
            ..Self::new(message, ticket.customer_label(), &ENGLISH)
        };
        if let Event::Noted { agent, text } = &logged.event {
            let author = ENGLISH.fill("note-by", [("agent", agent.name.as_str().into())]);
            return Some(Self {
                author,
                kind: "note".into(),
                ..new(Message::plain(logged, Sender::Agent, text.clone()))
            });
        }
        let remark =
            ENGLISH.remark(&logged.event).map(|text| Message::plain(logged, Sender::System, text));
        remark.or_else(|| ENGLISH.message(logged)).map(new)
    }

    fn html(&self) -> Option<String> {
        (self.message.from == Sender::Bot).then(|| markdown::to_html(&self.message.text))
    }

    fn address(source: &Source) -> Option<url::Url> {
        web_address(source.url.as_deref()?)
    }
}
