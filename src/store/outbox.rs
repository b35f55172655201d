//! Messages that wait to be sent to a chat platform, and the ids of those that were.

use jiff::Timestamp;

use super::{
    Changes, Commit, Store,
    sql::{Statement, Value, sql},
};
use crate::ticket::{Platform, Seq, TicketId};

/// Each lane of a ticket is delivered in order, and apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Lane {
    Thread,
    Card,
    /// Whatever else goes to the staff channel.
    Notices,
    /// It has no platform of its own, and is filed under the API.
    Webhook,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delivery {
    pub ticket: TicketId,
    pub platform: Platform,
    pub lane: Lane,
    pub seq: Seq,
    /// Attempts that were begun. It also fences the lease.
    pub attempts: i64,
}

impl Delivery {
    /// A statement whose first four values name this row.
    fn statement(&self, text: &'static str, more: impl IntoIterator<Item = Value>) -> Statement {
        let (platform, lane) = (self.platform.to_string(), self.lane.to_string());
        let key = [self.ticket.into(), platform.into(), lane.into(), self.seq.into()];
        Statement::new(text, key.into_iter().chain(more).collect())
    }
}

impl Changes {
    pub fn enqueue(&mut self, delivery: Delivery, now: Timestamp) {
        let insert = "INSERT INTO outbox (ticket, platform, lane, seq, due_at, attempts)
                      VALUES ($1, $2, $3, $4, $5, 0)";
        self.0.push(delivery.statement(insert, [now.into()]));
    }

    /// Visits each notice that was posted once more, so that it can be withdrawn.
    pub fn revisit_notices(&mut self, ticket: TicketId, now: Timestamp) {
        self.0.push(sql!(
            "INSERT INTO outbox (ticket, platform, lane, seq, due_at, attempts)
             SELECT ticket, platform, lane, seq, $3, 0 FROM posts WHERE ticket = $1 AND lane = $2
             ON CONFLICT DO NOTHING",
            ticket,
            Lane::Notices.to_string(),
            now,
        ));
    }

    /// Takes the delivery off the outbox, unless someone else has taken its lease.
    pub fn settle(&mut self, delivery: Delivery, message: Option<&str>) {
        let delete = "DELETE FROM outbox WHERE ticket = $1 AND platform = $2 AND lane = $3
                                           AND seq = $4 AND attempts = $5";
        self.0.push(delivery.statement(delete, [delivery.attempts.into()]).guarding());
        if let Some(message) = message {
            let insert = "INSERT INTO posts (ticket, platform, lane, seq, message) VALUES ($1, $2, $3, $4, $5)";
            self.0.push(delivery.statement(insert, [message.into()]));
        }
    }
}

impl Store {
    /// The first delivery of each lane, where it is due.
    pub async fn due_deliveries(
        &self,
        platform: Platform,
        now: Timestamp,
        limit: i64,
    ) -> anyhow::Result<Vec<Delivery>> {
        let query = sql!(
            "SELECT ticket, lane, seq, attempts FROM outbox o
             WHERE platform = $1 AND due_at <= $2 AND NOT EXISTS (
                 SELECT 1 FROM outbox earlier WHERE earlier.ticket = o.ticket
                    AND earlier.platform = o.platform AND earlier.lane = o.lane AND earlier.seq < o.seq)
             ORDER BY due_at LIMIT $3",
            platform.to_string(),
            now,
            limit,
        );
        let parse = |(ticket, lane, seq, attempts): (String, String, Seq, i64)| {
            Ok(Delivery {
                ticket: TicketId(ticket.parse()?),
                platform,
                lane: lane.parse()?,
                seq,
                attempts,
            })
        };
        self.all(query).await?.into_iter().map(parse).collect()
    }

    /// Begins an attempt, and hides the delivery from others until `until`.
    pub async fn lease(
        &self,
        delivery: Delivery,
        until: Timestamp,
    ) -> anyhow::Result<Option<Delivery>> {
        let leased = Delivery { attempts: delivery.attempts + 1, ..delivery };
        let commit = self.reschedule(delivery, leased.attempts, until).await?;
        Ok((commit == Commit::Done).then_some(leased))
    }

    /// Extends the lease, or sets the time of the next attempt.
    pub async fn postpone(&self, delivery: Delivery, until: Timestamp) -> anyhow::Result<Commit> {
        self.reschedule(delivery, delivery.attempts, until).await
    }

    /// Undoes the lease, for an attempt that is known to have sent nothing.
    pub async fn put_back(&self, delivery: Delivery, until: Timestamp) -> anyhow::Result<Commit> {
        self.reschedule(delivery, delivery.attempts - 1, until).await
    }

    async fn reschedule(
        &self,
        delivery: Delivery,
        attempts: i64,
        due: Timestamp,
    ) -> anyhow::Result<Commit> {
        let update = "UPDATE outbox SET attempts = $6, due_at = $7
                      WHERE ticket = $1 AND platform = $2 AND lane = $3 AND seq = $4 AND attempts = $5";
        let values = [delivery.attempts.into(), attempts.into(), due.into()];
        self.write(delivery.statement(update, values).guarding()).await
    }

    /// Makes everything due at once, for a process that knows that nobody else holds a lease.
    pub async fn expire_delivery_leases(&self, now: Timestamp) -> anyhow::Result<()> {
        self.write(sql!("UPDATE outbox SET due_at = $1 WHERE due_at > $1", now)).await.map(drop)
    }

    pub async fn has_posted_in_thread(&self, ticket: TicketId) -> anyhow::Result<bool> {
        let query = sql!(
            "SELECT seq FROM posts WHERE ticket = $1 AND lane = $2 LIMIT 1",
            ticket,
            Lane::Thread.to_string()
        );
        Ok(self.value::<Seq>(query).await?.is_some())
    }

    pub async fn outbox_size(&self) -> anyhow::Result<i64> {
        Ok(self.value(sql!("SELECT count(*) FROM outbox")).await?.unwrap_or(0))
    }

    pub async fn post_of(&self, delivery: Delivery) -> anyhow::Result<Option<String>> {
        let query = "SELECT message FROM posts WHERE ticket = $1 AND platform = $2 AND lane = $3 AND seq = $4";
        self.value(delivery.statement(query, [])).await
    }

    /// The platform's id for the last message that was sent in this lane before this delivery.
    pub async fn previous_post(&self, delivery: Delivery) -> anyhow::Result<Option<String>> {
        let query = "SELECT message FROM posts WHERE ticket = $1 AND platform = $2 AND lane = $3
                     AND seq < $4 ORDER BY seq DESC LIMIT 1";
        self.value(delivery.statement(query, [])).await
    }
}
