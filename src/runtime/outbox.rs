//! Sends what is in the outbox: in order within a lane, and again until it arrives or cannot.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Courier, Error, Notice, Parcel, Runtime, SendError};
use crate::{
    store::{Changes, Commit, Delivery, Lane},
    ticket::{Closer, Event, Input, Platform, Seq, Ticket},
};

const POLL: Duration = Duration::from_millis(500);
const LOOK_AROUND: i64 = 200;
const CONCURRENT_SENDS: usize = 32;
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// With the pauses between them, about a day.
const MAX_ATTEMPTS: i64 = 150;

/// When staff are told of a message that is still being tried: after some seconds if a permission
/// is missing, and else after some minutes.
const TELL_OF_DENIAL: i64 = 3;
const TELL_OF_FAULT: i64 = 10;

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
        let listening = self.listening.lock().clone();
        for platform in listening.iter().chain(self.webhook.as_ref().map(|_| &Platform::Api)) {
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
        let courier = || self.couriers[&delivery.platform].as_ref();
        let parcel = Parcel {
            ticket: self.ticket(delivery.ticket).await.map_err(anyhow::Error::from)?,
            previous: self.store.previous_post(delivery).await?,
            maybe_sent: delivery.attempts > 1,
        };
        match delivery.lane {
            Lane::Thread => self.send_to_thread(delivery, courier(), parcel).await,
            Lane::Webhook => self.announce(&parcel.ticket, delivery.seq).await.map(|()| None),
            Lane::Card => match self.card(&parcel.ticket).await? {
                Some(card) => courier().post_to_staff(&parcel, &Notice::Card(Box::new(card))).await,
                None => Ok(None),
            },
            Lane::Notices => self.send_notice(delivery, courier(), parcel).await,
        }
    }

    async fn send_notice(
        &self,
        delivery: Delivery,
        courier: &dyn Courier,
        parcel: Parcel,
    ) -> Result<Option<String>, SendError> {
        let (ticket, mut posted) = (&parcel.ticket, None);
        if ticket.erased {
            posted = self.store.post_of(delivery).await?;
        } else if let Some(notice) = self.notice(ticket, delivery.seq).await? {
            posted = courier.post_to_staff(&parcel, &notice).await?;
            // An erasure does not know of a post that was on its way.
            if !self.ticket(ticket.id).await.map_err(anyhow::Error::from)?.erased {
                return Ok(posted);
            }
        }
        if posted.is_some() || parcel.maybe_sent {
            courier.withdraw(ticket, delivery.seq, posted.as_deref()).await?;
        }
        Ok(None)
    }

    /// `None` if there is no longer anything to show.
    async fn notice(&self, ticket: &Ticket, seq: Seq) -> anyhow::Result<Option<Notice>> {
        let mut log =
            self.store.events(ticket.id, (seq - LOOK_AROUND).max(0), seq.min(LOOK_AROUND)).await?;
        let Some(logged) = log.pop() else { return Ok(None) };
        Ok(match logged.event {
            Event::BotReplied { .. } | Event::HandedOff { .. } => {
                let asked = log.iter().rev().find_map(|earlier| earlier.event.customer_text());
                asked.map(|asked| Notice::Draft { asked, reply: logged })
            }
            Event::Claimed { ref agent } if ticket.assignee() != Some(agent) => None,
            Event::CustomerWrote { .. }
            | Event::Claimed { .. }
            | Event::Released { .. }
            | Event::NearlyDue
            | Event::MissedTarget { .. } => ticket.is_with_staff().then_some(Notice::Alert(logged)),
            _ => ticket
                .waiting_approvals()
                .find(|approval| approval.seq == seq)
                .cloned()
                .map(Notice::Approval),
        })
    }

    async fn send_to_thread(
        &self,
        delivery: Delivery,
        courier: &dyn Courier,
        mut parcel: Parcel,
    ) -> Result<Option<String>, SendError> {
        if let Some(planned) = parcel.ticket.thread.as_ref().filter(|thread| !thread.exists()) {
            let thread = courier.open_private(&self.store, &parcel, &planned.channel).await?;
            self.submit(delivery.ticket, Input::ThreadOpened(thread.clone()), None)
                .await
                .map_err(anyhow::Error::from)?;
            parcel.ticket.thread = Some(thread);
        }
        let behind = courier.is_behind_in(&parcel.ticket);
        let mut events =
            self.store.events(delivery.ticket, delivery.seq - 1, LOOK_AROUND).await?.into_iter();
        let Some(logged) = events.next().filter(|_| parcel.ticket.thread.is_some()) else {
            return Ok(None);
        };
        let is_about_silence =
            matches!(logged.event, Event::Reminded | Event::Resolved { by: Closer::Idleness, .. });
        let is_a_reply = matches!(logged.event, Event::BotReplied { .. } | Event::HandedOff { .. });
        let was_followed_by =
            |is_it: fn(&Event) -> bool| events.as_slice().iter().any(|later| is_it(&later.event));
        let staff_wrote =
            was_followed_by(|event| matches!(event, Event::AgentReplied { in_thread: true, .. }));
        let customer_wrote = was_followed_by(|event| matches!(event, Event::CustomerWrote { .. }));
        if is_about_silence && (staff_wrote || customer_wrote) {
            Ok(None)
        } else if is_a_reply && staff_wrote {
            Err(SendError::Refused(
                "staff had replied before the bot's message could be sent".into(),
            ))
        } else if (is_about_silence || is_a_reply) && behind {
            Err(SendError::Wait(POLL))
        } else {
            courier.post(&parcel, &logged).await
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
            Err(error @ (SendError::Later(_) | SendError::Denied(_)))
                if delivery.attempts < MAX_ATTEMPTS =>
            {
                let denied = matches!(error, SendError::Denied(_));
                if delivery.attempts >= if denied { TELL_OF_DENIAL } else { TELL_OF_FAULT } {
                    self.report_failure(delivery, &error).await?;
                }
                let pause =
                    Duration::from_millis(250 << delivery.attempts.min(16)).min(LONGEST_PAUSE);
                tracing::warn!(%ticket, %lane, "could not send, will try again in {pause:?}: {error:#}");
                return self.store.postpone(delivery, Timestamp::now() + pause).await.map(drop);
            }
            Err(error) => {
                tracing::error!(%ticket, %lane, "gave up sending: {error:#}");
                self.report_failure(delivery, &error).await?;
                None
            }
        };
        let mut changes = Changes::default();
        changes.settle(delivery, posted.as_deref());
        self.store.commit(changes).await.map(drop)
    }

    async fn report_failure(&self, delivery: Delivery, error: &SendError) -> anyhow::Result<()> {
        let Delivery { ticket, lane, seq, .. } = delivery;
        let input = match (lane, error) {
            // Logging it would refresh the card, which would fail again. The desk still has it.
            (Lane::Card | Lane::Notices | Lane::Webhook, _) => return Ok(()),
            (Lane::Thread, SendError::ThreadGone) => Input::ThreadGone,
            (Lane::Thread, error) => Input::Undelivered { seq, cause: format!("{error:#}") },
        };
        let key = matches!(input, Input::Undelivered { .. })
            .then(|| format!("undelivered:{ticket}:{seq}"));
        match self.submit(ticket, input, key).await {
            Err(Error::Internal(error)) => Err(error),
            _ => Ok(()),
        }
    }
}
