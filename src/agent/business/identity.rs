//! Who a tool is being used for.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use super::Business;
use crate::ticket::Ticket;

/// Besides all that is not ASCII. A space at either end of a header's value would be dropped.
const ENCODED: &AsciiSet = &CONTROLS.add(b'%').add(b' ');

pub struct Identity {
    pub(super) channel: String,
    pub(super) customer: String,
    pub(super) account: Option<String>,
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
        let account = match &self.lookup {
            Some(lookup) => {
                lookup
                    .account_of(customer)
                    .await
                    .ok_or("The customer's account could not be looked up.")?
                    .id
            }
            None => None,
        };
        Ok(Identity {
            channel: customer.platform.to_string(),
            customer: customer.id.clone(),
            account: account.or(ticket
                .account
                .id
                .clone()
                .filter(|_| !ticket.account_was_looked_up)),
        })
    }
}
