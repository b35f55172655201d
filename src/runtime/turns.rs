//! Runs the engine for one turn, and hands its result back as one more input.

use std::{sync::Arc, time::Instant};

use super::{Error, Runtime, live::Live};
use crate::{
    store::Stored,
    ticket::{Input, Reason, Ticket, TurnResult},
};

impl Runtime {
    pub(super) fn spawn_turn(&self, live: Arc<Live>, stored: Arc<Stored>) {
        let runtime = self.clone();
        self.tasks.spawn(async move { runtime.run_turn(&live, &stored.ticket).await });
    }

    async fn run_turn(&self, live: &Live, ticket: &Ticket) {
        let (began, id, epoch) = (Instant::now(), ticket.id, ticket.epoch);
        let renew = || async {
            !matches!(self.submit(id, Input::TurnAlive(epoch), None).await, Err(Error::Rejected(_)))
        };
        let mut committed = live.committed.subscribe();
        let overtaken = committed.wait_for(|latest| {
            latest.as_ref().is_some_and(|latest| latest.ticket.running_turn() != Some(epoch))
        });
        let result = tokio::select! {
            result = self.under_lease(self.think(ticket), renew) => result,
            _ = overtaken => None,
        };
        let Some(result) = result else { return };
        tracing::debug!(ticket = %id, epoch, "turn finished");
        let done = match result {
            Ok(result) => self.submit_with(id, Input::TurnDone(epoch, result), &|_| Ok(())).await,
            Err(error) => Err(error.into()),
        };
        match done {
            Ok(_) => metrics::histogram!("baton_turn_seconds").record(began.elapsed()),
            Err(Error::Internal(error)) => {
                tracing::warn!(ticket = %id, "a turn failed, and will run again: {error:#}");
            }
            Err(_) => {}
        }
    }

    /// An error here is the store's, and passes. An engine's error goes to a human at once.
    async fn think(&self, ticket: &Ticket) -> anyhow::Result<TurnResult> {
        let _slot = self.turn_slots.acquire().await?;
        let unanswered =
            self.store.events(ticket.id, ticket.handled, ticket.seq - ticket.handled).await?;
        Ok(self.engine.turn(&unanswered).await.unwrap_or_else(|error| {
            tracing::error!(ticket = %ticket.id, "the engine failed: {error:#}");
            TurnResult::hand_off(Reason::Failure)
        }))
    }
}
