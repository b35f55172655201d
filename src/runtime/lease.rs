use super::{Error, Runtime};
use crate::ticket::{Input, TicketId};

impl Runtime {
    /// Whether the lease that `input` renews may still be held. A store that is down takes none away.
    pub(super) async fn renews(&self, id: TicketId, input: Input) -> bool {
        !matches!(self.submit(id, input, None).await, Err(Error::Rejected(_)))
    }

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
