//! Requests to a Chat Completions server: OpenAI, llama.cpp, Ollama, vLLM.

mod reader;

pub use reader::Reader;
use serde_json::{Value, json};

use super::{Block, Client, Completion, Message, Part, Purpose, Request, Role, Stop};

pub fn post(client: &Client, request: &Request) -> reqwest::RequestBuilder {
    let settings = &client.settings;
    let mut messages = vec![json!({"role": "system", "content": request.prompt.system})];
    for message in request.messages {
        translate(message, &mut messages);
    }
    let tools = request.prompt.tools.iter().map(|tool| {
        json!({
            "type": "function",
            "function": {"name": tool.name, "description": tool.description, "parameters": tool.input_schema},
        })
    });
    let mut body = json!({
        "model": settings.name(),
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    // OpenAI refuses an empty list.
    if !request.prompt.tools.is_empty() {
        body["tools"] = tools.collect();
    }
    if let Purpose::Summary(instructions) = request.purpose {
        push_user(&mut messages, json!({"type": "text", "text": instructions}));
        body["tool_choice"] = json!("none");
    }
    // OpenAI's reasoning models refuse the old name, and Ollama reads only that one.
    let is_openai = settings
        .base_url
        .as_ref()
        .and_then(|url| url.domain())
        .is_none_or(|host| host.ends_with("openai.com") || host.ends_with("openai.azure.com"));
    body[if is_openai { "max_completion_tokens" } else { "max_tokens" }] =
        json!(settings.max_tokens);
    if let Some(effort) = &settings.effort {
        body["reasoning_effort"] = json!(effort);
    }
    messages.iter_mut().for_each(flatten_text);
    body["messages"] = messages.into();
    client.post("/chat/completions").json(&body)
}

fn translate(message: &Message, messages: &mut Vec<Value>) {
    let (mut said, mut calls) = (vec![], vec![]);
    let text_part = |text: String| json!({"type": "text", "text": text});
    for part in message.content.iter().map(Block::part) {
        match part {
            Part::Text { text } if message.role == Role::Assistant => said.push(text),
            Part::Text { text } => push_user(messages, text_part(text)),
            Part::ToolUse(call) => calls.push(json!({
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.input.to_string()},
            })),
            Part::ToolResult { tool_use_id, content, is_error } => {
                let prefix = if is_error && !content.starts_with("Error") { "Error: " } else { "" };
                messages.push(json!({
                    "role": "tool",
                    "tool_call_id": tool_use_id,
                    "content": format!("{prefix}{content}"),
                }));
            }
            Part::Image { source } => {
                let url = format!("data:{};base64,{}", source.media_type, source.data);
                push_user(messages, json!({"type": "image_url", "image_url": {"url": url}}));
            }
            Part::Document { source } => {
                let data = format!("data:{};base64,{}", source.media_type, source.data);
                push_user(
                    messages,
                    json!({"type": "file", "file": {"filename": "attachment.pdf", "file_data": data}}),
                );
            }
            Part::Compaction { content, .. } => {
                push_user(
                    messages,
                    text_part(format!(
                        "Your summary of the ticket so far:\n{}",
                        content.unwrap_or_default()
                    )),
                );
            }
            Part::Other => {}
        }
    }
    if !said.is_empty() || !calls.is_empty() {
        let mut reply = json!({"role": "assistant", "content": said.join("\n\n")});
        if !calls.is_empty() {
            reply["tool_calls"] = calls.into();
        }
        messages.push(reply);
    }
}

/// Some chat templates refuse two user messages in a row.
fn push_user(messages: &mut Vec<Value>, part: Value) {
    let last = messages.last_mut().filter(|message| message["role"] == "user");
    match last.and_then(|message| message["content"].as_array_mut()) {
        Some(parts) => parts.push(part),
        None => messages.push(json!({"role": "user", "content": [part]})),
    }
}

/// A plain string is the one form of content that every server takes.
fn flatten_text(message: &mut Value) {
    let parts = message["content"].as_array().into_iter().flatten();
    let texts: Option<Vec<_>> = parts.map(|part| part["text"].as_str()).collect();
    if let Some(texts) = texts.filter(|texts| !texts.is_empty()) {
        message["content"] = texts.join("\n\n").into();
    }
}

/// Makes a summary look as it does from a server that compacts by itself.
pub fn for_purpose(mut completion: Completion, purpose: Purpose) -> Completion {
    if matches!(purpose, Purpose::Summary(_)) {
        let text = match completion.blocks.iter().map(Block::part).collect::<Vec<_>>().as_slice() {
            [Part::Text { text }] if completion.stop == Stop::Done => unfenced(text).to_owned(),
            _ => String::new(),
        };
        completion.blocks = vec![Block::new(&json!({"type": "compaction", "content": text}))];
        completion.stop = Stop::Compacted;
    }
    completion
}

fn unfenced(text: &str) -> &str {
    let inside = text
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    inside.unwrap_or(text).trim()
}
