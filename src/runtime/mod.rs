//! The async shell around the ticket rules: it commits inputs, and runs turns, timers and deliveries.
//!
//! Everything that is still to be done is a row, so a crash at any point loses nothing.

mod actions;
mod attachments;
mod courier;
mod erase;
mod error;
mod lease;
mod limits;
mod live;
mod outbox;
mod own_memory;
pub mod passes;
mod reading;
mod records;
mod revisions;
mod submit;
mod switches;
mod timers;
mod transcripts;
mod turns;

use std::{
    collections::{HashMap, HashSet},
    ops::Deref,
    sync::Arc,
    time::Duration,
};

pub use attachments::{MAX_FILE_BYTES, Upload};
pub use courier::{Courier, Notice, Parcel, SendError};
pub use error::Error;
use jiff::SignedDuration;
use parking_lot::Mutex;
pub use reading::Watch;
pub use submit::{Accepted, Opening};
pub use switches::Switch;
use tokio::sync::{Notify, RwLock, Semaphore, watch};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    agent::Engine,
    config::Settings,
    store::Store,
    ticket::{Platform, Rules},
};

/// How long turns and deliveries get to finish at shutdown. The rest resume on the next start.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(20);
const CONCURRENT_TURNS: usize = 1024;

#[derive(Clone)]
pub struct Runtime(Arc<Shared>);

pub struct Shared {
    pub store: Store,
    pub settings: Settings,
    /// Cancelled when the process should stop taking on work.
    pub stopping: CancellationToken,
    engine: Engine,
    couriers: HashMap<Platform, Box<dyn Courier>>,
    limits: limits::Limits,
    live: live::Registry,
    any_change: watch::Sender<()>,
    outbox_filled: Notify,
    turn_slots: Semaphore,
    expected_wait: Mutex<Option<SignedDuration>>,
    switches: RwLock<HashSet<String>>,
    tasks: TaskTracker,
}

impl Deref for Runtime {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Runtime {
    /// Starts the background work, beginning with whatever the last process left unfinished.
    pub async fn start(
        settings: Settings,
        store: Store,
        engine: Engine,
        couriers: HashMap<Platform, Box<dyn Courier>>,
    ) -> anyhow::Result<Self> {
        let runtime = Self(Arc::new(Shared {
            limits: limits::Limits::new(&settings.limits),
            live: live::Registry::default(),
            any_change: watch::Sender::new(()),
            outbox_filled: Notify::new(),
            turn_slots: Semaphore::new(CONCURRENT_TURNS),
            expected_wait: Mutex::default(),
            switches: RwLock::new(store.switches().await?),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            store,
            settings,
            engine,
            couriers,
        }));
        for frozen in runtime.engine.model().into_iter().flat_map(|agent| agent.prompts()) {
            runtime
                .store
                .keep_prompt(&frozen.hash, &serde_json::to_string(&frozen.prompt)?)
                .await?;
        }
        if !runtime.store.is_shared() {
            runtime.reclaim_leases().await?;
        }
        runtime.spawn(runtime.clone().fire_timers());
        runtime.spawn(runtime.clone().keep_house());
        if !runtime.couriers.is_empty() {
            runtime.spawn(runtime.clone().empty_outbox());
        }
        Ok(runtime)
    }

    pub async fn shut_down(&self) {
        self.stopping.cancel();
        self.tasks.close();
        if tokio::time::timeout(SHUTDOWN_GRACE, self.tasks.wait()).await.is_err() {
            tracing::warn!(tasks = self.tasks.len(), "stopping now; unfinished work will resume");
        }
    }

    /// Work that shutting down waits for.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(work);
    }

    fn rules(&self) -> Rules {
        Rules {
            idle_close: self.settings.tickets.idle_close.signed(),
            idle_notice: self.settings.tickets.idle_notice.signed(),
            lease: self.settings.tickets.lease.signed(),
            hand_off_on_loop: self.settings.handoff.on_loop,
            queue: self.settings.handoff.queue.clone(),
            expected_wait: *self.expected_wait.lock(),
        }
    }

    /// Sleeps, and says whether to carry on afterwards.
    async fn rest(&self, time: Duration) -> bool {
        self.stopping.run_until_cancelled(tokio::time::sleep(time)).await.is_some()
    }
}
