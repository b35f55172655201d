//! What several replicas need: work that only one may do, and word of each other's changes.

use jiff::Timestamp;

use super::Runtime;
use crate::ticket::Platform;

/// Ends a replica's turn as a platform's listener, however the listening ends.
struct Listening<'a>(&'a Runtime, Platform);

impl Drop for Listening<'_> {
    fn drop(&mut self) {
        self.0.listening.lock().remove(&self.1);
    }
}

impl Runtime {
    /// Runs `work` on whichever replica holds the lease. It is dropped if the lease cannot be kept, and
    /// begun anew by the next holder. `None` if Baton is stopping.
    pub(super) async fn on_one_replica<T, F: Future<Output = T>>(
        &self,
        name: &str,
        work: impl Fn() -> F,
    ) -> Option<T> {
        if !self.store.is_shared() {
            return self.stopping.run_until_cancelled(work()).await;
        }
        let lease = self.settings.tickets.lease;
        let holds = || async {
            let now = Timestamp::now();
            let attempt = self.store.hold(name, &self.replica, now, now + lease.signed());
            matches!(tokio::time::timeout(lease.get() / 2, attempt).await, Ok(Ok(true)))
        };
        let lead = async {
            loop {
                if holds().await
                    && let Some(done) = self.under_lease(work(), holds).await
                {
                    return done;
                }
                tokio::time::sleep(lease.get() / 8).await;
            }
        };
        self.stopping.run_until_cancelled(lead).await
    }

    /// The replica that listens also sends, since only it knows what is still unread, and how near a rate limit is.
    pub async fn listen_to<F: Future<Output = anyhow::Result<()>>>(
        &self,
        platform: Platform,
        listen: impl Fn() -> F,
    ) -> anyhow::Result<()> {
        let work = || async {
            self.listening.lock().insert(platform);
            let _listening = Listening(self, platform);
            Box::pin(listen()).await
        };
        self.on_one_replica(&platform.to_string(), work).await.unwrap_or(Ok(()))
    }

    pub(super) async fn hear_from_peers(self) {
        let changed = |ticket: &str| {
            ticket.parse().into_iter().for_each(|id| self.live.wake(id));
            self.any_change.send_replace(());
            self.outbox_filled.notify_one();
        };
        self.stopping.run_until_cancelled(self.peers.listen(changed)).await;
    }
}
