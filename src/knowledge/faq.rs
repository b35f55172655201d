//! One line of a `faq.jsonl`.

use anyhow::{Context, ensure};
use serde::Deserialize;

use super::{Entry, Passage};

#[derive(Deserialize)]
struct Line {
    id: String,
    title: Option<String>,
    url: Option<String>,
    #[serde(default)]
    questions: Vec<String>,
    answer: String,
}

pub fn entry(line: &str) -> anyhow::Result<Entry> {
    let Line { id, title, url, mut questions, answer } = serde_json::from_str(line)?;
    ensure!(!id.trim().is_empty(), "the id is empty");
    ensure!(!answer.trim().is_empty(), "the answer is empty");
    questions.retain(|question| !question.trim().is_empty());
    let title = title.map(|title| title.trim().to_owned()).filter(|title| !title.is_empty());
    if let Some(title) = title.as_ref().filter(|title| !questions.contains(title)) {
        questions.push(title.clone());
    }
    let title =
        title.or_else(|| questions.first().cloned()).context("it has no question or title")?;
    Ok(Entry { id, title, url, questions, passages: vec![Passage { heading: None, text: answer }] })
}
