//! The documents of one audience, ready to search. It is saved whole, so that a restart only reads it.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    Entry, Vector,
    search::{Questions, Texts},
    sources::Document,
};

#[derive(Default, Serialize, Deserialize)]
pub struct Corpus {
    pub(super) documents: Vec<Arc<Document>>,
    /// Each entry's document, and its position there.
    places: Vec<(u32, u32)>,
    by_id: HashMap<String, u32>,
    taken_ids: Vec<String>,
    /// A row for each passage, and each row's entry and position.
    pub(super) passages: Texts,
    pub(super) passage_rows: Vec<(u32, u32)>,
    /// A row for each way of asking for an FAQ entry, and the same.
    pub(super) questions: Questions,
    pub(super) question_rows: Vec<(u32, u32)>,
}

impl Corpus {
    /// `vector_of` has the vector for each text that [`Entry::texts_to_embed`] gives.
    pub(super) fn new(documents: Vec<Arc<Document>>, vector_of: impl Fn(&str) -> Vector) -> Self {
        let mut corpus = Self::default();
        let (mut passages, mut questions) = (vec![], vec![]);
        for (number, document) in (0..).zip(&documents) {
            for (position, entry) in (0..).zip(&document.entries) {
                let row = corpus.places.len() as u32;
                if *corpus.by_id.entry(entry.id.clone()).or_insert(row) != row {
                    corpus
                        .taken_ids
                        .push(format!("{}: the id {:?} is taken", document.name, entry.id));
                    continue;
                }
                corpus.places.push((number, position));
                corpus
                    .passage_rows
                    .extend((0..entry.passages.len() as u32).map(|position| (row, position)));
                corpus
                    .question_rows
                    .extend((0..entry.questions.len() as u32).map(|position| (row, position)));
                passages.extend(entry.passages.iter().map(|passage| (entry, passage)));
                questions.extend(
                    entry.questions.iter().map(|question| (question.as_str(), vector_of(question))),
                );
            }
        }
        corpus.passages = Texts::new(passages.into_iter().map(|(entry, passage)| {
            let text = entry.in_context(passage);
            let vector = if entry.is_an_article() { vector_of(&text) } else { Vector::default() };
            (text, vector)
        }));
        corpus.questions = Questions::new(questions);
        Self { documents, ..corpus }
    }

    pub(super) fn entry(&self, row: u32) -> &Entry {
        let (document, position) = self.places[row as usize];
        &self.documents[document as usize].entries[position as usize]
    }

    pub(super) fn row_of(&self, id: &str) -> Option<u32> {
        self.by_id.get(id).copied()
    }

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.row_of(id).map(|row| self.entry(row))
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        (0..self.places.len() as u32).map(|row| self.entry(row))
    }

    /// What had to be skipped. Each names a file, a line where there is one, and the cause.
    pub fn problems(&self) -> impl Iterator<Item = &String> {
        self.documents.iter().flat_map(|document| &document.problems).chain(&self.taken_ids)
    }

    /// The vectors that it has of these texts, so that only new ones are embedded.
    pub(super) fn known_vectors(
        &self,
        wanted: &HashSet<String>,
    ) -> impl Iterator<Item = (String, Vector)> {
        let passages = self.passage_rows.iter().map(|(row, position)| {
            let entry = self.entry(*row);
            entry.in_context(&entry.passages[*position as usize])
        });
        let questions = self
            .question_rows
            .iter()
            .map(|(row, position)| self.entry(*row).questions[*position as usize].clone());
        let all = passages
            .zip(&self.passages.vectors)
            .chain(questions.zip(&self.questions.texts.vectors));
        all.filter(|(text, vector)| !vector.is_empty() && wanted.contains(text))
            .map(|(text, vector)| (text, vector.clone()))
    }
}
