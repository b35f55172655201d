//! Every input takes the same way: read the ticket, decide, commit at once, then start what follows.

use std::sync::Arc;

use anyhow::Context;
use futures_util::FutureExt;
use jiff::Timestamp;
use uuid::Uuid;

use super::{Error, Runtime, Upload, live::Live};
use crate::{
    agent, memory,
    store::{Changes, Commit, Delivery, Lane, Receipt, Stored},
    ticket::{
        Account, Customer, Decision, Effect, Event, Input, Platform, Rejection, Said, Seq, Thread,
        Ticket, TicketId, decide,
    },
};

pub struct Opening {
    pub customer: Customer,
    pub customer_name: Option<String>,
    pub account: Account,
    pub thread: Option<Thread>,
    pub shadow: bool,
    pub message: Upload,
}

impl Opening {
    pub fn private(customer: Customer, message: Said) -> Self {
        Self {
            customer,
            customer_name: None,
            account: Account::default(),
            thread: None,
            shadow: false,
            message: message.into(),
        }
    }
}

/// An input that is on disk.
#[derive(Clone, Copy, Debug)]
pub struct Accepted {
    pub ticket: TicketId,
    pub seq: Seq,
}

/// Adds rows that must commit with an input or not at all.
pub(super) type Alongside<'a> = &'a (dyn Fn(&mut Changes) + Sync);

/// The version of a ticket that has no row yet.
const UNSAVED: i64 = 0;

impl Runtime {
    /// A repeat of `key` returns the first result and does nothing.
    pub async fn open(&self, opening: Opening, key: Option<String>) -> Result<Accepted, Error> {
        let Opening { customer, customer_name, account, thread, shadow, message } = opening;
        let origin = thread.as_ref().map(|thread| thread.channel.clone());
        let id = TicketId(Uuid::now_v7());
        let ticket = Ticket {
            customer_name,
            account,
            origin,
            thread,
            shadow,
            ..Ticket::new(id, customer, Timestamp::now())
        };
        let runtime = self.clone();
        self.detached(async move {
            let input = Input::Message(message.said.clone());
            runtime
                .apply(id, Some(ticket), input, key.as_deref(), &|changes| {
                    message.store(id, changes)
                })
                .await
        })
        .await
    }

    /// A repeat of `key` returns the first result and does nothing.
    pub async fn submit(
        &self,
        id: TicketId,
        input: Input,
        key: Option<String>,
    ) -> Result<Accepted, Error> {
        let runtime = self.clone();
        self.detached(async move { runtime.submit_with(id, input, key, &|_| {}).await }).await
    }

    /// Must run to its end, on a task that nobody cancels.
    pub(super) async fn submit_with(
        &self,
        id: TicketId,
        input: Input,
        key: Option<String>,
        alongside: Alongside<'_>,
    ) -> Result<Accepted, Error> {
        self.apply(id, None, input, key.as_deref(), alongside).await
    }

    /// On a task of its own, so that a caller who hangs up cannot part a commit from its effects.
    pub(super) fn detached<T: Send + 'static, E: From<anyhow::Error> + Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, E>> + Send + 'static,
    ) -> impl Future<Output = Result<T, E>> {
        self.tasks.spawn(work).map(|done| done.context("a detached task failed")?)
    }

    async fn apply(
        &self,
        id: TicketId,
        new: Option<Ticket>,
        mut input: Input,
        key: Option<&str>,
        alongside: Alongside<'_>,
    ) -> Result<Accepted, Error> {
        if let Input::Message(said) = &mut input {
            said.gist = agent::gist(said);
        }
        let live = self.live.hold(id);
        let _writing = live.writing.lock().await;
        let mut opened = new.map(|ticket| Arc::new(Stored { ticket, version: UNSAVED }));
        let mut admitted = false;
        loop {
            if let Some(key) = key
                && let Some(receipt) = self.store.receipt(key).await?
            {
                return accepted(receipt);
            }
            let before = match opened.take() {
                Some(unsaved) => unsaved,
                None => self.current(&live, id).await?,
            };
            let author =
                input.by_colleague().map_or(&before.ticket.customer, |other| &other.customer);
            if input.is_from_the_customer() {
                self.refuse_if_blocked(author).await?;
            }
            if matches!(input, Input::Message(_)) && !std::mem::replace(&mut admitted, true) {
                self.admit_message(author, before.version == UNSAVED).await?;
            }
            let now = Timestamp::now();
            let decision = decide(
                &before.ticket,
                memory::in_reply_to(before.ticket.asked, input.clone()),
                &self.rules,
                now,
            );
            let receipt =
                Receipt { ticket: id, seq: decision.as_ref().map(position).map_err(Clone::clone) };
            let decision = decision.ok().filter(|decision| {
                decision.ticket != before.ticket || !decision.effects.is_empty()
            });

            let mut changes = Changes::default();
            if let Some(decision) = &decision {
                // Readers can see the new rows before this task goes on, and must not then get the old ticket.
                live.forget();
                self.record(&mut changes, &before, decision, now)?;
                if let Some(agent) = input.by_staff() {
                    changes.audit(&agent.name, (&input).into(), format!("ticket {id}"));
                }
            }
            if receipt.seq.is_ok() {
                alongside(&mut changes);
            }
            if let Some(key) = key {
                changes.keep_receipt(key, &receipt)?;
            }
            let commit = self.store.commit(changes).await;
            if !matches!(commit, Ok(Commit::Done)) {
                live.committed.send_replace(None);
            }
            if commit? == Commit::Done {
                if let Some(decision) = decision {
                    self.follow_up(&live, before.version + 1, decision);
                }
                return accepted(receipt);
            }
        }
    }

    /// Alone on its database, this process knows what it last wrote without reading it back.
    pub(super) async fn current(&self, live: &Live, id: TicketId) -> Result<Arc<Stored>, Error> {
        let remembered = live.committed.borrow().clone().filter(|_| !self.store.is_shared());
        match remembered {
            Some(stored) => Ok(stored),
            None => Ok(Arc::new(self.store.ticket(id).await?.ok_or(Rejection::UnknownTicket)?)),
        }
    }

    fn record(
        &self,
        changes: &mut Changes,
        before: &Stored,
        decision: &Decision,
        now: Timestamp,
    ) -> anyhow::Result<()> {
        let ticket = &decision.ticket;
        match before.version {
            UNSAVED => changes.insert_ticket(ticket)?,
            _ => changes.update_ticket(before, ticket)?,
        }
        changes.append(ticket.id, &decision.events)?;
        let delivery =
            |platform, lane, seq| Delivery { ticket: ticket.id, platform, lane, seq, attempts: 0 };
        let to_staff = |changes: &mut Changes, lane, seq| {
            self.settings
                .platforms()
                .for_each(|platform| changes.enqueue(delivery(platform, lane, seq), now));
        };
        for effect in &decision.effects {
            match *effect {
                Effect::Deliver(seq) => {
                    changes.enqueue(delivery(ticket.customer.platform, Lane::Thread, seq), now)
                }
                Effect::RefreshCard => to_staff(changes, Lane::Card, before.version + 1),
                Effect::TellStaff(seq) => to_staff(changes, Lane::Notices, seq),
                Effect::Announce(seq) if self.webhook.is_some() => {
                    changes.enqueue(delivery(Platform::Api, Lane::Webhook, seq), now)
                }
                Effect::Blank(seq) => changes.blank(ticket.id, seq)?,
                Effect::DropFile(ref id) => changes.drop_file(ticket.id, id),
                Effect::ForgetContext => changes.forget_context(ticket.id),
                Effect::Forget => {
                    changes.forget(ticket.id);
                    changes.revisit_notices(ticket.id, now);
                }
                Effect::RunTurn | Effect::RunTool(_) | Effect::Summarise | Effect::Announce(_) => {}
            }
        }
        Ok(())
    }

    fn follow_up(&self, live: &Arc<Live>, version: i64, decision: Decision) {
        let Decision { ticket, events, effects } = decision;
        for logged in &events {
            let kind: &str = (&logged.event).into();
            tracing::debug!(ticket = %ticket.id, seq = logged.seq, kind, "committed");
            metrics::counter!("baton_events_total", "kind" => kind).increment(1);
        }
        if events.iter().any(|logged| logged.event == Event::Rated { solved: true }) {
            self.spawn(self.clone().learn_from(ticket.clone()));
        }
        self.peers.tell_of(ticket.id);
        let stored = Arc::new(Stored { ticket, version });
        live.committed.send_replace(Some(stored.clone()));
        self.any_change.send_replace(());
        for effect in effects {
            match effect {
                Effect::RunTurn => self.spawn(
                    self.running_turns
                        .track_future(self.clone().run_turn(live.clone(), stored.clone())),
                ),
                Effect::RunTool(seq) => self.spawn(self.clone().run_action(stored.clone(), seq)),
                Effect::Summarise if self.engine.model().is_some() => {
                    self.spawn(self.clone().summarise(stored.clone()))
                }
                Effect::Deliver(_)
                | Effect::RefreshCard
                | Effect::TellStaff(_)
                | Effect::Announce(_) => self.outbox_filled.notify_one(),
                Effect::Summarise
                | Effect::Blank(_)
                | Effect::DropFile(_)
                | Effect::ForgetContext
                | Effect::Forget => {}
            }
        }
    }
}

/// Where an input stands in the log: at its message if it is one, and else at its first event.
fn position(Decision { events, ticket, .. }: &Decision) -> Seq {
    let message = events.iter().find(|logged| {
        matches!(logged.event, Event::CustomerWrote { .. } | Event::AgentReplied { .. })
    });
    message.or(events.first()).map_or(ticket.seq, |logged| logged.seq)
}

fn accepted(receipt: Receipt) -> Result<Accepted, Error> {
    Ok(Accepted { ticket: receipt.ticket, seq: receipt.seq? })
}
