//! Exporting and erasing a customer, and erasing old tickets.

use std::{collections::HashSet, time::Duration};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::Runtime;
use crate::{
    store::Changes,
    ticket::{Customer, Input, Logged, Ticket, TicketId},
};

const BATCH: i64 = 256;
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

impl Runtime {
    /// The audit log must not keep who an erased customer was, so it names their latest ticket.
    pub(super) async fn pseudonym(&self, customer: &Customer) -> anyhow::Result<String> {
        Ok(self
            .store
            .tickets_of(customer, 1)
            .await?
            .first()
            .map_or("a customer".into(), |ticket| format!("ticket {}", ticket.id)))
    }

    /// All that is stored about them, the staff's notes included.
    pub async fn export(&self, by: &str, customer: &Customer) -> anyhow::Result<Value> {
        let mut tickets = vec![];
        for ticket in self.store.tickets_of(customer, i64::MAX).await? {
            let (events, files) =
                self.exported(ticket.id, self.store.log(ticket.id).await?).await?;
            tickets.push(json!({
                "id": ticket.id, "opened_at": ticket.opened_at, "name": ticket.customer_name, "account": ticket.account,
                "outcome": ticket.outcome(), "events": events, "files": files,
            }));
        }
        for (id, logged) in self.store.written_as_a_colleague(customer).await? {
            let (events, files) = self.exported(id, vec![logged]).await?;
            tickets
                .push(json!({"id": id, "as_a_colleague": true, "events": events, "files": files}));
        }
        let memory = self
            .store
            .memory(customer)
            .await?
            .into_iter()
            .map(|(path, text)| json!({"path": path, "text": text}));
        self.store
            .commit_as(by, "export", self.pseudonym(customer).await?, Changes::default())
            .await?;
        Ok(json!({
            "channel": customer.platform,
            "customer": customer.id,
            "memory": memory.collect::<Vec<_>>(),
            "tickets": tickets,
        }))
    }

    /// The events, and the files that they brought.
    async fn exported(&self, ticket: TicketId, log: Vec<Logged>) -> anyhow::Result<(Value, Value)> {
        let mut files = vec![];
        for file in log.iter().flat_map(|logged| logged.event.files()) {
            let Some(id) = &file.id else { continue };
            let base64 = self.store.attachment(ticket, id).await?;
            files.push(json!({"id": id, "name": file.name, "base64": base64}));
        }
        let events = log
            .iter()
            .map(|Logged { seq, at, event }| json!({"seq": seq, "at": at, "event": event}));
        Ok((events.collect(), files.into()))
    }

    /// Closes the customer's tickets and removes their words. Anonymous counts stay. Returns how many tickets there were.
    pub async fn erase(&self, by: &str, customer: &Customer) -> anyhow::Result<usize> {
        let (runtime, by, customer) = (self.clone(), by.to_owned(), customer.clone());
        self.detached(async move { runtime.erase_wholly(&by, &customer).await }).await
    }

    async fn erase_wholly(&self, by: &str, customer: &Customer) -> anyhow::Result<usize> {
        let (mut erased, pseudonym) = (0, self.pseudonym(customer).await?);
        // First, since after a crash there may be no ticket left to find the customer by.
        let mut changes = Changes::default();
        changes.forget_memory(customer);
        changes.forget_spending(customer);
        self.store.commit_as(by, "erase", pseudonym, changes).await?;
        while let tickets @ [_, ..] = &self.store.tickets_of(customer, BATCH).await?[..] {
            self.submit_to_all(tickets, Input::Erase).await?;
            erased += tickets.len();
        }
        let mut others = HashSet::new();
        for (id, logged) in self.store.written_as_a_colleague(customer).await? {
            self.retract_event(id, logged.seq, None).await?;
            erased += usize::from(others.insert(id));
        }
        // Again, because a turn that was still running could have written to both.
        let mut changes = Changes::default();
        changes.forget_spending(customer);
        let _ = self.store.commit(changes).await?;
        self.forget_memory(customer).await?;
        self.keep_studying().await.map(|()| erased)
    }

    pub(super) fn retention_pause(&self) -> Duration {
        self.settings
            .privacy
            .retention
            .map_or(LONGEST_PAUSE, |retention| (retention.get() / 10).min(LONGEST_PAUSE))
    }

    /// A customer's memory goes with the last of their tickets.
    pub(super) async fn erase_expired(&self) -> anyhow::Result<()> {
        let Some(retention) = self.settings.privacy.retention else { return Ok(()) };
        let (cutoff, mut erased_any) = (Timestamp::now() - retention.signed(), false);
        while let tickets @ [_, ..] = &self.store.resolved_before(cutoff, BATCH).await?[..] {
            self.submit_to_all(tickets, Input::Expire(cutoff)).await?;
            let mut changes = Changes::default();
            tickets.iter().for_each(|Ticket { customer, .. }| {
                changes.forget_memory_without_tickets(customer)
            });
            let _ = self.store.commit(changes).await?;
            erased_any = true;
        }
        if erased_any { self.store.scrub().await } else { Ok(()) }
    }
}
