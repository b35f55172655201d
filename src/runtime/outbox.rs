//! Sends what is in the outbox: in order within a lane, and again until it arrives or cannot.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use jiff::Timestamp;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Error, Runtime};
use crate::{
    handoff::Card,
    store::{Changes, Commit, Delivery, Lane},
    ticket::{Approval, Event, Input, Logged, Thread, Ticket},
};

const POLL: Duration = Duration::from_millis(500);
const LOOK_AHEAD: i64 = 200;
const CONCURRENT_SENDS: usize = 32;
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// With the pauses between them, about a day.
const MAX_ATTEMPTS: i64 = 150;

/// A chat platform's sending side. Those methods that post return the id of the last message they posted.
#[async_trait]
pub trait Courier: Send + Sync {
    /// Opens a thread that only the customer and staff can read.
    async fn open_private(&self, parcel: &Parcel, channel: &str) -> Result<Thread, SendError>;

    /// Shows one event in the ticket's thread.
    async fn post(&self, parcel: &Parcel, event: &Logged) -> Result<Option<String>, SendError>;

    /// Posts the card in the staff channel, or edits the one that is there.
    async fn post_card(&self, parcel: &Parcel, card: &Card) -> Result<Option<String>, SendError>;

    /// Asks in the staff channel whether an action may run.
    async fn post_approval(
        &self,
        parcel: &Parcel,
        approval: &Approval,
    ) -> Result<Option<String>, SendError>;

    /// Deletes a post in the staff channel.
    async fn withdraw(&self, post: &str) -> Result<(), SendError>;

    /// Whether the thread may hold messages that Baton has yet to read, such as a reply from staff.
    fn is_behind_in(&self, ticket: &Ticket) -> bool;

    /// Shows for some seconds that a reply is coming, where the platform can.
    async fn show_typing(&self, ticket: &Ticket);
}

pub struct Parcel {
    pub ticket: Ticket,
    /// The last message that is known to have been posted in this lane.
    pub previous: Option<String>,
    /// An earlier attempt may have got through, so the courier must look before it posts.
    pub maybe_sent: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum SendError {
    /// May pass: a network fault, a rate limit, a permission that someone can restore.
    #[error(transparent)]
    Later(#[from] anyhow::Error),
    /// Nothing was sent, and this attempt does not count.
    #[error("must wait {0:?}")]
    Wait(Duration),
    /// The platform will never take this message.
    #[error("{0}")]
    Refused(String),
    #[error("the thread is gone")]
    ThreadGone,
}

impl Runtime {
    pub(super) async fn empty_outbox(self) {
        let slots = Arc::new(Semaphore::new(CONCURRENT_SENDS));
        loop {
            if let Err(error) = self.start_due_deliveries(&slots).await {
                tracing::warn!("could not read the outbox: {error:#}");
            }
            tokio::select! {
                () = self.outbox_filled.notified() => {}
                carry_on = self.rest(POLL) => if !carry_on { break },
            }
        }
    }

    async fn start_due_deliveries(&self, slots: &Arc<Semaphore>) -> anyhow::Result<()> {
        for platform in self.couriers.keys() {
            let free = slots.available_permits() as i64;
            let due = self.store.due_deliveries(*platform, Timestamp::now(), free).await?;
            let leases =
                due.into_iter().map(|delivery| self.store.lease(delivery, self.lease_end()));
            for delivery in futures_util::future::try_join_all(leases).await?.into_iter().flatten()
            {
                self.spawn(self.clone().attempt(delivery, slots.clone().acquire_owned().await?));
            }
        }
        Ok(())
    }

    fn lease_end(&self) -> Timestamp {
        Timestamp::now() + self.settings.tickets.lease.signed()
    }

    async fn attempt(self, delivery: Delivery, slot: OwnedSemaphorePermit) {
        let renew = || async {
            !matches!(self.store.postpone(delivery, self.lease_end()).await, Ok(Commit::Conflict))
        };
        if let Some(result) = self.under_lease(self.send(delivery), renew).await {
            tracing::debug!(ticket = %delivery.ticket, lane = %delivery.lane, "attempted a delivery");
            if let Err(error) = self.settle(delivery, result).await {
                tracing::warn!(ticket = %delivery.ticket, "could not record a delivery: {error:#}");
            }
        }
        drop(slot);
        self.outbox_filled.notify_one();
    }

    async fn send(&self, delivery: Delivery) -> Result<Option<String>, SendError> {
        let courier = &self.couriers[&delivery.platform];
        let parcel = Parcel {
            ticket: self.ticket(delivery.ticket).await.map_err(anyhow::Error::from)?,
            previous: self.store.previous_post(delivery).await?,
            maybe_sent: delivery.attempts > 1,
        };
        match delivery.lane {
            Lane::Thread => self.send_to_thread(delivery, courier.as_ref(), parcel).await,
            Lane::Approval if parcel.ticket.erased => match self.store.post_of(delivery).await? {
                Some(post) => courier.withdraw(&post).await.map(|()| None),
                None => Ok(None),
            },
            Lane::Approval => match parcel
                .ticket
                .waiting_approvals()
                .find(|approval| approval.seq == delivery.seq)
            {
                Some(approval) => courier.post_approval(&parcel, approval).await,
                None => Ok(None),
            },
            Lane::Card => match self.card(&parcel.ticket).await? {
                Some(card) => courier.post_card(&parcel, &card).await,
                None => Ok(None),
            },
        }
    }

    async fn send_to_thread(
        &self,
        delivery: Delivery,
        courier: &dyn Courier,
        mut parcel: Parcel,
    ) -> Result<Option<String>, SendError> {
        if let Some(planned) = parcel.ticket.thread.as_ref().filter(|thread| !thread.exists()) {
            let thread = courier.open_private(&parcel, &planned.channel).await?;
            self.submit(delivery.ticket, Input::ThreadOpened(thread.clone()), None)
                .await
                .map_err(anyhow::Error::from)?;
            parcel.ticket.thread = Some(thread);
        }
        let behind = courier.is_behind_in(&parcel.ticket);
        let mut events =
            self.store.events(delivery.ticket, delivery.seq - 1, LOOK_AHEAD).await?.into_iter();
        let Some(logged) = events.next().filter(|_| parcel.ticket.thread.is_some()) else {
            return Ok(None);
        };
        let overtaken =
            events.any(|later| matches!(later.event, Event::AgentReplied { in_thread: true, .. }));
        match logged.event {
            Event::BotReplied { .. } if overtaken => Err(SendError::Refused(
                "staff had replied before the bot's message could be sent".into(),
            )),
            Event::BotReplied { .. } if behind => Err(SendError::Wait(POLL)),
            _ => courier.post(&parcel, &logged).await,
        }
    }

    async fn settle(
        &self,
        delivery: Delivery,
        result: Result<Option<String>, SendError>,
    ) -> anyhow::Result<()> {
        let outcome = if result.is_ok() { "sent" } else { "failed" };
        metrics::counter!("baton_deliveries_total", "result" => outcome).increment(1);
        let (ticket, lane) = (delivery.ticket, delivery.lane);
        let posted = match result {
            Ok(posted) => posted,
            Err(SendError::Wait(pause)) => {
                return self
                    .store
                    .put_back(delivery, Timestamp::now() + pause.min(LONGEST_PAUSE))
                    .await
                    .map(drop);
            }
            Err(SendError::Later(error)) if delivery.attempts < MAX_ATTEMPTS => {
                let pause =
                    Duration::from_millis(250 << delivery.attempts.min(16)).min(LONGEST_PAUSE);
                tracing::warn!(%ticket, %lane, "could not send, will try again in {pause:?}: {error:#}");
                return self.store.postpone(delivery, Timestamp::now() + pause).await.map(drop);
            }
            Err(error) => {
                tracing::error!(%ticket, %lane, "gave up sending: {error:#}");
                self.report_failure(delivery, error).await?;
                None
            }
        };
        let mut changes = Changes::default();
        changes.settle(delivery, posted.as_deref());
        self.store.commit(changes).await.map(drop)
    }

    async fn report_failure(&self, delivery: Delivery, error: SendError) -> anyhow::Result<()> {
        let Delivery { ticket, lane, seq, .. } = delivery;
        let input = match (lane, error) {
            // Logging it would refresh the card, which would fail again. The desk still has it.
            (Lane::Card | Lane::Approval, _) => return Ok(()),
            (Lane::Thread, SendError::ThreadGone) => Input::ThreadGone,
            (Lane::Thread, error) => Input::Undelivered { seq, cause: format!("{error:#}") },
        };
        match self.submit(ticket, input, Some(format!("undelivered:{ticket}:{seq}"))).await {
            Err(Error::Internal(error)) => Err(error),
            _ => Ok(()),
        }
    }
}
