//! Which tools there are, where each may be used, and what input each takes.

use std::collections::BTreeMap;

use anyhow::{anyhow, ensure};
use jsonschema::Validator;
use serde_json::{Value, json};

use super::{HAND_OFF, MEMORY};
use crate::{agent::business::Business, model::Tool, pattern, wording::clip};

const BUILT_IN: &str = include_str!("../../../config/prompts/tools.json");

pattern!(NAME = "^[a-zA-Z0-9_-]{1,64}$");

pub struct Toolbox(Vec<Slot>);

struct Slot {
    tool: Tool,
    validator: Validator,
    /// It reads or changes what belongs to one customer, so a public thread does not get it.
    private: bool,
}

impl Toolbox {
    pub fn new(business: &Business, queues: &BTreeMap<String, String>) -> anyhow::Result<Self> {
        let mut built_in: Vec<Tool> = serde_json::from_str(BUILT_IN)?;
        for tool in built_in.iter_mut().filter(|tool| tool.name == HAND_OFF) {
            let uses = queues.iter().map(|(name, description)| format!("{name}: {description}"));
            let queue = &mut tool.input_schema["properties"]["queue"];
            queue["enum"] = json!(queues.keys().collect::<Vec<_>>());
            if queues.len() > 1 {
                queue["description"] = uses.collect::<Vec<_>>().join("; ").into();
            }
        }
        let built_in = built_in.into_iter().map(|tool| (tool.name == MEMORY, tool));
        let mut slots: Vec<Slot> = vec![];
        for (private, tool) in built_in.chain(business.definitions().map(|tool| (true, tool))) {
            let name = &tool.name;
            ensure!(
                NAME.is_match(name),
                "the tool name {name:?} must be 1 to 64 letters, digits, _ or -"
            );
            ensure!(
                slots.iter().all(|slot| slot.tool.name != *name),
                "there are two tools named {name}"
            );
            let validator = jsonschema::validator_for(&tool.input_schema).map_err(|error| {
                anyhow!("the parameters of the tool {name} are not a JSON Schema: {error}")
            })?;
            slots.push(Slot { tool, validator, private });
        }
        Ok(Self(slots))
    }

    pub fn offered(&self, public: bool) -> Vec<Tool> {
        self.usable(public).map(|slot| slot.tool.clone()).collect()
    }

    /// Checks a call against today's tools, which an old ticket's prompt may no longer match.
    pub fn admit(&self, name: &str, mut input: Value, public: bool) -> Result<Value, String> {
        let slot = self.usable(public).find(|slot| slot.tool.name == name);
        let slot = slot.ok_or_else(|| format!("The tool {name} is not available."))?;
        if input.get("invalid_json").is_some() {
            return Err("The input is not a JSON object.".into());
        }
        // Models write null for an argument that they mean to leave out.
        if let Some(arguments) = input.as_object_mut() {
            arguments.retain(|_, value| !value.is_null());
        }
        let faults = slot.validator.iter_errors(&input).take(5);
        let faults: Vec<_> = faults
            .map(|fault| clip(&format!("input{}: {}", fault.instance_path(), fault.masked()), 300))
            .collect();
        if faults.is_empty() { Ok(input) } else { Err(faults.join("\n")) }
    }

    fn usable(&self, public: bool) -> impl Iterator<Item = &Slot> {
        self.0.iter().filter(move |slot| !(public && slot.private))
    }
}
