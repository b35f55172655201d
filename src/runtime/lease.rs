use super::Runtime;

impl Runtime {
    /// Runs `work` while `renew` keeps its lease. `None` if `renew` reports that it is lost.
    pub(super) async fn under_lease<T, F: Future<Output = bool>>(
        &self,
        work: impl Future<Output = T>,
        renew: impl Fn() -> F,
    ) -> Option<T> {
        let keep = async {
            loop {
                tokio::time::sleep(self.settings.tickets.lease.get() / 3).await;
                if !renew().await {
                    break;
                }
            }
        };
        tokio::select! {
            result = work => Some(result),
            () = keep => None,
        }
    }
}
