//! Tells the team's own server of hand-offs and resolutions, signed as <https://www.standardwebhooks.com> says.

use std::time::Duration;

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::json;
use sha2::Sha256;

use super::{Runtime, SendError};
use crate::ticket::{Event, Seq, Ticket};

const TIMEOUT: Duration = Duration::from_secs(20);

pub fn client() -> reqwest::Result<reqwest::Client> {
    reqwest::Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none()).build()
}

impl Runtime {
    /// The ticket is described as it is now, which on a later attempt may be further along.
    pub(super) async fn announce(&self, ticket: &Ticket, seq: Seq) -> Result<(), SendError> {
        let logged = self.store.events(ticket.id, seq - 1, 1).await?.pop();
        let (Some((webhook, client)), Some(logged)) =
            (self.settings.webhook.as_ref().zip(self.webhook.as_ref()), logged)
        else {
            return Ok(());
        };
        let card = self.card(ticket).await?.map(|card| {
            let facts = card
                .facts
                .iter()
                .filter(|pinned| !pinned.superseded)
                .map(|pinned| &pinned.fact.text);
            let handoff = &card.handoff;
            json!({
                "reason": handoff.reason,
                "queue": handoff.queue,
                "priority": handoff.priority,
                "summary": card.summary,
                "facts": facts.collect::<Vec<_>>(),
            })
        });
        let is_resolved = matches!(logged.event, Event::Resolved { .. });
        let body = json!({
            "type": if is_resolved { "ticket.resolved" } else { "ticket.handed_off" },
            "timestamp": logged.at,
            "data": {
                "id": ticket.id,
                "channel": ticket.customer.platform,
                "customer": ticket.customer.id,
                "account": ticket.account.id,
                "outcome": ticket.outcome(),
                "url": self.settings.link(&format!("/desk/tickets/{}", ticket.id)),
                "handoff": card,
            },
        })
        .to_string();
        let (id, now) = (format!("{}-{seq}", ticket.id), Timestamp::now().as_second());
        let mac = Hmac::<Sha256>::new_from_slice(&webhook.key()?).context("webhook.secret")?;
        let signature = BASE64_STANDARD
            .encode(mac.chain_update(format!("{id}.{now}.{body}")).finalize().into_bytes());
        let request = client
            .post(webhook.url.clone())
            .header("content-type", "application/json")
            .header("webhook-id", id);
        let request = request
            .header("webhook-timestamp", now)
            .header("webhook-signature", format!("v1,{signature}"));
        let status = request
            .body(body)
            .send()
            .await
            .map_err(reqwest::Error::without_url)
            .context("webhook.url")?
            .status();
        if status.is_success() {
            Ok(())
        } else {
            Err(anyhow::anyhow!("webhook.url answered {status}").into())
        }
    }
}
