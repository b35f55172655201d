//! Labelled questions that search learns from. Their words are compared, and never shown.

use std::collections::HashMap;

use super::{
    Vector,
    search::{Questions, alike},
};

/// How alike two customers' questions must be for one to back the other up.
const BACKS_UP: f32 = 0.6;
/// Of what customers confirmed for one entry, only the newest count.
const FROM_CUSTOMERS_PER_ENTRY: usize = 50;

#[derive(Clone, Debug)]
pub struct Example {
    pub text: String,
    /// `None` for a question that nothing should answer.
    pub entry: Option<String>,
    /// Who confirmed it. `None` if the team labelled it.
    pub customer: Option<String>,
    pub vector: Vector,
}

#[derive(Default)]
pub struct Lessons {
    pub examples: Vec<Example>,
    pub questions: Questions,
}

impl Lessons {
    /// `examples` are newest first. A customer counts once for an entry, and only where another agrees.
    pub fn new(examples: Vec<Example>) -> Self {
        let (mut trusted, confirmed): (Vec<_>, Vec<_>) =
            examples.into_iter().partition(|example| example.customer.is_none());
        let mut by_entry = HashMap::<_, Vec<&Example>>::new();
        for example in &confirmed {
            let others = by_entry.entry(&example.entry).or_default();
            if others.len() < FROM_CUSTOMERS_PER_ENTRY
                && others.iter().all(|other| other.customer != example.customer)
            {
                others.push(example);
            }
        }
        for group in by_entry.values() {
            let backed = alike(
                group.iter().map(|example| (example.text.as_str(), &example.vector)),
                BACKS_UP,
            );
            trusted.extend(
                group
                    .iter()
                    .zip(backed)
                    .filter(|(_, backers)| !backers.is_empty())
                    .map(|(example, _)| (*example).clone()),
            );
        }
        let questions = Questions::new(
            trusted.iter().map(|example| (example.text.as_str(), example.vector.clone())).collect(),
        );
        Self { examples: trusted, questions }
    }
}
