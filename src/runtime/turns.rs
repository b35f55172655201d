//! Runs the engine for a turn or a summary, and hands its result back as one more input.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Error, Runtime, live::Live};
use crate::{
    agent::{Job, Meter, Thought},
    store::{Changes, Stored},
    ticket::{Finding, Input, Reason, Rejection, Reply, Spend, Ticket, TurnResult},
};

/// A reply that comes sooner than this needs no sign that it is coming.
const TYPING_AFTER: Duration = Duration::from_millis(400);
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(2);
const TYPING_EVERY: Duration = Duration::from_secs(8);

impl Runtime {
    pub(super) async fn run_turn(self, live: Arc<Live>, stored: Arc<Stored>) {
        let (began, ticket) = (Instant::now(), &stored.ticket);
        match self.take_turn(&live, ticket).await {
            Ok(()) => metrics::histogram!("baton_turn_seconds").record(began.elapsed()),
            Err(Error::Internal(error)) => {
                tracing::warn!(ticket = %ticket.id, "a turn failed, and will run again: {error:#}")
            }
            Err(_) => {}
        }
    }

    async fn take_turn(&self, live: &Live, ticket: &Ticket) -> Result<(), Error> {
        let (id, epoch, meter) = (ticket.id, ticket.epoch, self.meter_for(ticket).await?);
        // Boxed, since each future that wraps it would hold its bulk once more, for every live turn.
        let think = Box::pin(async {
            let _slot = self.turn_slots.acquire().await?;
            self.identify(ticket).await;
            let paused = || Thought::from(TurnResult::hand_off(Reason::Paused));
            if self.is_paused(ticket).await {
                return Ok(paused());
            }
            if let Some(notice) = self.news_of_an_incident(ticket).await? {
                return Ok(notice.into());
            }
            let thought =
                self.engine.turn(&Job { ticket, records: &self.store, meter: &meter }).await?;

            anyhow::Ok(if self.is_paused(ticket).await { paused() } else { thought })
        });
        let mut committed = live.committed.subscribe();
        let overtaken = committed.wait_for(|latest| {
            latest.as_ref().is_some_and(|latest| latest.ticket.running_turn() != Some(epoch))
        });
        let thought = tokio::select! {
            thought = self.under_lease(think, || self.renews(id, Input::TurnAlive(epoch))) => thought,
            _ = overtaken => None,
            () = self.show_typing(ticket) => None,
        };
        tracing::debug!(ticket = %id, epoch, "turn finished");
        let spend = meter.total();
        let result = match thought {
            Some(Ok(thought)) => {
                Box::pin(self.commit_thought(ticket, thought, spend.clone())).await
            }
            Some(Err(error)) => Err(error.into()),
            None => Err(Rejection::StaleTurn.into()),
        };
        if result.is_err() {
            Box::pin(self.record_spend(ticket, spend)).await?;
        }
        result
    }

    /// Once, before anything can hand the ticket off. Without an answer it is routed without a tier.
    async fn identify(&self, ticket: &Ticket) {
        if let Some(accounts) = self.accounts.as_ref().filter(|_| !ticket.introduced)
            && let Ok(Some(account)) =
                tokio::time::timeout(LOOKUP_TIMEOUT, accounts.account_of(&ticket.customer)).await
        {
            self.submit(ticket.id, Input::Identified(account), None).await.ok();
        }
    }

    pub async fn suggest(&self, ticket: &Ticket) -> Result<Option<Reply>, Error> {
        let meter = self.meter_for(ticket).await?;
        let suggestion =
            self.engine.suggest(&Job { ticket, records: &self.store, meter: &meter }).await;
        let (runtime, ticket) = (self.clone(), ticket.clone());
        self.spawn(async move { drop(runtime.record_spend(&ticket, meter.total()).await) });
        Ok(suggestion?)
    }

    async fn commit_thought(
        &self,
        ticket: &Ticket,
        thought: Thought,
        spend: Option<Spend>,
    ) -> Result<(), Error> {
        let Thought { result, mut findings, context, memory, .. } = thought;
        let micros = spend.as_ref().map_or(0, |spend| spend.micros);
        findings.extend(spend.map(Finding::Spent));
        let alongside = |changes: &mut Changes| {
            if let Some(context) = &context {
                changes.add_context(
                    ticket.id,
                    ticket.epoch,
                    &context.page,
                    context.replaces_earlier,
                );
            }
            for (path, text) in memory.iter().filter(|_| !ticket.shadow) {
                changes.write_memory(&ticket.customer, path, text.as_deref());
            }
            self.count_spending(changes, &ticket.customer, micros);
        };
        self.submit_with(
            ticket.id,
            Input::TurnDone(ticket.epoch, result, findings),
            None,
            &alongside,
        )
        .await
        .map(drop)
    }

    async fn record_spend(&self, ticket: &Ticket, spend: Option<Spend>) -> Result<(), Error> {
        let Some(spend) = spend else { return Ok(()) };
        let micros = spend.micros;
        let alongside =
            |changes: &mut Changes| self.count_spending(changes, &ticket.customer, micros);
        self.submit_with(ticket.id, Input::Spent(spend), None, &alongside).await.map(drop)
    }

    /// Best effort: the card is whole without it.
    pub(super) async fn summarise(self, stored: Arc<Stored>) {
        let ticket = &stored.ticket;
        let work = async {
            let meter: Meter = self.meter_for(ticket).await?;
            let job = Job { ticket, records: &self.store, meter: &meter };
            let summary = self.stopping.run_until_cancelled(self.engine.summarise(&job)).await;
            self.record_spend(ticket, meter.total()).await?;
            if let Some(text) = summary.transpose()?.flatten() {
                self.submit(ticket.id, Input::Summary { text, upto: ticket.seq }, None).await?;
            }
            Ok(())
        };
        if let Err(Error::Internal(error)) = work.await {
            tracing::warn!(ticket = %ticket.id, "the card keeps its plain summary: {error:#}");
        }
    }

    /// Never returns.
    async fn show_typing(&self, ticket: &Ticket) {
        let Some(courier) = self.couriers.get(&ticket.customer.platform).filter(|_| !ticket.shadow)
        else {
            return std::future::pending().await;
        };
        tokio::time::sleep(TYPING_AFTER).await;
        loop {
            courier.show_typing(ticket).await;
            tokio::time::sleep(TYPING_EVERY).await;
        }
    }
}
