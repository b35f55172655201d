use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::pattern;

pattern!(LINK_TARGET = r"\]\(([^\s()<>]+)");

pattern!(MARKDOWN_ENDING = r"\.mdx?(#|$)");

/// One thing that Baton can cite: an FAQ entry or an article.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    /// Ways in which customers ask for it. Articles have none.
    pub questions: Vec<String>,
    /// Never empty. An FAQ entry's one passage is its answer.
    pub passages: Vec<Passage>,
}

/// A part of an entry that is short enough to quote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub heading: Option<String>,
    /// What follows `#` in a link to it.
    pub anchor: Option<String>,
    /// Markdown.
    pub text: String,
}

impl Entry {
    pub fn is_an_article(&self) -> bool {
        self.questions.is_empty()
    }

    pub fn link_to(&self, passage: &Passage) -> Option<String> {
        let mut url: Url = self.url.as_ref()?.parse().ok()?;
        if passage.anchor.is_some() {
            url.set_fragment(passage.anchor.as_deref());
        }
        Some(url.into())
    }

    pub fn add_questions(&mut self, questions: impl IntoIterator<Item = String>) {
        for question in questions.into_iter().map(|question| question.trim().to_owned()) {
            if !question.is_empty() && !self.questions.contains(&question) {
                self.questions.push(question);
            }
        }
    }

    /// Also makes its links whole, since they are quoted away from their page.
    pub(super) fn publish_at(&mut self, url: &Url) {
        self.url = Some(url.to_string());
        let whole = |found: &regex::Captures| {
            // A site that serves this page without its ending does so for the others too.
            let is_local = !found[1].contains("://") && !url.path().contains(".md");
            url.join(&if is_local {
                MARKDOWN_ENDING.replace(&found[1], "$1")
            } else {
                found[1].into()
            })
            .map_or(found[0].to_owned(), |target| format!("]({target}"))
        };
        for passage in self.passages.iter_mut().filter(|passage| !passage.text.contains("```")) {
            passage.text = LINK_TARGET.replace_all(&passage.text, whole).into_owned();
        }
    }

    /// A passage as it is searched.
    pub(super) fn in_context(&self, passage: &Passage) -> String {
        match &passage.heading {
            _ if !self.is_an_article() => passage.text.clone(),
            Some(heading) => format!("{}. {heading}. {}", self.title, passage.text),
            None => format!("{}. {}", self.title, passage.text),
        }
    }

    /// An FAQ entry is found by what its questions mean, an article by its passages.
    pub(super) fn texts_to_embed(&self) -> Vec<String> {
        if self.is_an_article() {
            self.passages.iter().map(|passage| self.in_context(passage)).collect()
        } else {
            self.questions.clone()
        }
    }
}

impl Passage {
    pub fn plain(text: String) -> Self {
        Self { heading: None, anchor: None, text }
    }

    pub fn with_heading(&self) -> String {
        match &self.heading {
            Some(heading) => format!("**{heading}**\n\n{}", self.text),
            None => self.text.clone(),
        }
    }

    /// What the passage is about, as plain text: its heading, or else its own words.
    pub fn preview(&self) -> String {
        self.heading.clone().unwrap_or_else(|| self.plain_text())
    }

    pub fn plain_text(&self) -> String {
        let mut links = vec![];
        let words = |event| match event {
            Event::Text(text) | Event::Code(text) => text.into_string(),
            Event::Start(Tag::Link { dest_url, link_type, .. }) => {
                links.push(if link_type == LinkType::Inline {
                    format!(" ({dest_url})")
                } else {
                    String::new()
                });
                String::new()
            }
            Event::End(TagEnd::Link) => links.pop().unwrap_or_default(),
            Event::Start(Tag::Item) => "- ".into(),
            Event::SoftBreak => " ".into(),
            Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => "\n".into(),
            _ => String::new(),
        };
        Parser::new(&self.text).map(words).collect::<String>().trim().to_owned()
    }
}
