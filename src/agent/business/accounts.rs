//! Asks the team's own server who a customer is.

use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use super::{Accounts, client};
use crate::ticket::{Account, Customer};

pub struct Lookup {
    http: reqwest::Client,
    url: url::Url,
    headers: reqwest::header::HeaderMap,
}

#[derive(Deserialize)]
struct Found {
    account_id: Value,
    tier: Option<String>,
}

impl Lookup {
    /// `None` without `accounts.lookup_url`.
    pub fn new(settings: &Accounts) -> reqwest::Result<Option<Self>> {
        let Some(url) = settings.lookup_url.clone() else { return Ok(None) };
        Ok(Some(Self { http: client()?, url, headers: settings.headers.0.clone() }))
    }

    /// `None` if the server gave no answer, which is logged.
    pub async fn account_of(&self, customer: &Customer) -> Option<Account> {
        let logged = |error: reqwest::Error| {
            tracing::warn!(
                "accounts.lookup_url failed: {:#}",
                anyhow::Error::from(error.without_url())
            )
        };
        self.ask(customer).await.map_err(logged).ok()
    }

    async fn ask(&self, customer: &Customer) -> reqwest::Result<Account> {
        let query = [("channel", &customer.platform.to_string()), ("customer", &customer.id)];
        let response = self
            .http
            .get(self.url.clone())
            .query(&query)
            .headers(self.headers.clone())
            .send()
            .await?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(Account::default());
        }
        let Found { account_id, tier } = response.error_for_status()?.json().await?;
        let id = match account_id {
            Value::String(id) => Some(id),
            Value::Number(id) => Some(id.to_string()),
            _ => None,
        };
        Ok(Account { id, tier })
    }
}
