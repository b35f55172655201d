//! Work that comes round again: some for every replica, and some for one on behalf of all.

use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;

use super::Runtime;

const WAITS_TO_JUDGE_BY: i64 = 20;

type Chore = for<'a> fn(&'a Runtime) -> BoxFuture<'a, anyhow::Result<()>>;

impl Runtime {
    /// Does it now, and again after each pause. `what` follows "could not" in the log.
    async fn repeat(self, what: &'static str, pause: Duration, chore: Chore) {
        loop {
            if let Some(Err(error)) = self.stopping.run_until_cancelled(chore(&self)).await {
                tracing::warn!("could not {what}: {error:#}");
            }
            if !self.rest(pause).await {
                break;
            }
        }
    }

    async fn keep_house(&self) -> anyhow::Result<()> {
        for queue in self.routing.queues.keys() {
            self.routing
                .note_waits(queue, self.store.recent_waits(queue, WAITS_TO_JUDGE_BY).await?);
        }
        self.tidy_limits().await
    }

    pub(super) fn start_duties(&self) {
        const SECOND: Duration = Duration::from_secs(1);
        let every_replica: [(_, _, Chore); 7] = [
            ("read pauses and blocks", 2 * SECOND, |runtime| Box::pin(runtime.read_switches())),
            ("take the shared index", self.sync_pause(), |runtime| {
                Box::pin(runtime.follow_the_shared_index())
            }),
            ("fire timers", SECOND / 4, |runtime| Box::pin(runtime.fire_timers())),
            ("keep house", 15 * SECOND, |runtime| Box::pin(runtime.keep_house())),
            ("read the examples", 2 * SECOND, |runtime| Box::pin(runtime.keep_studying())),
            ("read the incidents", 2 * SECOND, |runtime| Box::pin(runtime.read_incidents())),
            ("reach an MCP server", 10 * SECOND, |runtime| Box::pin(runtime.reach_missing_tools())),
        ];
        let one_replica: [(_, _, Chore); 6] = [
            ("sync the knowledge", self.sync_pause(), |runtime| Box::pin(runtime.sync_if_due())),
            ("assign tickets", SECOND / 2, |runtime| Box::pin(runtime.assign_waiting())),
            ("count tickets", 5 * SECOND, |runtime| Box::pin(runtime.count_tickets(usize::MAX))),
            ("watch for incidents", 2 * SECOND, |runtime| Box::pin(runtime.watch_for_incidents())),
            ("send the digest", 60 * SECOND, |runtime| {
                Box::pin(runtime.send_digest(Timestamp::now()))
            }),
            ("erase old tickets", self.retention_pause(), |runtime| {
                Box::pin(runtime.erase_expired())
            }),
        ];
        every_replica
            .into_iter()
            .for_each(|(what, pause, chore)| self.spawn(self.clone().repeat(what, pause, chore)));
        let runtime = self.clone();
        self.spawn(async move {
            let all = || {
                futures_util::future::join_all(
                    one_replica
                        .map(|(what, pause, chore)| runtime.clone().repeat(what, pause, chore)),
                )
            };
            runtime.on_one_replica("duties", all).await;
        });
    }
}
