//! In-process coordination for the tickets that something is working on or watching.
//!
//! An entry lasts only while it is held, so a ticket that merely waits costs no memory.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::{store::Stored, ticket::TicketId};

type Entries = Mutex<HashMap<TicketId, Weak<Live>>>;

#[derive(Default)]
pub struct Registry(Arc<Entries>);

pub struct Live {
    /// Queues this process's inputs for the ticket, so that they do not conflict and retry.
    pub writing: tokio::sync::Mutex<()>,
    /// What this process last committed.
    pub committed: watch::Sender<Option<Arc<Stored>>>,
    id: TicketId,
    entries: Arc<Entries>,
}

impl Registry {
    /// For a change that another replica made.
    pub fn wake(&self, id: TicketId) {
        let live = self.0.lock().get(&id).and_then(Weak::upgrade);
        if let Some(live) = live {
            live.committed.send_replace(None);
        }
    }

    pub fn hold(&self, id: TicketId) -> Arc<Live> {
        let mut entries = self.0.lock();
        if let Some(live) = entries.get(&id).and_then(Weak::upgrade) {
            return live;
        }
        let live = Arc::new(Live {
            writing: tokio::sync::Mutex::default(),
            committed: watch::Sender::new(None),
            id,
            entries: self.0.clone(),
        });
        entries.insert(id, Arc::downgrade(&live));
        live
    }
}

impl Live {
    /// Sends readers to the database, without waking those who wait for a change.
    pub fn forget(&self) {
        self.committed.send_if_modified(|committed| {
            *committed = None;
            false
        });
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let mut entries = self.entries.lock();
        // A newer entry may have taken this one's place already.
        if entries.get(&self.id).is_some_and(|entry| entry.strong_count() == 0) {
            entries.remove(&self.id);
        }
    }
}
