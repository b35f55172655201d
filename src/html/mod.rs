//! Conversations as HTML, for the pages and for transcripts.

mod bubble;
mod markdown;
mod transcript;

pub use bubble::{Audience, Bubble};
pub use transcript::Transcript;

pub const STYLE: &str = include_str!("baton.css");
