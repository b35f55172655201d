//! Puts a reply together from Chat Completions chunks.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::model::{Block, Call, Completion, ModelError, Stop, Stream, Usage};

#[derive(Default)]
pub struct Reader {
    text: String,
    calls: BTreeMap<u64, Fragments>,
    usage: Option<Usage>,
    stop: Option<Stop>,
    refused: bool,
}

#[derive(Default)]
struct Fragments {
    id: String,
    name: String,
    arguments: String,
}

impl Stream for Reader {
    fn feed(&mut self, data: &str) -> Result<(), ModelError> {
        if data.trim() == "[DONE]" {
            return Ok(());
        }
        let chunk: Value = serde_json::from_str(data)?;
        if !chunk["error"].is_null() {
            return Err(ModelError::from_event(&chunk["error"]));
        }
        let (choice, text) =
            (&chunk["choices"][0], |value: &Value| value.as_str().unwrap_or_default().to_owned());
        self.text += &text(&choice["delta"]["content"]);
        self.refused |= !text(&choice["delta"]["refusal"]).is_empty();
        for fragment in choice["delta"]["tool_calls"].as_array().into_iter().flatten() {
            let call = self.calls.entry(fragment["index"].as_u64().unwrap_or(0)).or_default();
            if call.id.is_empty() {
                call.id = text(&fragment["id"]);
            }
            call.name += &text(&fragment["function"]["name"]);
            call.arguments += &match &fragment["function"]["arguments"] {
                // llama.cpp has sent an object in place of its JSON text.
                whole @ Value::Object(_) => whole.to_string(),
                part => text(part),
            };
        }
        self.stop = choice["finish_reason"].as_str().map(stop).or(self.stop);
        self.usage = usage(&chunk["usage"]).or(self.usage);
        Ok(())
    }

    fn finish(self) -> Result<Completion, ModelError> {
        let stop = self.stop.ok_or_else(|| ModelError::transient("the stream was cut"))?;
        // A server without a reasoning parser leaves the model's thinking in the text.
        let said = self.text.rsplit("</think>").next().unwrap_or_default().trim();
        let text = (!said.is_empty()).then(|| Block::text(said));
        Ok(Completion {
            blocks: text.into_iter().chain(self.calls.into_values().map(call)).collect(),
            stop: if self.refused { Stop::Refused } else { stop },
            context_tokens: self.usage.map_or(0, |usage| usage.prompt() + usage.output),
            usage: self.usage.into_iter().collect(),
            applied_edits: vec![],
        })
    }
}

fn call(Fragments { id, name, arguments }: Fragments) -> Block {
    let id = if id.is_empty() { format!("call_{}", uuid::Uuid::new_v4().simple()) } else { id };
    let input = match serde_json::from_str(&arguments) {
        Ok(object @ Value::Object(_)) => object,
        _ if arguments.trim().is_empty() => json!({}),
        _ => json!({"invalid_json": arguments}),
    };
    Block::call(&Call { id, name, input })
}

fn stop(reason: &str) -> Stop {
    match reason {
        "stop" | "tool_calls" | "function_call" => Stop::Done,
        "length" => Stop::CutOff,
        "content_filter" => Stop::Refused,
        _ => Stop::Failed,
    }
}

fn usage(counts: &Value) -> Option<Usage> {
    let cache_read = counts["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or(0);
    Some(Usage {
        input: counts["prompt_tokens"].as_u64()?.saturating_sub(cache_read),
        cache_read,
        cache_write: 0,
        output: counts["completion_tokens"].as_u64().unwrap_or(0),
    })
}
