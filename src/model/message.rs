//! A conversation, in the shape of Anthropic's Messages API, which can express the other one.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: Vec<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Assistant,
}

/// Kept as JSON text: a block must be replayed as it was received, and most are never looked into.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block(Box<RawValue>);

/// What Baton reads of a block.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Part {
    Text {
        text: String,
    },
    ToolUse(Call),
    ToolResult {
        tool_use_id: String,
        content: String,
        #[serde(default)]
        is_error: bool,
    },
    Image {
        source: Data,
    },
    Document {
        source: Data,
    },
    Compaction {
        content: Option<String>,
        signature: Option<String>,
    },
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub input: Value,
}

#[derive(Debug, Deserialize)]
pub struct Data {
    pub media_type: String,
    /// Base64.
    pub data: String,
}

impl Block {
    pub(super) fn new(value: &Value) -> Self {
        Self(serde_json::value::to_raw_value(value).expect("a JSON value can be written"))
    }

    pub fn text(text: &str) -> Self {
        Self::new(&json!({"type": "text", "text": text}))
    }

    pub fn call(Call { id, name, input }: &Call) -> Self {
        Self::new(&json!({"type": "tool_use", "id": id, "name": name, "input": input}))
    }

    pub fn result(call_id: &str, result: Result<String, String>) -> Self {
        Self::new(&match result {
            Ok(text) => json!({"type": "tool_result", "tool_use_id": call_id, "content": text}),
            Err(text) => {
                json!({"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": true})
            }
        })
    }

    /// `None` for a kind of file that models cannot read.
    pub fn file(media_type: &str, base64: &str) -> Option<Self> {
        let kind = match media_type {
            "image/jpeg" | "image/png" | "image/gif" | "image/webp" => "image",
            "application/pdf" => "document",
            _ => return None,
        };
        Some(Self::new(
            &json!({"type": kind, "source": {"type": "base64", "media_type": media_type, "data": base64}}),
        ))
    }

    pub fn part(&self) -> Part {
        serde_json::from_str(self.0.get()).unwrap_or(Part::Other)
    }

    /// The summary, if this is a compaction that worked.
    pub fn summary(&self) -> Option<String> {
        match self.part() {
            Part::Compaction { content, .. } => content.filter(|text| !text.trim().is_empty()),
            _ => None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.get().len()
    }
}
