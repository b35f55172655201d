//! The other replicas, as Redis connects them. Without it, or while it is down, nothing is shared and nothing is lost.

mod limiter;

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use futures_util::StreamExt;
pub use limiter::Limiter;
use parking_lot::Mutex;
use redis::{AsyncTypedCommands, aio::MultiplexedConnection};
use tokio::{sync::mpsc, time::timeout};

const CHANNEL: &str = "baton:changed";
const PATIENCE: Duration = Duration::from_secs(2);
const WAITING_NAMES: usize = 4096;

#[derive(Clone, Default)]
pub struct Peers(Option<Arc<Link>>);

struct Link {
    client: redis::Client,
    connection: Mutex<Option<MultiplexedConnection>>,
    to_tell: mpsc::Sender<String>,
    untold: tokio::sync::Mutex<mpsc::Receiver<String>>,
}

impl Peers {
    pub fn new(url: Option<&str>) -> anyhow::Result<Self> {
        let Some(url) = url else { return Ok(Self(None)) };
        let client =
            redis::Client::open(url).context("redis_url must be like redis://host:6379")?;
        let (to_tell, untold) = mpsc::channel(WAITING_NAMES);
        Ok(Self(Some(Arc::new(Link {
            client,
            connection: Mutex::default(),
            to_tell,
            untold: untold.into(),
        }))))
    }

    pub fn is_connected(&self) -> bool {
        self.connection().is_some()
    }

    /// Best effort, since the others also poll.
    pub fn tell_of(&self, name: impl ToString) {
        if let Some(link) = self.0.as_ref().filter(|_| self.is_connected()) {
            link.to_tell.try_send(name.to_string()).ok();
        }
    }

    /// Keeps the connection, and calls `changed` with each name that another replica tells of.
    pub async fn listen(&self, changed: impl Fn(&str)) {
        let Some(link) = &self.0 else { return };
        let mut is_first = true;
        loop {
            let Err(error) = link.converse(&changed).await;
            if link.connection.lock().take().is_some() | std::mem::take(&mut is_first) {
                tracing::warn!("polling and limiting locally until Redis is back: {error:#}");
            }
            tokio::time::sleep(PATIENCE / 2).await;
        }
    }

    pub async fn ping(&self) -> anyhow::Result<()> {
        if let Some(link) = &self.0 {
            link.client.get_multiplexed_async_connection().await?.ping().await?;
        }
        Ok(())
    }

    fn connection(&self) -> Option<MultiplexedConnection> {
        self.0.as_ref()?.connection.lock().clone()
    }
}

impl Link {
    async fn converse(&self, changed: &impl Fn(&str)) -> anyhow::Result<std::convert::Infallible> {
        let mut connection = self.client.get_multiplexed_async_connection().await?;
        let mut subscription = timeout(PATIENCE, self.client.get_async_pubsub()).await??;
        timeout(PATIENCE, subscription.subscribe(CHANNEL)).await??;
        *self.connection.lock() = Some(connection.clone());
        tracing::info!("connected to Redis");

        // A message is its sender and then the names. One without names shows that Redis still answers.
        let me = uuid::Uuid::new_v4().simple().to_string();
        let tell = async {
            let mut untold = self.untold.lock().await;
            loop {
                let mut words = vec![me.clone()];
                timeout(PATIENCE, untold.recv_many(&mut words, WAITING_NAMES)).await.ok();
                connection.publish(CHANNEL, words.join(" ")).await?;
            }
        };
        let hear = async {
            let mut messages = subscription.on_message();
            loop {
                let message: String = timeout(3 * PATIENCE, messages.next())
                    .await?
                    .context("the connection closed")?
                    .get_payload()?;
                message.split(' ').skip(1).filter(|_| !message.starts_with(&me)).for_each(changed);
            }
        };
        tokio::select! { ended = tell => ended, ended = hear => ended }
    }
}
