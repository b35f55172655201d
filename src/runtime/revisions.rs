//! Messages that were edited or deleted on a chat platform. `key` is the one they were stored under.

use super::{Error, Runtime, passes};
use crate::{
    memory,
    store::Receipt,
    ticket::{Event, Input, Retraction, Said, Seq, TicketId},
};

impl Runtime {
    /// Appends a customer's edit as a correction. A resolved ticket is not reopened for one.
    pub async fn correct(&self, key: &str, text: &str) -> Result<(), Error> {
        let Some(Receipt { ticket, seq: Ok(seq) }) = self.store.receipt(key).await? else {
            return Ok(());
        };
        let (mut said, log) =
            (memory::hear(text)?, self.store.events(ticket, seq - 1, i64::MAX).await?);
        let latest = log.iter().rev().find_map(|logged| match &logged.event {
            Event::CustomerWrote { text, corrects, colleague, asked, .. }
                if corrects.unwrap_or(logged.seq) == seq =>
            {
                Some((logged.seq, text, colleague.clone(), *asked))
            }
            _ => None,
        });
        let Some((latest, before, colleague, asked)) = latest else { return Ok(()) };
        memory::hear_again(&mut said, asked);
        // Platforms also report an edit when only a link's preview has loaded.
        if *before == said.text {
            return Ok(());
        }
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
        self.retract_event(ticket, seq, Some(format!("{key}:deleted"))).await
    }

    pub(super) async fn retract_event(
        &self,
        id: TicketId,
        seq: Seq,
        mut key: Option<String>,
    ) -> Result<(), Error> {
        loop {
            let ticket = self.ticket(id).await?;
            let retraction = Retraction::of(seq, &ticket, &self.store.log(id).await?);
            let marked = self.submit(id, Input::Retract(retraction), key.take()).await?;
            // Otherwise something was logged meanwhile, which may quote the message.
            if marked.seq <= ticket.seq + 1 {
                return Ok(());
            }
        }
    }
}
