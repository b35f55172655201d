//! A scripted reply as each API's server-sent events.

use serde_json::{Value, json};

use super::{
    model::{Provider, Step},
    model_rules::{sign, thinking_signature},
};

pub const OUTPUT_TOKENS: u64 = 50;

pub fn tokens(request: &Value) -> u64 {
    request["messages"].to_string().len() as u64 / 4
}

/// With no summary, each kind of compaction fails in its own way.
pub fn compaction(summary: Option<&Value>, on_demand: bool) -> Step {
    match (summary, on_demand) {
        (Some(text), true) => Step::Reply(
            vec![json!({"type": "compaction", "content": text, "signature": sign(text)})],
            "compaction",
        ),
        (None, true) => Step::Reply(vec![], "max_tokens"),
        (text, false) => {
            Step::Reply(vec![json!({"type": "compaction", "content": text})], "compaction")
        }
    }
}

pub fn stream(provider: Provider, request: &Value, blocks: Vec<Value>, stop: &str) -> Vec<String> {
    match provider {
        Provider::Anthropic => {
            let events = anthropic(request, blocks, stop).into_iter();
            events
                .map(|event| {
                    format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())
                })
                .collect()
        }
        Provider::OpenAi => {
            let chunks = openai(request, &blocks, stop).into_iter().map(|chunk| chunk.to_string());
            chunks.chain(["[DONE]".into()]).map(|data| format!("data: {data}\n\n")).collect()
        }
    }
}

fn pieces(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(7).map(String::from_iter).collect()
}

fn anthropic(request: &Value, mut blocks: Vec<Value>, stop: &str) -> Vec<Value> {
    if stop != "compaction" && !blocks.is_empty() {
        let signature = thinking_signature(request, request["messages"].as_array().unwrap().len());
        blocks.insert(0, json!({"type": "thinking", "thinking": "", "signature": signature}));
    }
    let counts = json!({"input_tokens": tokens(request), "output_tokens": OUTPUT_TOKENS});
    let usage = match stop {
        "compaction" => {
            let pass = json!({"type": "compaction", "input_tokens": tokens(request), "output_tokens": OUTPUT_TOKENS});
            json!({"input_tokens": 0, "output_tokens": 0, "iterations": [pass]})
        }
        _ => counts,
    };
    let mut events = vec![
        json!({"type": "message_start", "message": {"usage": {"output_tokens": 1}}}),
        json!({"type": "ping"}),
    ];
    for (index, block) in blocks.into_iter().enumerate() {
        let mut start = block.clone();
        let deltas: Vec<_> = match block["type"].as_str().unwrap() {
            "text" => {
                start["text"] = json!("");
                pieces(block["text"].as_str().unwrap())
                    .iter()
                    .map(|text| json!({"type": "text_delta", "text": text}))
                    .collect()
            }
            "tool_use" => {
                start["input"] = json!({});
                pieces(&block["input"].to_string())
                    .iter()
                    .map(|json| json!({"type": "input_json_delta", "partial_json": json}))
                    .collect()
            }
            "thinking" => vec![
                json!({"type": "signature_delta", "signature": std::mem::replace(&mut start["signature"], json!(""))}),
            ],
            _ if block["signature"].is_string() => vec![],
            _ => vec![json!({"type": "compaction_delta", "content": start["content"].take()})],
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events.extend(
            deltas.into_iter().map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let clears = request["context_management"]["edits"][1]["trigger"]["value"]
        .as_u64()
        .is_some_and(|at| tokens(request) > at);
    let applied = Vec::from_iter(clears.then(|| {
        json!({
            "type": "clear_tool_uses_20250919",
            "cleared_tool_uses": 1,
            "cleared_input_tokens": 1,
        })
    }));
    events.push(json!({
        "type": "message_delta",
        "delta": {"stop_reason": stop},
        "usage": usage,
        "context_management": {"applied_edits": applied},
    }));
    events.push(json!({"type": "message_stop"}));
    events
}

fn openai(request: &Value, blocks: &[Value], stop: &str) -> Vec<Value> {
    let mut deltas = vec![json!({"role": "assistant", "content": null})];
    for (index, block) in blocks.iter().enumerate() {
        match block["text"].as_str() {
            Some(text) => deltas.extend(pieces(text).iter().map(|text| json!({"content": text}))),
            None => {
                deltas.push(json!({"tool_calls": [{"index": index, "id": block["id"], "type": "function", "function": {"name": block["name"], "arguments": ""}}]}));
                let fragment = |part| json!({"tool_calls": [{"index": index, "function": {"arguments": part}}]});
                deltas.extend(pieces(&block["input"].to_string()).into_iter().map(fragment));
            }
        }
    }
    let reason = match stop {
        "end_turn" => "stop",
        "tool_use" => "tool_calls",
        "max_tokens" => "length",
        "refusal" => "content_filter",
        other => other,
    };
    let mut chunks: Vec<_> = deltas
        .into_iter()
        .map(|delta| json!({"choices": [{"delta": delta, "finish_reason": null}]}))
        .collect();
    chunks.push(json!({"choices": [{"delta": {}, "finish_reason": reason}]}));
    if request["stream_options"]["include_usage"] == true {
        chunks.push(json!({"choices": [], "usage": {"prompt_tokens": tokens(request), "completion_tokens": OUTPUT_TOKENS}}));
    }
    chunks
}
