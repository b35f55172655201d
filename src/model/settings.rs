use anyhow::ensure;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Prices;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub provider: Provider,
    pub base_url: Option<Url>,
    pub api_key: Option<SecretString>,
    pub name: Option<String>,
    pub max_tokens: u32,
    pub effort: Option<String>,
    pub prices: Option<Prices>,
    /// The team's own additions to the system prompt.
    pub instructions: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Provider {
    #[default]
    Local,
    Anthropic,
    Openai,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            provider: Provider::Local,
            base_url: None,
            api_key: None,
            name: None,
            max_tokens: 4096,
            effort: None,
            prices: None,
            instructions: None,
        }
    }
}

impl Settings {
    pub fn check(&self) -> anyhow::Result<()> {
        if self.provider != Provider::Local && self.base_url.is_none() {
            ensure!(
                self.api_key.is_some(),
                "model.provider is {}, so set model.api_key",
                self.provider
            );
            ensure!(self.provider == Provider::Anthropic || self.name.is_some(), "set model.name");
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        match (&self.name, self.provider) {
            (Some(name), _) => name,
            (None, Provider::Anthropic) => "claude-sonnet-5-6",
            // A server with one model, such as llama.cpp, takes any name.
            (None, _) => "default",
        }
    }

    pub(super) fn base_url(&self) -> &str {
        match (&self.base_url, self.provider) {
            (Some(url), _) => url.as_str(),
            (None, Provider::Anthropic) => "https://api.anthropic.com",
            (None, _) => "https://api.openai.com/v1",
        }
    }
}
