//! Wakes tickets whose deadline has come: an idle close, a target, or a lease that ran out.

use std::time::Duration;

use futures_util::future::join_all;
use jiff::Timestamp;

use super::{Error, Runtime};
use crate::ticket::{Input, Ticket};

const POLL: Duration = Duration::from_millis(250);
const HOUSEKEEPING: Duration = Duration::from_secs(15);
const BATCH: usize = 256;
const WAITS_TO_JUDGE_BY: i64 = 20;

impl Runtime {
    pub(super) async fn fire_timers(self) {
        loop {
            let more = self.fire_due().await.unwrap_or_else(|error| {
                tracing::warn!("could not fire timers: {error:#}");
                false
            });
            if !self.rest(if more { Duration::ZERO } else { POLL }).await {
                break;
            }
        }
    }

    /// Whether more may be due.
    async fn fire_due(&self) -> anyhow::Result<bool> {
        let due = self.store.due(Timestamp::now(), BATCH as i64).await?;
        self.submit_to_all(&due, Input::Tick).await?;
        Ok(due.len() == BATCH)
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

    pub(super) async fn keep_house(self) {
        let mut tidied = None;
        loop {
            if let Err(error) = self.tidy_limits(&mut tidied).await {
                tracing::warn!("could not drop old spending: {error:#}");
            }
            if let Err(error) = self.read_switches().await {
                tracing::warn!("could not read pauses and blocks: {error:#}");
            }
            for queue in self.routing.queues.keys() {
                match self.store.recent_waits(queue, WAITS_TO_JUDGE_BY).await {
                    Ok(waits) => self.routing.note_waits(queue, waits),
                    Err(error) => tracing::warn!("could not estimate the wait: {error:#}"),
                }
            }
            if !self.rest(HOUSEKEEPING).await {
                break;
            }
        }
    }
}
