//! Requests to Anthropic's Messages API.

mod reader;

pub use reader::Reader;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Client, ContextSettings, Message, Part, Purpose, Request, Tool};

const VERSION: &str = "2026-10-21";
const EDITING_BETA: &str = "context-management-2025-06-27";
const THRESHOLD_BETA: &str = "compact-2026-01-12";
const ON_DEMAND_BETA: &str = "compact-2026-09-04";
pub const LOWEST_THRESHOLD: u64 = 50_000;

/// Borrows the history, which is most of a request, and flattens the rest in beside it.
#[derive(Serialize)]
struct Body<'a> {
    messages: &'a [Message],
    tools: Vec<ToolSpec<'a>>,
    #[serde(flatten)]
    options: Value,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ToolSpec<'a> {
    Native { r#type: &'a str, name: &'a str },
    Custom { name: &'a str, description: &'a str, input_schema: &'a Value },
}

pub fn post(client: &Client, request: &Request) -> reqwest::RequestBuilder {
    let (settings, cached) = (&client.settings, json!({"type": "ephemeral"}));
    let mut options = json!({
        "model": settings.name(),
        "max_tokens": settings.max_tokens,
        "stream": true,
        "thinking": {"type": "adaptive"},
        // One breakpoint that all tickets share, and one that follows this ticket's history.
        "system": [{"type": "text", "text": request.prompt.system, "cache_control": cached}],
        "cache_control": cached,
    });
    if let Some(effort) = &settings.effort {
        options["output_config"] = json!({"effort": effort});
    }
    let mut betas = vec![];
    let (mut on_demand, mut threshold) = match opening_summary(request.messages) {
        Some(signed) => (signed, !signed),
        None => (false, false),
    };
    match request.purpose {
        Purpose::Summary(instructions) => {
            on_demand = true;
            options["compaction"] = json!({"type": "summarize", "instructions": instructions});
        }
        Purpose::Reply { compact } => {
            threshold |= compact.is_some();
            betas.push(EDITING_BETA);
            options["context_management"] = json!({"edits": edits(&client.context, compact)});
        }
    }
    betas.extend(threshold.then_some(THRESHOLD_BETA));
    betas.extend(on_demand.then_some(ON_DEMAND_BETA));
    let body = Body {
        messages: request.messages,
        tools: request.prompt.tools.iter().map(spec).collect(),
        options,
    };
    client
        .post("/v1/messages")
        .header("anthropic-version", VERSION)
        .header("anthropic-beta", betas.join(","))
        .json(&body)
}

fn spec(tool: &Tool) -> ToolSpec<'_> {
    let Tool { name, description, input_schema, native } = tool;
    match native {
        Some(kind) => ToolSpec::Native { r#type: kind, name },
        None => ToolSpec::Custom { name, description, input_schema },
    }
}

/// The API wants the thinking edit first.
fn edits(context: &ContextSettings, compact: Option<&str>) -> Vec<Value> {
    let tokens = |value| json!({"type": "input_tokens", "value": value});
    let thinking = context
        .keep_thinking_turns
        .map_or(json!("all"), |turns| json!({"type": "thinking_turns", "value": turns}));
    let mut edits = vec![
        json!({"type": "clear_thinking_20251015", "keep": thinking}),
        json!({
            "type": "clear_tool_uses_20250919",
            "trigger": tokens(context.clear_at),
            "keep": {"type": "tool_uses", "value": context.keep_tool_uses},
            "clear_at_least": tokens(context.clear_at_least as u64),
            "exclude_tools": context.exclude_tools,
            "clear_tool_inputs": context.clear_tool_inputs,
        }),
    ];
    edits.extend(compact.map(|instructions| {
        json!({
            "type": "compact_20260112",
            "trigger": tokens(context.compact_at),
            "pause_after_compaction": true,
            "instructions": instructions,
        })
    }));
    edits
}

/// A signed summary is one that was made on demand. The threshold edit cannot run beside it.
pub fn opens_with_signed_summary(messages: &[Message]) -> bool {
    opening_summary(messages) == Some(true)
}

/// Whether the summary that the history opens with is signed, if it opens with one.
fn opening_summary(messages: &[Message]) -> Option<bool> {
    match messages.first()?.content.first()?.part() {
        Part::Compaction { signature, .. } => Some(signature.is_some()),
        _ => None,
    }
}
