//! Puts a reply together from Anthropic's server-sent events.

use serde_json::{Map, Value, json};

use crate::model::{Block, Completion, ModelError, Stop, Stream, Usage};

#[derive(Default)]
pub struct Reader {
    blocks: Vec<Block>,
    /// The block that is arriving, and the JSON of its input so far.
    open: Option<(Map<String, Value>, String)>,
    usage: Map<String, Value>,
    stop: Option<Stop>,
    applied_edits: Vec<Value>,
    ended: bool,
}

impl Stream for Reader {
    fn feed(&mut self, data: &str) -> Result<(), ModelError> {
        let mut event: Map<String, Value> = serde_json::from_str(data)?;
        let mut take = |field: &str| event.remove(field).unwrap_or_default();
        match take("type").as_str().unwrap_or_default() {
            "message_start" => self.count(take("message").get("usage")),
            "content_block_start" => {
                self.open = Some((serde_json::from_value(take("content_block"))?, String::new()))
            }
            "content_block_delta" => self.extend(&take("delta")),
            "content_block_stop" if take("incomplete") == true => self.open = None,
            "content_block_stop" => self.close(),
            "message_delta" => {
                self.stop = take("delta")["stop_reason"].as_str().map(stop).or(self.stop);
                self.count(Some(&take("usage")));
                if let Some(edits) = take("context_management")["applied_edits"].as_array() {
                    self.applied_edits.clone_from(edits);
                }
            }
            "message_stop" => self.ended = true,
            "error" => return Err(ModelError::from_event(&take("error"))),
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<Completion, ModelError> {
        let stop = self
            .stop
            .filter(|_| self.ended)
            .ok_or_else(|| ModelError::transient("the stream was cut"))?;
        let total = Value::Object(self.usage);
        // The top level leaves out compaction passes, which are billed all the same.
        let passes = total["iterations"].as_array().filter(|passes| !passes.is_empty());
        let last_reply =
            passes.and_then(|passes| passes.iter().rfind(|pass| pass["type"] == "message"));
        let context = usage(last_reply.unwrap_or(&total));
        Ok(Completion {
            blocks: self.blocks,
            stop,
            usage: passes
                .map_or_else(|| vec![usage(&total)], |passes| passes.iter().map(usage).collect()),
            context_tokens: context.prompt() + context.output,
            applied_edits: self.applied_edits,
        })
    }
}

impl Reader {
    /// Counts are cumulative, so a later one replaces an earlier one.
    fn count(&mut self, usage: Option<&Value>) {
        let counts = usage.and_then(Value::as_object).into_iter().flatten();
        self.usage.extend(
            counts
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| (name.clone(), value.clone())),
        );
    }

    fn extend(&mut self, delta: &Value) {
        let Some((block, input)) = &mut self.open else { return };
        let (appended, assigned): (&[&str], &[&str]) =
            match delta["type"].as_str().unwrap_or_default() {
                "text_delta" => (&["text"], &[]),
                "thinking_delta" => (&["thinking"], &[]),
                "signature_delta" => (&[], &["signature"]),
                "compaction_delta" => (&[], &["content", "encrypted_content"]),
                "input_json_delta" => {
                    return input.push_str(delta["partial_json"].as_str().unwrap_or_default());
                }
                _ => return,
            };
        for field in appended {
            if let Value::String(text) = block.entry(*field).or_insert(json!("")) {
                text.push_str(delta[field].as_str().unwrap_or_default());
            }
        }
        block.extend(
            assigned
                .iter()
                .filter_map(|field| Some((field.to_string(), delta.get(field)?.clone()))),
        );
    }

    fn close(&mut self) {
        let Some((mut block, input)) = self.open.take() else { return };
        if !input.is_empty() {
            // Input that is not an object fails the tool's schema, and the model is told so.
            let parsed = serde_json::from_str(&input).ok().filter(Value::is_object);
            block.insert("input".into(), parsed.unwrap_or_else(|| json!({"invalid_json": input})));
        }
        let block = Value::Object(block);
        let blank = |field: &str| block[field].as_str().is_none_or(|text| text.trim().is_empty());
        // The API refuses these when they are sent back.
        let empty = block["type"] == "text" && blank("text")
            || block["type"] == "compaction" && blank("content");
        if !empty {
            self.blocks.push(Block::new(&block));
        }
    }
}

fn stop(reason: &str) -> Stop {
    match reason {
        "end_turn" | "stop_sequence" | "tool_use" => Stop::Done,
        "pause_turn" => Stop::Paused,
        "compaction" => Stop::Compacted,
        "max_tokens" => Stop::CutOff,
        "refusal" => Stop::Refused,
        "model_context_window_exceeded" => Stop::ContextFull,
        _ => Stop::Failed,
    }
}

fn usage(counts: &Value) -> Usage {
    let count = |name: &str| counts[name].as_u64().unwrap_or(0);
    Usage {
        input: count("input_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_write: count("cache_creation_input_tokens"),
        output: count("output_tokens"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(events: &[Value]) -> Result<Completion, ModelError> {
        let mut reader = Reader::default();
        events.iter().try_for_each(|event| reader.feed(&event.to_string()))?;
        reader.finish()
    }

    #[test]
    fn bills_every_pass_and_drops_an_incomplete_block() {
        let passes = json!([
            {"type": "compaction", "input_tokens": 60000, "output_tokens": 500},
            {"type": "message", "input_tokens": 900, "cache_read_input_tokens": 100, "output_tokens": 20},
        ]);
        let events = [
            json!({"type": "message_start", "message": {"usage": {"input_tokens": 900, "output_tokens": 1}}}),
            json!({"type": "ping"}),
            json!({
                "type": "content_block_start",
                "index": 0,
                "content_block": {"type": "compaction", "content": null},
            }),
            json!({
                "type": "content_block_delta",
                "index": 0,
                "delta": {"type": "compaction_delta", "content": "So far"},
            }),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "something_new"}),
            json!({
                "type": "content_block_start",
                "index": 1,
                "content_block": {"type": "tool_use", "id": "t", "name": "n", "input": {}},
            }),
            json!({"type": "content_block_stop", "index": 1, "incomplete": true}),
            json!({
                "type": "message_delta",
                "delta": {"stop_reason": "max_tokens"},
                "usage": {"input_tokens": null, "iterations": passes},
            }),
            json!({"type": "message_stop"}),
        ];
        let completion = read(&events).unwrap();
        assert_eq!(
            completion.blocks.iter().map(Block::summary).collect::<Vec<_>>(),
            [Some("So far".into())]
        );
        assert_eq!(completion.usage.iter().map(Usage::prompt).collect::<Vec<_>>(), [60000, 1000]);
        assert_eq!((completion.stop, completion.context_tokens), (Stop::CutOff, 1020));
        assert!(matches!(read(&events[..9]), Err(ModelError::Transient { .. })));
    }
}
