//! Clearing old tool results: the settings, and the same edit for servers that cannot make it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Block, Call, Message, Part};

const PLACEHOLDER: &str = "[Cleared to save space. Call the tool again if you need it.]";
const BYTES_PER_TOKEN: usize = 4;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ContextSettings {
    pub compact_at: u64,
    pub clear_at: u64,
    pub keep_tool_uses: usize,
    pub clear_at_least: usize,
    pub exclude_tools: Vec<String>,
    pub clear_tool_inputs: bool,
    pub keep_thinking_turns: Option<std::num::NonZeroU32>,
}

impl Default for ContextSettings {
    fn default() -> Self {
        Self {
            compact_at: 30_000,
            clear_at: 15_000,
            keep_tool_uses: 3,
            clear_at_least: 5_000,
            exclude_tools: vec!["memory".into()],
            clear_tool_inputs: false,
            keep_thinking_turns: None,
        }
    }
}

/// Does what `clear_tool_uses_20250919` does, and reports it in the same form, or does nothing.
pub fn clear_tool_uses(
    messages: &mut [Message],
    context_tokens: u64,
    settings: &ContextSettings,
) -> Option<Value> {
    if context_tokens <= settings.clear_at {
        return None;
    }
    let mut blocks: Vec<&mut Block> =
        messages.iter_mut().flat_map(|message| &mut message.content).collect();
    let (mut calls, mut uses) = (HashMap::new(), vec![]);
    for (position, block) in blocks.iter().enumerate() {
        match block.part() {
            Part::ToolUse(call) => drop(calls.insert(call.id.clone(), (position, call))),
            Part::ToolResult { tool_use_id, content, .. } if content != PLACEHOLDER => {
                uses.extend(calls.remove(&tool_use_id).map(|call| (call, position)));
            }
            _ => {}
        }
    }
    uses.truncate(uses.len().saturating_sub(settings.keep_tool_uses));
    uses.retain(|((_, call), _)| !settings.exclude_tools.contains(&call.name));

    let mut replacements = vec![];
    for ((asked, call), answered) in &uses {
        replacements.push((*answered, Block::result(&call.id, Ok(PLACEHOLDER.into()))));
        if settings.clear_tool_inputs {
            replacements.push((*asked, Block::call(&Call { input: json!({}), ..call.clone() })));
        }
    }
    let saved = replacements
        .iter()
        .map(|(position, new)| blocks[*position].bytes().saturating_sub(new.bytes()));
    let tokens = saved.sum::<usize>() / BYTES_PER_TOKEN;
    if tokens < settings.clear_at_least.max(1) {
        return None;
    }
    for (position, new) in replacements {
        *blocks[position] = new;
    }
    Some(json!({
        "type": "clear_tool_uses_20250919",
        "cleared_tool_uses": uses.len(),
        "cleared_input_tokens": tokens,
    }))
}
