//! How a click or a command is answered, before a platform draws it.

use super::controls::Row;
use crate::{html::Transcript, wording::Wording};

pub enum Response {
    Nothing,
    /// Plain text for the one who asked, and nobody else.
    Whisper(String, Vec<Row>),
    /// A file, for them alone too.
    File(Transcript),
    /// New controls for the clicked message, and perhaps a new status line.
    Update {
        status: Option<String>,
        rows: Vec<Row>,
    },
    Form(Form),
}

impl From<String> for Response {
    fn from(text: String) -> Self {
        Self::Whisper(text, vec![])
    }
}

/// One box for text, and whatever else is asked for beside it.
#[derive(Default)]
pub struct Form {
    pub id: String,
    pub title: String,
    pub label: String,
    pub submit: String,
    /// What was picked before the form opened.
    pub begun: String,
    /// Labels to tick, for a platform that has no menu in its messages.
    pub choices: Vec<String>,
    /// The labels of short, optional fields. Their ids are their positions.
    pub fields: Vec<String>,
}

impl Form {
    pub const FIELD_CHARS: u16 = 200;

    pub fn new(id: String, title: &str, label: &str, wording: &Wording) -> Self {
        Self {
            id,
            title: wording.say(title),
            label: wording.say(label),
            submit: wording.say("chat-send"),
            ..Self::default()
        }
    }
}
