//! The settings of the pages and the webhook.

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use url::Url;

use crate::period::Period;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chat {
    /// The sites that may embed it.
    pub origins: Vec<Url>,
    pub identity_secret: Option<SecretString>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Desk {
    pub session: Period,
}

impl Default for Desk {
    fn default() -> Self {
        Self { session: Period::seconds(14 * 24 * 3600) }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Webhook {
    pub url: Url,
    secret: SecretString,
}

impl Webhook {
    pub fn key(&self) -> anyhow::Result<Vec<u8>> {
        let key = BASE64_STANDARD
            .decode(self.secret.expose_secret().trim().trim_start_matches("whsec_"))
            .ok();
        key.filter(|key| key.len() >= 24)
            .context("webhook.secret must be base64. Make one with `openssl rand -base64 32`")
    }
}
