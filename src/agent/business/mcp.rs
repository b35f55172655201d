//! Tools on an MCP server, over Streamable HTTP. Each call has a connection of its own, since
//! its headers name one customer.

use reqwest::header::HeaderMap;
use rmcp::{
    RoleClient,
    model::{CallToolRequestParams, ProtocolVersion},
    service::{ClientLifecycleMode, ClientServiceExt, RunningService, ServiceError},
    transport::{
        StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::{BusinessTool, McpServer, TIMEOUT, Transport, unanswered, unreachable};
use crate::ticket::{ToolCall, ToolResult};

pub(super) async fn tools(server: &McpServer) -> anyhow::Result<Vec<(String, BusinessTool)>> {
    let list = async {
        anyhow::Ok(connect(&server.url, server.headers.0.clone()).await?.list_all_tools().await?)
    };
    let listed = timeout(TIMEOUT, list).await?.map_err(|error| without(&server.url, error))?;
    let wanted = |name: &str| {
        server.tools.as_ref().is_none_or(|wanted| wanted.iter().any(|other| other == name))
    };
    let tools = listed.into_iter().filter(|tool| wanted(&tool.name)).map(|tool| {
        let (name, parameters) =
            (tool.name.into_owned(), Value::Object((*tool.input_schema).clone()));
        let mut bind = server.bind.clone();
        bind.retain(|argument, _| !parameters["properties"][argument].is_null());
        let tool = BusinessTool {
            title: tool.title,
            description: tool.description.unwrap_or_default().into_owned(),
            read_only: server.read_only.contains(&name),
            headers: server.headers.0.clone(),
            transport: Transport::Mcp(server.url.clone()),
            parameters,
            bind,
        };
        (name, tool)
    });
    Ok(tools.collect())
}

pub async fn call(url: &Url, call: &ToolCall, headers: HeaderMap) -> ToolResult {
    let client =
        match timeout(TIMEOUT, connect(url, headers)).await.unwrap_or_else(|late| Err(late.into()))
        {
            Ok(client) => client,
            Err(error) => return unreachable(without(url, error)),
        };
    let request = CallToolRequestParams::new(call.tool.clone())
        .with_arguments(call.arguments.as_object().cloned().unwrap_or_default());
    match timeout(TIMEOUT, client.call_tool(request)).await {
        Ok(Ok(result)) => {
            let texts: Vec<_> = result
                .content
                .iter()
                .filter_map(|block| Some(block.as_text()?.text.as_str()))
                .collect();
            let text = if texts.is_empty() {
                result.structured_content.unwrap_or_default().to_string()
            } else {
                texts.join("\n")
            };
            if result.is_error == Some(true) {
                ToolResult::Failed(text)
            } else {
                ToolResult::Done(text)
            }
        }
        Ok(Err(ServiceError::McpError(error)))
            if error.code != rmcp::model::ErrorCode::INTERNAL_ERROR =>
        {
            ToolResult::Failed(error.message.into_owned())
        }
        Ok(Err(error)) => unanswered(without(url, error)),
        Err(late) => unanswered(late),
    }
}

/// A hosted server's address often holds its key.
fn without(url: &Url, error: impl Into<anyhow::Error>) -> anyhow::Error {
    let secret = &url[url::Position::BeforePath..url::Position::AfterQuery];
    let said = format!("{:#}", error.into());
    anyhow::anyhow!(if secret == "/" { said } else { said.replace(secret, "/…") })
}

async fn connect(url: &Url, headers: HeaderMap) -> anyhow::Result<RunningService<RoleClient, ()>> {
    let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
        .custom_headers(headers.iter().map(|(name, value)| (name.clone(), value.clone())).collect())
        // That would send the call a second time.
        .reinit_on_expired_session(false);
    let lifecycle = ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: None,
    };
    Ok(
        ().serve_with_lifecycle(StreamableHttpClientTransport::from_config(config), lifecycle)
            .await?,
    )
}
