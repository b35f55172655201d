//! How fast one customer may write, and how much the model may cost.

use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::{Error, Runtime};
use crate::{
    agent::Meter,
    config,
    peers::{Limiter, Peers},
    store::Changes,
    ticket::{Customer, Ticket},
};

const NOTICES_PER_HOUR: NonZeroU32 = NonZeroU32::new(12).unwrap();

/// More than the background duties and deliveries come to.
const TASKS_AT_REST: usize = 64;

pub struct Limits {
    messages: Option<Limiter>,
    notices: DefaultKeyedRateLimiter<Customer>,
}

impl Limits {
    pub fn new(settings: &config::Limits, peers: &Peers) -> Self {
        let notices =
            RateLimiter::keyed(Quota::per_hour(NOTICES_PER_HOUR).allow_burst(NonZeroU32::MIN));
        Self {
            messages: settings
                .enabled
                .then(|| Limiter::new("messages", settings.messages_per_minute, peers.clone())),
            notices,
        }
    }
}

fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

impl Runtime {
    /// Turns that run at the same moment each see the same allowance, so a limit can be passed by
    /// the calls that were under way.
    pub(super) async fn meter_for(&self, ticket: &Ticket) -> anyhow::Result<Meter> {
        let limits = &self.settings.limits;
        if !limits.enabled || self.engine.model().is_none() {
            return Ok(Meter::new(None));
        }
        let spent = self.store.spent_on(today(), &ticket.customer).await?;
        let budgets = [
            (limits.dollars_per_ticket, ticket.record.usage.micros),
            (limits.dollars_per_customer_day, spent.by_customer),
            (limits.dollars_per_day, spent.by_all),
        ];
        Ok(Meter::new(
            budgets.into_iter().map(|(dollars, spent)| (dollars * 1e6) as i64 - spent).min(),
        ))
    }

    pub(super) fn count_spending(&self, changes: &mut Changes, customer: &Customer, micros: i64) {
        if self.settings.limits.enabled && micros > 0 {
            changes.add_spending(today(), customer, micros);
        }
    }

    /// Forgets what no limit depends on any more.
    pub(super) async fn tidy_limits(&self) -> anyhow::Result<()> {
        self.limits.messages.iter().for_each(Limiter::forget_the_idle);
        self.limits.notices.retain_recent();
        self.limits.notices.shrink_to_fit();
        self.store.drop_spending_before(today()).await
    }

    pub(super) async fn admit_message(
        &self,
        customer: &Customer,
        opens_a_ticket: bool,
    ) -> Result<(), Error> {
        self.admit(customer).await?;
        let limits = &self.settings.limits;
        if opens_a_ticket
            && limits.enabled
            && self.store.count_open(customer).await? >= limits.open_tickets.get().into()
        {
            return Err(Error::TooManyOpen);
        }
        Ok(())
    }

    /// Whether to tell a customer on a chat platform that they are over a limit. One notice is enough.
    pub fn is_time_to_tell(&self, customer: &Customer) -> bool {
        self.limits.notices.check_key(customer).is_ok()
    }

    pub async fn admit(&self, customer: &Customer) -> Result<(), Error> {
        let Some(messages) = &self.limits.messages else { return Ok(()) };
        messages
            .take(customer.to_string())
            .await
            .map_err(|retry_after| Error::TooFast { retry_after })
    }

    pub fn backlog(&self) -> usize {
        self.running_turns.len()
    }

    /// Inputs that wait for a slow database count too.
    pub fn is_overloaded(&self) -> bool {
        self.backlog() >= self.settings.limits.backlog
            || self.tasks.len() >= 2 * self.settings.limits.backlog + TASKS_AT_REST
    }
}
