//! The async shell around the ticket rules: it commits inputs, and runs turns, timers and deliveries.
//!
//! Everything that is still to be done is a row, so a crash at any point loses nothing.

mod actions;
mod assignment;
mod attachments;
mod courier;
mod curator;
mod erase;
mod error;
mod learning;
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
mod webhook;

use std::{
    collections::{HashMap, HashSet},
    ops::Deref,
    sync::Arc,
    time::Duration,
};

pub use attachments::{MAX_FILE_BYTES, Upload};
pub use courier::{Courier, Notice, Parcel, SendError};
pub use curator::Curator;
pub use error::Error;
pub use reading::Watch;
pub use submit::{Accepted, Opening};
pub use switches::Switch;
use tokio::sync::{Notify, RwLock, Semaphore, watch};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    agent::{Engine, business::Lookup},
    config::Settings,
    handoff::Routing,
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
    pub routing: Arc<Routing>,
    rules: Rules,
    /// Cancelled when the process should stop taking on work.
    pub stopping: CancellationToken,
    engine: Engine,
    couriers: HashMap<Platform, Box<dyn Courier>>,
    limits: limits::Limits,
    live: live::Registry,
    any_change: watch::Sender<()>,
    outbox_filled: Notify,
    turn_slots: Semaphore,
    accounts: Option<Lookup>,
    webhook: Option<reqwest::Client>,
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
        let routing = Arc::new(settings.routing()?);
        let runtime = Self(Arc::new(Shared {
            limits: limits::Limits::new(&settings.limits),
            live: live::Registry::default(),
            any_change: watch::Sender::new(()),
            outbox_filled: Notify::new(),
            turn_slots: Semaphore::new(CONCURRENT_TURNS),
            rules: settings.rules(routing.clone()),
            routing,
            accounts: Lookup::new(&settings.accounts)?,
            webhook: settings.webhook.as_ref().map(|_| webhook::client()).transpose()?,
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
        runtime.spawn(runtime.clone().keep_syncing());
        runtime.spawn(runtime.clone().keep_studying());
        if runtime.routing.queues.values().any(|queue| queue.assign) {
            runtime.spawn(runtime.clone().keep_assigning());
        }
        if !runtime.couriers.is_empty() || runtime.webhook.is_some() {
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

    /// Sleeps, and says whether to carry on afterwards.
    async fn rest(&self, time: Duration) -> bool {
        self.stopping.run_until_cancelled(tokio::time::sleep(time)).await.is_some()
    }
}
