//! What staff can switch while Baton runs. Other replicas follow within seconds.

use super::Runtime;
use crate::{
    store::Changes,
    ticket::{Agent, Customer, Rejection, Ticket},
};

pub enum Switch<'a> {
    /// Sends everything to humans: in one chat channel, or everywhere.
    Pause(Option<&'a str>),
    Block(&'a Customer),
}

impl Switch<'_> {
    fn name(&self) -> String {
        match self {
            Self::Pause(channel) => format!("pause:{}", channel.unwrap_or_default()),
            Self::Block(customer) => format!("block:{customer}"),
        }
    }
}

impl Runtime {
    pub async fn switch(&self, by: &Agent, switch: Switch<'_>, on: bool) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        changes.set_switch(&switch.name(), on);
        let (action, subject) = match switch {
            Switch::Pause(channel) => {
                (if on { "pause" } else { "resume" }, channel.unwrap_or("everywhere").to_owned())
            }
            Switch::Block(customer) => {
                (if on { "block" } else { "unblock" }, self.pseudonym(customer).await?)
            }
        };
        self.store.commit_as(&by.name, action, subject, changes).await?;
        self.read_switches().await
    }

    pub(super) async fn read_switches(&self) -> anyhow::Result<()> {
        // Held across the read, so that an older read cannot overwrite a newer one.
        let mut switches = self.switches.write().await;
        *switches = self.store.switches().await?;
        Ok(())
    }

    pub async fn refuse_if_blocked(&self, customer: &Customer) -> Result<(), Rejection> {
        if self.is_on(Switch::Block(customer)).await { Err(Rejection::Blocked) } else { Ok(()) }
    }

    async fn is_on(&self, switch: Switch<'_>) -> bool {
        self.switches.read().await.contains(&switch.name())
    }

    pub(super) async fn is_paused(&self, ticket: &Ticket) -> bool {
        let channel = ticket.origin.as_deref();
        self.is_on(Switch::Pause(None)).await || self.is_on(Switch::Pause(channel)).await
    }
}
