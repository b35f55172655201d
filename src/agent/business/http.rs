//! A tool that is one HTTP call.

use anyhow::ensure;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Captures;
use reqwest::{Method, header::HeaderMap};
use serde_json::{Map, Value, json};
use url::Url;

use super::{BusinessTool, HttpTool, Transport, unanswered, unreachable};
use crate::{pattern, ticket::ToolResult};

const MAX_BODY_BYTES: usize = 64 << 10;
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pattern!(
    /// `{name}`, as it reads in a parsed URL's path.
    PLACEHOLDER = "%7B([A-Za-z0-9_-]+)%7D"
);

pub struct Endpoint {
    method: Method,
    url: Url,
}

pub(super) fn tool(declared: &HttpTool) -> anyhow::Result<BusinessTool> {
    let HttpTool { description, title, url, method, read_only, parameters, bind, headers } =
        declared.clone();
    let method = match method {
        Some(method) => method.to_uppercase().parse()?,
        None if read_only => Method::GET,
        None => Method::POST,
    };
    let mut parameters = parameters.unwrap_or_else(|| json!({}));
    ensure!(parameters.is_object(), "parameters must be a JSON Schema");
    // Undeclared arguments are refused, so that the model cannot slip in `?admin=true`.
    for (key, default) in [
        ("type", json!("object")),
        ("properties", json!({})),
        ("additionalProperties", json!(false)),
    ] {
        if parameters[key].is_null() {
            parameters[key] = default;
        }
    }
    ensure!(
        !url.query().unwrap_or_default().contains('{'),
        "only the path can hold a {{name}}; other arguments are added to the query"
    );
    for found in PLACEHOLDER.captures_iter(url.path()) {
        let name = &found[1];
        ensure!(
            bind.contains_key(name) || !parameters["properties"][name].is_null(),
            "the url has {{{name}}}, which is no parameter"
        );
    }
    Ok(BusinessTool {
        title,
        description,
        parameters,
        read_only,
        bind,
        headers: headers.0,
        transport: Transport::Http(Endpoint { method, url }),
    })
}

impl Endpoint {
    pub async fn call(
        &self,
        client: &reqwest::Client,
        arguments: &Value,
        headers: HeaderMap,
    ) -> ToolResult {
        let mut arguments = arguments.as_object().cloned().unwrap_or_default();
        let Some(url) = self.fill_path(&mut arguments) else {
            return ToolResult::Failed(
                "An argument that goes in the address is missing, empty, or not a plain id.".into(),
            );
        };
        let request = client.request(self.method.clone(), url).headers(headers);
        let request = match self.method {
            Method::GET | Method::DELETE => request.query(
                &arguments.iter().map(|(name, value)| (name, as_text(value))).collect::<Vec<_>>(),
            ),
            _ => request.json(&arguments),
        };
        let mut response = match request.send().await {
            Ok(response) => response,
            Err(error) if error.is_connect() => return unreachable(error.without_url()),
            Err(error) => return unanswered(error.without_url()),
        };
        let (status, mut body) = (response.status(), vec![]);
        while body.len() < MAX_BODY_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend_from_slice(&chunk);
        }
        let body = String::from_utf8_lossy(&body);
        match status.as_u16() {
            200..300 if body.trim().is_empty() => ToolResult::Done(status.to_string()),
            200..300 => ToolResult::Done(body.into_owned()),
            400..500 => ToolResult::Failed(format!("{status}: {body}")),
            _ => unanswered(status),
        }
    }

    /// Takes the arguments that it uses. `None` if one could lead to another path.
    fn fill_path(&self, arguments: &mut Map<String, Value>) -> Option<Url> {
        let mut safe = true;
        let path = PLACEHOLDER.replace_all(self.url.path(), |found: &Captures| {
            let value =
                arguments.remove(&found[1]).map(|value| as_text(&value)).unwrap_or_default();
            // Some servers decode a slash before they route.
            safe &= value.split(['/', '\\']).all(|part| !matches!(part, "" | "." | ".."));
            utf8_percent_encode(&value, ENCODED).to_string()
        });
        let mut url = self.url.clone();
        url.set_path(&path);
        safe.then_some(url)
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_stays_inside_its_part_of_the_path() {
        let endpoint = Endpoint {
            method: Method::GET,
            url: "https://example.com/orders/{id}/status".parse().unwrap(),
        };
        let path = |id: &str| {
            endpoint
                .fill_path(&mut Map::from_iter([("id".into(), id.into())]))
                .map(|url| url.path().to_owned())
        };
        assert_eq!(path("A/1?x=#%2e").as_deref(), Some("/orders/A%2F1%3Fx%3D%23%252e/status"));
        assert_eq!(["", "..", "../admin", r"..\admin"].map(path), [None, None, None, None]);
    }
}
