//! Wakes tickets whose deadline has come: an idle close, a target, or a lease that ran out.

use futures_util::future::join_all;
use jiff::Timestamp;

use super::{Error, Runtime};
use crate::ticket::{Input, Ticket};

const BATCH: usize = 256;

impl Runtime {
    pub(super) async fn fire_timers(&self) -> anyhow::Result<()> {
        loop {
            let due = self.store.due(Timestamp::now(), BATCH as i64).await?;
            self.submit_to_all(&due, Input::Tick).await?;
            if due.len() < BATCH {
                return Ok(());
            }
        }
    }

    /// Whoever held a lease on this database was the process before this one.
    pub(super) async fn reclaim_leases(&self) -> anyhow::Result<()> {
        let now = Timestamp::now();
        self.store.expire_delivery_leases(now).await?;
        let leased = self.store.due(now + self.rules.lease, 16 * BATCH as i64).await?;
        self.submit_to_all(&leased, Input::LeasesLost).await
    }

    pub(super) async fn submit_to_all(
        &self,
        tickets: &[Ticket],
        input: Input,
    ) -> anyhow::Result<()> {
        let submits = tickets.iter().map(|ticket| self.submit(ticket.id, input.clone(), None));
        join_all(submits).await.into_iter().try_for_each(|result| match result {
            Err(Error::Internal(error)) => Err(error),
            _ => Ok(()),
        })
    }
}
