//! Who a tool is being used for.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::{
    StatusCode,
    header::{HeaderMap, HeaderName, HeaderValue},
};
use serde::Deserialize;
use serde_json::Value;

use super::Business;
use crate::ticket::{Customer, Ticket};

/// Besides all that is not ASCII. A space at either end of a header's value would be dropped.
const ENCODED: &AsciiSet = &CONTROLS.add(b'%').add(b' ');

pub struct Identity {
    pub(super) channel: String,
    pub(super) customer: String,
    pub(super) account: Option<String>,
}

#[derive(Deserialize)]
struct Account {
    account_id: Value,
}

impl Identity {
    pub(super) fn headers(&self) -> HeaderMap {
        let values = [
            ("x-baton-channel", Some(&self.channel)),
            ("x-baton-customer", Some(&self.customer)),
            ("x-baton-account", self.account.as_ref()),
        ];
        let header = |(name, value): (&'static str, Option<&String>)| {
            let value =
                HeaderValue::from_str(&utf8_percent_encode(value?, ENCODED).to_string()).ok()?;
            Some((HeaderName::from_static(name), value))
        };
        values.into_iter().filter_map(header).collect()
    }
}

impl Business {
    /// The error is for the model. Without an answer from the lookup, no tool runs.
    pub async fn identify(&self, ticket: &Ticket) -> Result<Identity, String> {
        let customer = &ticket.customer;
        let account = self.look_up(customer).await.map_err(|error| {
            tracing::warn!(
                "accounts.lookup_url failed: {:#}",
                anyhow::Error::from(error.without_url())
            );
            "The customer's account could not be looked up.".to_owned()
        })?;
        Ok(Identity {
            channel: customer.platform.to_string(),
            customer: customer.id.clone(),
            account: account.or_else(|| ticket.account.id.clone()),
        })
    }

    async fn look_up(&self, customer: &Customer) -> reqwest::Result<Option<String>> {
        let Some(url) = &self.accounts.lookup_url else { return Ok(None) };
        let query = [("channel", &customer.platform.to_string()), ("customer", &customer.id)];
        let response = self
            .http
            .get(url.clone())
            .query(&query)
            .headers(self.accounts.headers.0.clone())
            .send()
            .await?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        Ok(match response.error_for_status()?.json::<Account>().await?.account_id {
            Value::String(id) => Some(id),
            Value::Number(id) => Some(id.to_string()),
            _ => None,
        })
    }
}
