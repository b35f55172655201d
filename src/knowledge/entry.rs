use pulldown_cmark::{Event, Parser, TagEnd};

/// One thing that Baton can cite: an FAQ entry or an article.
#[derive(Clone, Debug, PartialEq)]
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
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub heading: Option<String>,
    /// Markdown.
    pub text: String,
}

impl Passage {
    pub fn with_heading(&self) -> String {
        match &self.heading {
            Some(heading) => format!("**{heading}**\n\n{}", self.text),
            None => self.text.clone(),
        }
    }

    /// What the passage is about, as plain text: its heading, or else its own words.
    pub fn preview(&self) -> String {
        let words = |event| match event {
            Event::Text(text) | Event::Code(text) => text.into_string(),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                " ".into()
            }
            _ => String::new(),
        };
        self.heading.clone().unwrap_or_else(|| Parser::new(&self.text).map(words).collect())
    }
}
