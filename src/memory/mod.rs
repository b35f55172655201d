//! What Baton keeps of a customer's words, and what it refuses to keep.

mod facts;
mod files;
mod language;
mod path;
mod secrets;

pub use facts::{PinnedFact, pinned};
pub use files::{Command, Files};
pub use path::ROOT;
pub use secrets::mask;

use crate::ticket::{Rejection, Said, Text};

/// The only way in for a customer's text: checks its size, masks secrets and finds facts.
pub fn hear(text: &str) -> Result<Said, Rejection> {
    let text = secrets::mask(Text::new(text)?.as_str());
    Ok(Said {
        language: language::detect(&text),
        facts: facts::extract(&text),
        ..Said::label(&text)
    })
}
