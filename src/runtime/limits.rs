//! How fast one customer may write.

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};

use super::{Error, Runtime};
use crate::{
    config,
    ticket::{Customer, TicketId},
};

pub struct Limits {
    messages: Option<DefaultKeyedRateLimiter<Customer>>,
}

impl Limits {
    pub fn new(settings: &config::Limits) -> Self {
        let quota = Quota::per_minute(settings.messages_per_minute);
        Self { messages: settings.enabled.then(|| RateLimiter::keyed(quota)) }
    }

    pub fn forget_quiet_customers(&self) {
        if let Some(messages) = &self.messages {
            messages.retain_recent();
            messages.shrink_to_fit();
        }
    }
}

impl Runtime {
    pub async fn admit_writer_of(&self, id: TicketId) -> Result<(), Error> {
        match self.limits.messages {
            Some(_) => self.admit(&self.ticket(id).await?.customer),
            None => Ok(()),
        }
    }

    /// For channels that can tell the sender to try again. Elsewhere a refusal would lose text.
    pub fn admit(&self, customer: &Customer) -> Result<(), Error> {
        let Some(messages) = &self.limits.messages else { return Ok(()) };
        messages.check_key(customer).map_err(|denied| Error::TooFast {
            retry_after: denied.wait_time_from(messages.clock().now()),
        })
    }
}
