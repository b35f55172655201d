//! The async shell around the ticket rules: it commits inputs, and runs turns, timers and deliveries.
//!
//! Everything that is still to be done is a row, so a crash at any point loses nothing.

mod actions;
mod assignment;
mod attachments;
mod courier;
mod duties;
mod error;
mod figures;
mod incidents;
mod knowledge;
mod lease;
mod limits;
mod live;
mod model;
mod outbox;
mod own_memory;
pub mod passes;
mod privacy;
mod reading;
mod records;
mod replicas;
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
pub use courier::{Courier, News, Notice, Parcel, SendError};
pub use error::Error;
pub use figures::Gap;
pub use knowledge::Curator;
pub use model::{connect_tools, model_agent};
use parking_lot::Mutex;
pub use reading::Watch;
pub use submit::{Accepted, Opening};
pub use switches::Switch;
use tokio::sync::{Notify, RwLock, Semaphore, watch};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    agent::{Engine, business::Lookup},
    config::Settings,
    handoff::Routing,
    peers::Peers,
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
    pub peers: Peers,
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
    /// Held while the totals are brought up to date.
    counting: tokio::sync::Mutex<()>,
    incidents: incidents::Watcher,
    studied: knowledge::Studied,
    syncing: tokio::sync::Mutex<knowledge::Syncing>,
    /// The platforms that this replica listens to, and so sends to.
    listening: Mutex<HashSet<Platform>>,
    running_turns: TaskTracker,
    /// This process's name, as the holder of a lease.
    replica: String,
    tasks: TaskTracker,
}

impl Deref for Runtime {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Runtime {
    pub async fn new(
        settings: Settings,
        store: Store,
        peers: Peers,
        engine: Engine,
        couriers: HashMap<Platform, Box<dyn Courier>>,
    ) -> anyhow::Result<Self> {
        let routing = Arc::new(settings.routing()?);
        Ok(Self(Arc::new(Shared {
            counting: Default::default(),
            incidents: Default::default(),
            studied: Default::default(),
            syncing: Default::default(),
            listening: Default::default(),
            running_turns: TaskTracker::new(),
            replica: passes::secret(),
            limits: limits::Limits::new(&settings.limits, &peers),
            peers,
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
        })))
    }

    /// Starts the background work, beginning with whatever the last process left unfinished.
    pub async fn start(&self) -> anyhow::Result<()> {
        if let Some(agent) = self.engine.model() {
            self.keep_prompts(&agent).await?;
        }
        self.load_knowledge().await?;
        self.follow_the_zone().await?;
        self.read_incidents().await?;
        if !self.store.is_shared() {
            self.reclaim_leases().await?;
        }
        self.start_duties();
        self.spawn(self.clone().hear_from_peers());
        if !self.couriers.is_empty() || self.webhook.is_some() {
            self.spawn(self.clone().empty_outbox());
        }
        Ok(())
    }

    pub async fn shut_down(&self) {
        self.stopping.cancel();
        self.tasks.close();
        if tokio::time::timeout(SHUTDOWN_GRACE, self.tasks.wait()).await.is_err() {
            tracing::warn!(tasks = self.tasks.len(), "stopping now; unfinished work will resume");
        }
        // Otherwise the next holder would wait for the leases to run out.
        tokio::time::timeout(Duration::from_secs(2), self.store.let_go(&self.replica)).await.ok();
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
