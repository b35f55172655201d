//! Tickets and their logs.

use jiff::Timestamp;

use super::{
    Changes, Store,
    queues::containing,
    sql::{Statement, Value, sql},
};
use crate::ticket::{Customer, Event, Handoff, Logged, Platform, Seq, Ticket, TicketId};

/// A ticket as it was read. It can be replaced only if nobody has replaced it since.
#[derive(Clone, Debug)]
pub struct Stored {
    pub ticket: Ticket,
    pub version: i64,
}

impl Changes {
    pub fn insert_ticket(&mut self, ticket: &Ticket) -> anyhow::Result<()> {
        let mut values = searchable(ticket);
        values.extend([
            serde_json::to_string(ticket)?.into(),
            ticket.wake_at().into(),
            ticket.opened_at.into(),
        ]);
        let insert =
            "INSERT INTO tickets (id, customer, thread, status, priority, queued_at,
                                           waited, approvals,
             queue, assignee, due_at, names, resolved_at, incident, state, wake_at, opened_at, version)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, 1)
                      ON CONFLICT DO NOTHING";
        self.0.push(Statement::new(insert, values).guarding());
        Ok(())
    }

    pub fn update_ticket(&mut self, before: &Stored, ticket: &Ticket) -> anyhow::Result<()> {
        let update = sql!(
            "UPDATE tickets SET state = $3, wake_at = $4, version = version + 1
             WHERE id = $1 AND version = $2",
            ticket.id,
            before.version,
            serde_json::to_string(ticket)?,
            ticket.wake_at(),
        );
        self.0.push(update.guarding());
        // Most inputs change none of these, and setting them would rewrite most indexes.
        let values = searchable(ticket);
        if values != searchable(&before.ticket) {
            let update = "UPDATE tickets SET customer = $2, thread = $3, status = $4, priority = $5,
                queued_at = $6, waited = $7, approvals = $8, queue = $9, assignee = $10, due_at = $11, names = $12,
                resolved_at = $13, incident = $14 WHERE id = $1";
            self.0.push(Statement::new(update, values));
        }
        Ok(())
    }

    pub fn append(&mut self, ticket: TicketId, events: &[Logged]) -> anyhow::Result<()> {
        for Logged { seq, at, event } in events {
            self.0.push(sql!(
                "INSERT INTO events (ticket, seq, at, kind, body) VALUES ($1, $2, $3, $4, $5)",
                ticket,
                *seq,
                *at,
                <&str>::from(event),
                serde_json::to_string(event)?,
            ));
        }
        Ok(())
    }

    pub fn blank(&mut self, ticket: TicketId, seq: Seq) -> anyhow::Result<()> {
        self.forget_examples(ticket);
        let (kind, body) =
            (<&str>::from(&Event::Retracted), serde_json::to_string(&Event::Retracted)?);
        self.0.push(sql!(
            "UPDATE events SET kind = $3, body = $4 WHERE ticket = $1 AND seq = $2",
            ticket,
            seq,
            kind,
            body
        ));
        Ok(())
    }

    /// Deletes every row of a ticket that can hold the customer's words.
    pub fn forget(&mut self, ticket: TicketId) {
        self.forget_context(ticket);
        self.forget_examples(ticket);
        self.0.extend([
            sql!("DELETE FROM events WHERE ticket = $1", ticket),
            sql!("DELETE FROM attachments WHERE ticket = $1", ticket),
            sql!("DELETE FROM receipts WHERE ticket = $1", ticket),
        ]);
    }
}

fn searchable(ticket: &Ticket) -> Vec<Value> {
    let handoff = ticket.handoff.as_ref();
    let waited = handoff.and_then(|handoff| Some(handoff.waited?.as_millis() as i64));
    let names = [
        Some(&ticket.id.short()),
        Some(&ticket.customer.id),
        ticket.customer_name.as_ref(),
        ticket.account.id.as_ref(),
    ]
    .map(|name| name.map_or(String::new(), |name| name.to_lowercase()));
    let thread = ticket
        .thread
        .as_ref()
        .filter(|thread| thread.exists())
        .map(|thread| thread_key(ticket.customer.platform, &thread.id));
    vec![
        ticket.id.into(),
        (!ticket.erased).then(|| ticket.customer.to_string()).into(),
        thread.into(),
        ticket.status.name().into(),
        handoff.map(|handoff| handoff.priority as i64).into(),
        handoff.map(|handoff| handoff.at).into(),
        // Staff who step in by themselves kept nobody waiting.
        waited.filter(|millis| *millis > 0).into(),
        Some(ticket.waiting_approvals().count() as i64).filter(|count| *count > 0).into(),
        handoff.map(|handoff| handoff.queue.as_str()).into(),
        ticket.assignee().map(|agent| agent.id.as_str()).into(),
        handoff.map(Handoff::place_in_line).into(),
        names.join(" ").into(),
        ticket.record.resolved_at.filter(|_| ticket.is_resolved() && !ticket.erased).into(),
        ticket.incident.as_deref().into(),
    ]
}

fn thread_key(platform: Platform, thread: &str) -> String {
    format!("{platform}:{thread}")
}

impl Store {
    pub async fn ticket(&self, id: TicketId) -> anyhow::Result<Option<Stored>> {
        let row = self.first(sql!("SELECT state, version FROM tickets WHERE id = $1", id)).await?;
        let Some((state, version)): Option<(String, i64)> = row else { return Ok(None) };
        Ok(Some(Stored { ticket: serde_json::from_str(&state)?, version }))
    }

    pub async fn ticket_in_thread(
        &self,
        platform: Platform,
        thread: &str,
    ) -> anyhow::Result<Option<Ticket>> {
        let query =
            sql!("SELECT state FROM tickets WHERE thread = $1", thread_key(platform, thread));
        Ok(self.tickets(query).await?.pop())
    }

    /// The tickets that are not resolved, and have a thread on this platform.
    pub async fn open_in_threads(&self, platform: Platform) -> anyhow::Result<Vec<Ticket>> {
        let query = "SELECT state FROM tickets WHERE thread LIKE $1 AND status <> 'resolved'";
        self.tickets(sql!(query, thread_key(platform, "%"))).await
    }

    pub async fn has_tickets(&self) -> anyhow::Result<bool> {
        Ok(self.value::<String>(sql!("SELECT id FROM tickets LIMIT 1")).await?.is_some())
    }

    pub async fn count_open(&self, customer: &Customer) -> anyhow::Result<i64> {
        let query = sql!(
            "SELECT count(*) FROM tickets WHERE customer = $1 AND status <> 'resolved'",
            customer.to_string()
        );
        Ok(self.value(query).await?.unwrap_or(0))
    }

    /// Newest first.
    pub async fn tickets_of(&self, customer: &Customer, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        self.tickets(sql!(
            "SELECT state FROM tickets WHERE customer = $1 ORDER BY opened_at DESC, id DESC LIMIT $2",
            customer.to_string(),
            limit,
        ))
        .await
    }

    /// The same customer's, newest first.
    pub async fn tickets_before(&self, later: &Ticket, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        let query = "SELECT state FROM tickets WHERE customer = $1 AND opened_at <= $2 AND id < $3 ORDER BY opened_at DESC LIMIT $4";
        self.tickets(sql!(query, later.customer.to_string(), later.opened_at, later.id, limit))
            .await
    }

    /// Those that are not erased yet.
    pub async fn resolved_before(
        &self,
        time: Timestamp,
        limit: i64,
    ) -> anyhow::Result<Vec<Ticket>> {
        self.tickets(sql!(
            "SELECT state FROM tickets WHERE resolved_at < $1 ORDER BY resolved_at LIMIT $2",
            time,
            limit
        ))
        .await
    }

    /// The tickets with a deadline at or before `time`, earliest first.
    pub async fn due(&self, time: Timestamp, limit: i64) -> anyhow::Result<Vec<Ticket>> {
        self.tickets(sql!(
            "SELECT state FROM tickets WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2",
            time,
            limit
        ))
        .await
    }

    /// Up to `limit` events that follow `after`, in order.
    pub async fn events(
        &self,
        ticket: TicketId,
        after: Seq,
        limit: i64,
    ) -> anyhow::Result<Vec<Logged>> {
        // With a bare parameter as its limit, SQLite would compile the query anew each time.
        self.logged(sql!(
            "SELECT seq, at, body FROM events WHERE ticket = $1 AND seq > $2 ORDER BY seq LIMIT 0 + $3",
            ticket,
            after,
            limit,
        ))
        .await
    }

    pub async fn log(&self, ticket: TicketId) -> anyhow::Result<Vec<Logged>> {
        self.events(ticket, 0, i64::MAX).await
    }

    /// What they wrote in others' tickets.
    pub async fn written_as_a_colleague(
        &self,
        customer: &Customer,
    ) -> anyhow::Result<Vec<(TicketId, Logged)>> {
        let query = sql!(
            r#"SELECT ticket, seq FROM events WHERE body LIKE $1 ESCAPE '!' AND ticket IN (
                 SELECT id FROM tickets WHERE state LIKE '%"shared_with_colleagues":true%')"#,
            containing(&format!(
                r#""colleague":{{"customer":{}"#,
                serde_json::to_string(customer)?
            )),
        );
        let mut written = vec![];
        // Only Slack has shared channels, and the query reads every ticket.
        if customer.platform == Platform::Slack {
            for (id, seq) in self.all::<(String, Seq)>(query).await? {
                let id = TicketId(id.parse()?);
                written.extend(
                    self.events(id, seq - 1, 1).await?.into_iter().map(|logged| (id, logged)),
                );
            }
        }
        Ok(written)
    }

    pub(super) async fn tickets(&self, query: Statement) -> anyhow::Result<Vec<Ticket>> {
        let rows = self.all::<(String,)>(query).await?;
        rows.iter().map(|(state,)| Ok(serde_json::from_str(state)?)).collect()
    }

    async fn logged(&self, query: Statement) -> anyhow::Result<Vec<Logged>> {
        let parse = |(seq, at, body): (Seq, i64, String)| {
            Ok(Logged {
                seq,
                at: Timestamp::from_millisecond(at)?,
                event: serde_json::from_str(&body)?,
            })
        };
        self.all(query).await?.into_iter().map(parse).collect()
    }
}
