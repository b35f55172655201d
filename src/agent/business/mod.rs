//! The team's own tools, as HTTP calls or on MCP servers. Baton says who the customer is, never the model.

mod accounts;
mod http;
mod identity;
mod mcp;
mod settings;

use std::{collections::BTreeMap, time::Duration};

pub use accounts::Lookup;
pub use identity::Identity;
use reqwest::header::{HeaderMap, HeaderValue};
use serde_json::Value;
pub use settings::{Accounts, Bound, HttpTool, McpServer};

use crate::{
    memory::mask,
    model::Tool,
    ticket::{ToolCall, ToolResult},
    wording::clip,
};

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_RESULT_CHARS: usize = 16_000;

pub struct Business {
    /// The MCP servers that could not be reached, by name, and why.
    pub unreached: BTreeMap<String, String>,
    http: reqwest::Client,
    lookup: Option<Lookup>,
    tools: BTreeMap<String, BusinessTool>,
}

struct BusinessTool {
    title: Option<String>,
    description: String,
    parameters: Value,
    read_only: bool,
    bind: BTreeMap<String, Bound>,
    headers: HeaderMap,
    transport: Transport,
}

enum Transport {
    Http(http::Endpoint),
    Mcp(url::Url),
}

impl Business {
    /// A server that is down costs its tools, not the start.
    pub async fn connect(
        declared: &BTreeMap<String, HttpTool>,
        servers: &BTreeMap<String, McpServer>,
        accounts: &Accounts,
    ) -> anyhow::Result<Self> {
        let (mut tools, mut unreached) = (BTreeMap::new(), BTreeMap::new());
        for (name, tool) in declared {
            tools.insert(
                name.clone(),
                http::tool(tool).map_err(|error| error.context(format!("tools.{name}")))?,
            );
        }
        for (server_name, server) in servers {
            match mcp::tools(server).await {
                Ok(served) => {
                    for (name, tool) in served {
                        anyhow::ensure!(
                            tools.insert(name.clone(), tool).is_none(),
                            "there are two tools named {name}"
                        );
                    }
                }
                Err(error) => {
                    let cause = format!("check mcp.{server_name}.url and its headers: {error:#}");
                    unreached.insert(server_name.clone(), cause);
                }
            }
        }
        Ok(Self { http: client()?, lookup: Lookup::new(accounts)?, tools, unreached })
    }

    /// As the model sees them: without the arguments that Baton fills in.
    pub(super) fn definitions(&self) -> impl Iterator<Item = Tool> {
        self.tools.iter().map(|(name, tool)| {
            let mut input_schema = tool.parameters.clone();
            if let Some(properties) =
                input_schema.get_mut("properties").and_then(Value::as_object_mut)
            {
                properties.retain(|name, _| !tool.bind.contains_key(name));
            }
            if let Some(required) = input_schema.get_mut("required").and_then(Value::as_array_mut) {
                required
                    .retain(|name| name.as_str().is_none_or(|name| !tool.bind.contains_key(name)));
            }
            let caveat = if tool.read_only { "" } else { " Staff must approve each use." };
            Tool {
                name: name.clone(),
                description: format!("{}{caveat}", tool.description),
                input_schema,
                native: None,
            }
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.tools.contains_key(name)
    }

    pub(super) fn title(&self, name: &str) -> Option<String> {
        Some(self.tools.get(name)?.title.clone().unwrap_or_else(|| name.replace('_', " ")))
    }

    pub(super) fn is_read_only(&self, name: &str) -> bool {
        self.tools.get(name).is_some_and(|tool| tool.read_only)
    }

    /// Overwrites whatever the model gave for a bound argument.
    pub(super) fn bind(
        &self,
        name: &str,
        mut arguments: Value,
        identity: &Identity,
    ) -> Result<ToolCall, String> {
        for (argument, bound) in self.tools.get(name).into_iter().flat_map(|tool| &tool.bind) {
            arguments[argument] = match bound {
                Bound::Customer => identity.customer.clone().into(),
                Bound::Account => {
                    identity.account.clone().ok_or("This customer has no known account.")?.into()
                }
            };
        }
        Ok(ToolCall { tool: name.to_owned(), arguments })
    }

    /// Sends the call once. `key` lets the team's server recognise an approved action.
    pub async fn run(&self, call: &ToolCall, identity: &Identity, key: Option<&str>) -> ToolResult {
        let Some(tool) = self.tools.get(&call.tool) else {
            return ToolResult::Failed("This tool is no longer available.".into());
        };
        let mut headers = tool.headers.clone();
        headers.extend(identity.headers());
        if let Some(key) = key.and_then(|key| HeaderValue::from_str(key).ok()) {
            headers.insert("idempotency-key", key);
        }
        let result = match &tool.transport {
            Transport::Http(endpoint) => endpoint.call(&self.http, &call.arguments, headers).await,
            Transport::Mcp(url) => Box::pin(mcp::call(url, call, headers)).await,
        };
        let tidy = |text: String| clip(&mask(&text), MAX_RESULT_CHARS);
        match result {
            ToolResult::Done(text) => ToolResult::Done(tidy(text)),
            ToolResult::Failed(text) => ToolResult::Failed(tidy(text)),
            other => other,
        }
    }
}

fn client() -> reqwest::Result<reqwest::Client> {
    let http =
        reqwest::Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none());
    // A repeat by the client could run an action twice.
    http.retry(reqwest::retry::never()).build()
}

/// Nothing was sent, so nothing happened. The cause is for the log, not for the model.
fn unreachable(error: impl std::fmt::Display) -> ToolResult {
    tracing::warn!("could not reach a tool: {error:#}");
    ToolResult::Failed("The tool could not be reached.".into())
}

fn unanswered(error: impl std::fmt::Display) -> ToolResult {
    tracing::warn!("a tool gave no result: {error:#}");
    ToolResult::Unknown
}
