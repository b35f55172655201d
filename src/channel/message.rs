//! A customer's message as one or more posts.

use super::{
    controls::{self, Row},
    markdown,
    markup::{self, Markup},
};
use crate::{
    ticket::{Logged, Meaning, Question, Ticket},
    wording::{Message, Sender, Wording},
};

pub struct Post {
    /// Names this post, so that a second attempt can tell whether it was sent.
    pub key: String,
    pub text: String,
    pub rows: Vec<Row>,
}

/// In order, with the buttons on the last. None for an event that the customer does not see.
pub fn posts<M: Markup>(ticket: &Ticket, logged: &Logged) -> Vec<Post> {
    let wording = Wording::of(ticket);
    let Some(message) = wording.message(logged) else { return vec![] };
    let mut text = text::<M>(&message, &wording);
    if message.closes && ticket.takes_a_score() {
        text.extend(["\n\n", &wording.say("ask-score")]);
    }
    let parts = markup::split(&text, M::MESSAGE_LIMIT).into_iter().enumerate();
    let post = |(part, text)| Post {
        key: format!("{}/{}/{part}", ticket.id, logged.seq),
        text,
        rows: vec![],
    };
    let mut posts: Vec<_> = parts.map(post).collect();
    if let Some(last) = posts.last_mut() {
        last.rows = controls::for_message(ticket, &message, &wording);
    }
    posts
}

pub fn text<M: Markup>(message: &Message, wording: &Wording) -> String {
    let mut blocks = vec![match (message.from, &message.name) {
        (Sender::Bot, _) => markdown::render::<M>(&message.text),
        (_, Some(name)) => format!("{}\n{}", M::bold(name), M::escape(&message.text)),
        (_, None) => M::escape(&message.text),
    }];
    blocks.retain(|block| !block.is_empty());
    blocks.extend(message.questions.iter().map(asked::<M>));
    if !message.sources.is_empty() {
        let label = wording.fill("sources", [("count", message.sources.len().into())]);
        let links: Vec<_> = message
            .sources
            .iter()
            .map(|source| M::link(&source.title, source.url.as_deref()))
            .collect();
        blocks.push(format!("{label}: {}", links.join(", ")));
    }
    blocks.extend(message.asks_if_solved.then(|| wording.say("did-that-solve-it")));
    blocks.join("\n\n")
}

/// A button has no room for its description, so the model's go in the text.
fn asked<M: Markup>(question: &Question) -> String {
    let described = question
        .choices
        .iter()
        .filter(|c| c.meaning == Meaning::Label && !c.description.is_empty());
    let lines = described.map(|choice| {
        format!("\n• {}", M::escape(&format!("{}: {}", choice.label, choice.description)))
    });
    format!("{}{}", M::bold(&question.text), lines.collect::<String>())
}
