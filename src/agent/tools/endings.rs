//! The two calls that end a turn: asking the customer, and handing off.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::parse;
use crate::ticket::{Choice, Meaning, Priority, Question, Reason, Route};

pub enum Ending {
    Ask(Vec<Question>),
    HandOff { reason: Reason, route: Route, message: Option<String> },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asked {
    question: String,
    header: String,
    #[serde(default)]
    multi_select: bool,
    options: Vec<Offered>,
}

#[derive(Deserialize)]
struct Offered {
    label: String,
    #[serde(default)]
    description: String,
}

/// The schema has checked counts and lengths. Answers are matched by text, so texts must differ.
pub fn ask(mut input: Value) -> Result<Ending, String> {
    let asked: Vec<Asked> = parse(input["questions"].take())?;
    let labels_differ =
        |asked: &Asked| all_differ(asked.options.iter().map(|option| &option.label));
    if !all_differ(asked.iter().map(|asked| &asked.question)) || !asked.iter().all(labels_differ) {
        return Err(
            "Questions, and the labels within a question, must be distinct and not blank.".into()
        );
    }
    let choice = |Offered { label, description }| Choice {
        label: label.trim().into(),
        description,
        meaning: Meaning::Label,
    };
    let question = |Asked { question, header, multi_select, options }| Question {
        text: question,
        header,
        multi_select,
        choices: options.into_iter().map(choice).collect(),
    };
    Ok(Ending::Ask(asked.into_iter().map(question).collect()))
}

fn all_differ<'a>(mut texts: impl Iterator<Item = &'a String>) -> bool {
    let mut seen = HashSet::from([String::new()]);
    texts.all(|text| seen.insert(text.trim().to_lowercase()))
}

#[derive(Deserialize)]
struct HandOff {
    reason: Reason,
    queue: Option<String>,
    #[serde(default)]
    priority: Priority,
    message: Option<String>,
}

pub fn hand_off(input: Value) -> Result<Ending, String> {
    let HandOff { reason, queue, priority, message } = parse(input)?;
    Ok(Ending::HandOff { reason, route: Route { queue, priority }, message })
}
