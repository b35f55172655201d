//! One message as HTML, for the chat and the desk alike.

use askama::Template;

use super::markdown;
use crate::{
    ticket::Source,
    wording::{Message, Sender, Wording, web_address},
};

#[derive(Template)]
#[template(path = "bubble.html")]
pub struct Bubble {
    pub message: Message,
    pub author: String,
    /// What the page styles it as: its sender, or `note`.
    pub kind: String,
    /// The customer gets the choices as buttons instead.
    pub lists_choices: bool,
    /// Where its files can be downloaded, for those who may.
    pub files_at: Option<String>,
    sources_label: String,
}

impl Bubble {
    pub fn new(message: Message, customer: &str, wording: &Wording) -> Self {
        let author = match message.from {
            Sender::Customer => customer.to_owned(),
            Sender::Bot => wording.say("chat-assistant"),
            Sender::Agent | Sender::System => message.name.clone().unwrap_or_default(),
        };
        Self {
            author,
            kind: message.from.to_string(),
            lists_choices: false,
            files_at: None,
            sources_label: wording.fill("sources", [("count", message.sources.len().into())]),
            message,
        }
    }

    fn html(&self) -> Option<String> {
        (self.message.from == Sender::Bot).then(|| markdown::to_html(&self.message.text))
    }

    fn address(source: &Source) -> Option<url::Url> {
        web_address(source.url.as_deref()?)
    }
}
