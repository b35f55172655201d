//! What the bot says, in a form that every channel can render.

use serde::{Deserialize, Serialize};

use crate::pattern;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// Markdown.
    pub text: String,
    /// The main source first. A reply is an answer only if it has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
}

impl Reply {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn is_answer(&self) -> bool {
        !self.sources.is_empty() && self.questions.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub id: String,
    pub title: String,
    pub url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub header: String,
    pub multi_select: bool,
    pub choices: Vec<Choice>,
}

impl Question {
    /// The choice with this label, whether it was clicked or typed.
    pub fn choice(&self, label: &str) -> Option<&Choice> {
        let label = label.trim();
        let exact = self.choices.iter().find(|choice| choice.label == label);
        // To a model's question, a number or a "no" may be the answer itself.
        let in_other_words = || match DECLINES.is_match(label) {
            true => self.choices.iter().find(|choice| choice.meaning == Meaning::NoneOfThese),
            false => self.choices.get(position(label)?).filter(|c| c.meaning != Meaning::Label),
        };
        exact
            .or_else(|| self.choices.iter().find(|c| c.label.eq_ignore_ascii_case(label)))
            .or_else(in_other_words)
    }

    /// Whether its choices are entries that search was unsure of.
    pub fn offers_entries(&self) -> bool {
        self.choices.iter().any(|choice| matches!(choice.meaning, Meaning::Entry { .. }))
    }
}

pattern!(
    DECLINES = r"(?i)^(?:no|nope|nah|não|non|nein|لا|(?:no,? )?(?:none|neither)(?: of (?:them|these|those))?)[.!]*$"
);
pattern!(
    POSITION = r"(?i)^(?:the |option |number |#)?(?:(1|1st|first)|(2|2nd|second)|(3|3rd|third)|(4|4th|fourth))(?: one| option)?(?:,? please)?[.!]*$"
);

fn position(typed: &str) -> Option<usize> {
    POSITION.captures(typed)?.iter().skip(1).position(|group| group.is_some())
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub description: String,
    pub meaning: Meaning,
}

/// What picking a choice does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// Answers with this passage of a knowledge-base entry.
    Entry { id: String, passage: usize },
    /// Hands off.
    NoneOfThese,
    /// Only tells the engine what the label says.
    Label,
}
