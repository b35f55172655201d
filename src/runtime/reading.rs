//! Reading tickets, and waiting for them to change.

use std::{sync::Arc, time::Duration};

use tokio::sync::watch;

use super::{Error, Runtime, live::Live};
use crate::{
    handoff::{Background, Card},
    store::Stored,
    ticket::{Rejection, Seq, Ticket, TicketId},
    wording::{Message, Wording},
};

/// How soon a change that another replica made is noticed, if no word of it comes through Redis.
const POLL: Duration = Duration::from_millis(250);
const POLL_BESIDE_REDIS: Duration = Duration::from_secs(2);
/// On SQLite, only a command beside the server makes changes that it does not hear of.
const POLL_ALONE: Duration = Duration::from_secs(10);
const EARLIER_TICKETS: i64 = 5;
const PAGE_EVENTS: i64 = 1000;

/// Make one before reading, so that no change can fall between the read and the wait.
pub struct Watch {
    runtime: Runtime,
    changes: Changes,
}

enum Changes {
    Ticket { committed: watch::Receiver<Option<Arc<Stored>>>, _live: Arc<Live> },
    Any(watch::Receiver<()>),
}

impl Watch {
    /// Returns when there may be something new, or `false` when the process is stopping.
    pub async fn changed(&mut self) -> bool {
        let Self { runtime, changes } = self;
        let changed = async {
            match changes {
                Changes::Ticket { committed, .. } => committed.changed().await,
                Changes::Any(any) => any.changed().await,
            }
        };
        let poll = match (runtime.store.is_shared(), runtime.peers.is_connected()) {
            (false, _) => POLL_ALONE,
            (true, true) => POLL_BESIDE_REDIS,
            (true, false) => POLL,
        };
        tokio::select! {
            biased;
            () = runtime.stopping.cancelled() => false,
            _ = changed => true,
            () = tokio::time::sleep(poll) => true,
        }
    }
}

impl Runtime {
    pub fn watch(&self, id: TicketId) -> Watch {
        let live = self.live.hold(id);
        let changes = Changes::Ticket { committed: live.committed.subscribe(), _live: live };
        Watch { runtime: self.clone(), changes }
    }

    pub fn watch_all(&self) -> Watch {
        Watch { runtime: self.clone(), changes: Changes::Any(self.any_change.subscribe()) }
    }

    /// Always from the database, where a command beside the server may have erased it.
    pub async fn ticket(&self, id: TicketId) -> Result<Ticket, Error> {
        Ok(self.store.ticket(id).await?.ok_or(Rejection::UnknownTicket)?.ticket)
    }

    pub async fn card(&self, ticket: &Ticket) -> anyhow::Result<Option<Card>> {
        if ticket.handoff.is_none() {
            return Ok(None);
        }
        Ok(Card::new(ticket, &self.store.log(ticket.id).await?, self.background(ticket).await?))
    }

    pub async fn background(&self, ticket: &Ticket) -> anyhow::Result<Background> {
        let mut earlier = self.store.tickets_of(&ticket.customer, EARLIER_TICKETS + 1).await?;
        earlier.retain(|other| other.id != ticket.id);
        earlier.truncate(EARLIER_TICKETS as usize);
        Ok(Background { memory: self.store.memory(&ticket.customer).await?, earlier })
    }

    /// The next page of what the customer sees. Empty only if there is nothing after `after`.
    pub async fn messages(&self, id: TicketId, mut after: Seq) -> Result<Vec<Message>, Error> {
        let Stored { ticket, .. } = &*self.current(&self.live.hold(id), id).await?;
        let wording = Wording::of(ticket);
        while after < ticket.seq {
            let events = self.store.events(ticket.id, after, PAGE_EVENTS).await?;
            let messages: Vec<_> =
                events.iter().filter_map(|logged| wording.message(logged)).collect();
            match events.last() {
                Some(last) if messages.is_empty() => after = last.seq,
                _ => return Ok(messages),
            }
        }
        Ok(vec![])
    }
}
