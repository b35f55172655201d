//! What the real APIs answer with a 400, beyond a request's shape.

use std::collections::{BTreeSet, HashSet};

use axum::http::HeaderMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const KEY: &str = "test-key";

type Checked = Result<(), String>;

fn rule(holds: bool, broken: &str) -> Checked {
    if holds { Ok(()) } else { Err(broken.to_owned()) }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn of_type<'a>(message: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    list(&message["content"]).iter().filter(move |block| block["type"] == kind)
}

pub fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}

pub fn sign(value: &Value) -> String {
    hex::encode(Sha256::digest(value.to_string()))
}

/// A thinking block is bound to the system prompt, the tools and the messages before it.
pub fn thinking_signature(request: &Value, earlier_messages: usize) -> String {
    sign(&json!([
        request["system"][0]["text"],
        request["tools"],
        list(&request["messages"])[..earlier_messages]
    ]))
}

pub fn threshold(request: &Value) -> Option<u64> {
    let edit = list(&request["context_management"]["edits"])
        .iter()
        .find(|edit| edit["type"] == "compact_20260112")?;
    edit["trigger"]["value"].as_u64()
}

pub fn anthropic(headers: &HeaderMap, request: &Value) -> Checked {
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let beta = |name| header("anthropic-beta").split(',').any(|given| given == name);
    rule(
        header("x-api-key") == KEY && header("anthropic-version") == "2026-10-21",
        "key or version",
    )?;
    rule(["temperature", "top_p", "top_k"].iter().all(|name| request[name].is_null()), "sampling")?;
    rule(request.to_string().matches("\"cache_control\"").count() <= 4, "cache breakpoints")?;

    let edits = list(&request["context_management"]["edits"]);
    rule(edits.is_empty() || beta("context-management-2025-06-27"), "edits need their beta")?;
    rule(
        edits.iter().skip(1).all(|edit| edit["type"] != "clear_thinking_20251015"),
        "clear_thinking must be first",
    )?;
    rule(
        edits.is_empty() || request["thinking"]["type"] == "adaptive",
        "clear_thinking needs thinking",
    )?;
    rule(
        threshold(request).is_none_or(|tokens| tokens >= 50_000 && beta("compact-2026-01-12")),
        "threshold",
    )?;
    let on_demand = beta("compact-2026-09-04");
    rule(
        request["compaction"].is_null() || on_demand && request["context_management"].is_null(),
        "on-demand compaction",
    )?;

    let messages = list(&request["messages"]);
    rule(
        messages.last().is_some_and(|message| message["role"] == "user"),
        "the last message must be the user's",
    )?;
    let (mut open, mut ids) = (BTreeSet::new(), HashSet::new());
    for (position, message) in messages.iter().enumerate() {
        let blocks = list(&message["content"]);
        rule(
            !blocks.is_empty() && of_type(message, "text").all(|block| block["text"] != ""),
            "empty content",
        )?;
        let leading = blocks.iter().take_while(|block| block["type"] == "tool_result");
        let answered: BTreeSet<_> = leading.map(|block| block["tool_use_id"].to_string()).collect();
        rule(
            answered == open && of_type(message, "tool_result").count() == open.len(),
            "tool_use and tool_result do not pair",
        )?;
        open = of_type(message, "tool_use").map(|block| block["id"].to_string()).collect();
        rule(open.iter().all(|id| ids.insert(id.clone())), "tool_use ids must be unique")?;
        for block in of_type(message, "thinking") {
            rule(
                block["signature"] == thinking_signature(request, position),
                "bound to a different conversation",
            )?;
        }
        for block in of_type(message, "compaction") {
            rule(block["content"] != "", "empty compaction")?;
            if block["signature"].is_string() {
                rule(
                    position == 0 && on_demand && threshold(request).is_none(),
                    "compaction_block_misplaced",
                )?;
                rule(
                    block["signature"] == sign(&block["content"]),
                    "compaction_signature_invalid",
                )?;
            }
        }
    }
    Ok(())
}

pub fn openai(headers: &HeaderMap, request: &Value) -> Checked {
    rule(
        headers.get("authorization").is_some_and(|value| *value == format!("Bearer {KEY}")),
        "key",
    )?;
    rule(
        list(&request["tools"])
            .iter()
            .all(|tool| tool["function"]["parameters"]["type"] == "object"),
        "tool schema",
    )?;
    rule(
        request["context_management"].is_null() && request["compaction"].is_null(),
        "unknown field",
    )?;
    let mut open = BTreeSet::new();
    for message in list(&request["messages"]) {
        if message["role"] == "tool" {
            rule(
                open.remove(&message["tool_call_id"].to_string()),
                "a tool message answers no call",
            )?;
            continue;
        }
        rule(open.is_empty(), "a tool call is unanswered")?;
        for call in list(&message["tool_calls"]) {
            rule(call["function"]["arguments"].is_string(), "arguments must be a string")?;
            open.insert(call["id"].to_string());
        }
    }
    rule(open.is_empty(), "a tool call is unanswered")
}
