//! The team's documents: reading them, searching them, and judging how good a match is.

mod calibration;
mod corpus;
mod download;
mod embedder;
mod entry;
mod indexing;
mod lessons;
mod library;
mod search;
mod settings;
mod sources;
mod vector;

pub use calibration::{Calibration, Labelled, Scored, Tally};
pub use corpus::Corpus;
pub use embedder::Embedder;
pub use entry::{Entry, Passage};
pub use lessons::Example;
pub use library::{Library, Sync, Written};
pub use search::{
    Hit, Index, Query, Thresholds, Verdict, confidence, groups, is_the_same_matter,
    is_the_same_question, worth_reading,
};
pub use settings::{ESCALATE, Settings};
pub use sources::{labelled_questions, sample};
pub use vector::Vector;
