use std::collections::BTreeMap;

use anyhow::Context;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use url::Url;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HttpTool {
    pub description: String,
    pub title: Option<String>,
    /// `{name}` in the path stands for that argument.
    pub url: Url,
    pub method: Option<String>,
    #[serde(default)]
    pub read_only: bool,
    /// A JSON Schema.
    pub parameters: Option<serde_json::Value>,
    #[serde(default)]
    pub bind: BTreeMap<String, Bound>,
    #[serde(default)]
    pub headers: Headers,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpServer {
    pub url: Url,
    /// The tools to offer. Without it, all.
    pub tools: Option<Vec<String>>,
    /// The tools that need no approval. A server's own hints do not decide that.
    #[serde(default)]
    pub read_only: Vec<String>,
    #[serde(default)]
    pub bind: BTreeMap<String, Bound>,
    #[serde(default)]
    pub headers: Headers,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accounts {
    pub lookup_url: Option<Url>,
    pub headers: Headers,
}

/// What Baton puts in an argument, in place of the model.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    Customer,
    Account,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, SecretString>")]
pub struct Headers(pub HeaderMap);

impl TryFrom<BTreeMap<String, SecretString>> for Headers {
    type Error = anyhow::Error;

    fn try_from(given: BTreeMap<String, SecretString>) -> anyhow::Result<Self> {
        let header = |(name, value): (String, SecretString)| {
            let mut value = HeaderValue::from_str(value.expose_secret())
                .with_context(|| format!("the header {name} has a bad value"))?;
            value.set_sensitive(true);
            Ok((
                HeaderName::try_from(&name)
                    .with_context(|| format!("{name:?} is not a header name"))?,
                value,
            ))
        };
        given.into_iter().map(header).collect::<anyhow::Result<_>>().map(Self)
    }
}
