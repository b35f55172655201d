//! Messages that were edited or deleted on a chat platform. `key` is the one they were stored under.

use super::{Error, Runtime, passes};
use crate::{
    memory,
    store::Receipt,
    ticket::{Event, Input, Retraction, Said},
};

impl Runtime {
    /// Appends a customer's edit as a correction. A resolved ticket is not reopened for one.
    pub async fn correct(&self, key: &str, text: &str) -> Result<(), Error> {
        let Some(Receipt { ticket, seq: Ok(seq) }) = self.store.receipt(key).await? else {
            return Ok(());
        };
        let (said, log) =
            (memory::hear(text)?, self.store.events(ticket, seq - 1, i64::MAX).await?);
        let latest = log.iter().rev().find_map(|logged| match &logged.event {
            Event::CustomerWrote { text, corrects, colleague, .. }
                if corrects.unwrap_or(logged.seq) == seq =>
            {
                Some((logged.seq, text, colleague.clone()))
            }
            _ => None,
        });
        // Platforms also report an edit when only a link's preview has loaded.
        let Some((latest, _, colleague)) = latest.filter(|(_, text, _)| **text != said.text) else {
            return Ok(());
        };
        if !self.ticket(ticket).await?.is_resolved() {
            let key = format!("{key}:{latest}:{}", passes::hash(&said.text));
            self.submit(
                ticket,
                Input::Message(Said { corrects: Some(seq), colleague, ..said }),
                Some(key),
            )
            .await?;
        }
        Ok(())
    }

    pub async fn retract(&self, key: &str) -> Result<(), Error> {
        let Some(Receipt { ticket, seq: Ok(seq) }) = self.store.receipt(key).await? else {
            return Ok(());
        };
        let ticket = self.ticket(ticket).await?;
        let retraction = Retraction::of(seq, &ticket, &self.store.log(ticket.id).await?);
        self.submit(ticket.id, Input::Retract(retraction), Some(format!("{key}:deleted")))
            .await
            .map(drop)
    }
}
