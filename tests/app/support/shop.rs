//! A team's own back end: an account lookup, two HTTP tools and an MCP server.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use axum::{
    Json, Router,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, Uri, request::Parts},
    routing::{get, post},
};
use parking_lot::Mutex;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpService, session::local::LocalSessionManager,
    },
};
use serde_json::{Value, json};

use super::serve;

/// A refund of this amount never gets an answer.
pub const HANGS: i64 = 999;

#[derive(Clone, Default)]
pub struct Shop {
    /// One line for each call that arrived: who it was for, and what it asked.
    calls: Arc<Mutex<Vec<String>>>,
    pub is_down: Arc<AtomicBool>,
}

impl Shop {
    /// The shop, and the settings that declare its tools.
    pub fn start() -> (Self, String) {
        let shop = Self::default();
        let handler = shop.clone();
        let mcp = StreamableHttpService::new(
            move || Ok(handler.clone()),
            Arc::new(LocalSessionManager::default()),
            Default::default(),
        );
        let routes = Router::new()
            .route("/account", get(account))
            .route("/orders/{id}", get(order))
            .route("/refunds", post(refund));
        let is_down = shop.is_down.clone();
        let unless_down = axum::middleware::map_request(move |request: axum::extract::Request| {
            std::future::ready(if is_down.load(SeqCst) {
                Err(StatusCode::SERVICE_UNAVAILABLE)
            } else {
                Ok(request)
            })
        });
        let url =
            serve(routes.nest_service("/mcp", mcp).layer(unless_down).with_state(shop.clone()));
        let settings = format!(
            r#"
            accounts.lookup_url = "{url}/account"

            [tools.order_status]
            description = "Look up an order."
            url = "{url}/orders/{{orderId}}"
            read_only = true
            parameters = {{ properties = {{ orderId = {{ type = "string", maxLength = 20 }} }}, required = ["orderId"] }}

            [tools.refund]
            description = "Refund an amount."
            url = "{url}/refunds"
            bind = {{ account = "account" }}
            parameters = {{ properties = {{ amount = {{ type = "integer" }}, account = {{ type = "string" }} }} }}

            [mcp.billing]
            url = "{url}/mcp"
            read_only = ["invoices"]
            bind = {{ owner = "account" }}
            "#
        );
        (shop, settings)
    }

    pub fn calls(&self) -> Vec<String> {
        self.calls.lock().clone()
    }

    fn note(&self, headers: &HeaderMap, what: impl std::fmt::Display) {
        let header = |name| headers.get(name).map_or("-", |value| value.to_str().unwrap());
        self.calls.lock().push(format!(
            "{} {} {what}",
            header("x-baton-customer"),
            header("x-baton-account")
        ));
    }
}

async fn account(
    State(shop): State<Shop>,
    Query(query): Query<HashMap<String, String>>,
) -> Result<Json<Value>, StatusCode> {
    match query["customer"].as_str() {
        "leaver" if !shop.calls().is_empty() => Err(StatusCode::NOT_FOUND),
        "stranger" => Err(StatusCode::NOT_FOUND),
        _ => Ok(Json(json!({"account_id": "acct-7", "tier": "gold"}))),
    }
}

async fn order(State(shop): State<Shop>, headers: HeaderMap, uri: Uri) -> &'static str {
    shop.note(&headers, uri);
    "Shipped on Monday"
}

async fn refund(
    State(shop): State<Shop>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> &'static str {
    shop.note(&headers, format!("refund {body}"));
    if body["amount"] == HANGS {
        std::future::pending::<()>().await;
    }
    "Refund R-55 issued"
}

impl ServerHandler for Shop {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let schema = json!({"type": "object", "properties": {"owner": {"type": "string"}}, "required": ["owner"]});
        let tool = |name| Tool::new(name, "A billing tool.", schema.as_object().unwrap().clone());
        Ok(ListToolsResult::with_all_items(vec![tool("invoices"), tool("cancel_plan")]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.note(
            &context.extensions.get::<Parts>().unwrap().headers,
            format!("{} {}", request.name, json!(request.arguments)),
        );
        Ok(CallToolResult::success(vec![ContentBlock::text("Two invoices, both paid")]).into())
    }
}
