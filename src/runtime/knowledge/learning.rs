//! Learns from what staff label and customers confirm.

use super::curator::Syllabus;
use crate::{
    agent::{chosen_entry, verdict},
    knowledge::{Entry, Labelled, Library, Query, is_the_same_question},
    runtime::{Curator, Runtime},
    store::{Changes, Origin, StoredExample},
    ticket::{Event, Ticket},
    wording::excerpt,
};

const EXAMPLE_CHARS: usize = 400;

/// What the library was last given. Held while it studies, so that an older read cannot win.
pub type Studied = tokio::sync::Mutex<Option<Syllabus>>;

impl Runtime {
    pub fn library(&self) -> &Library {
        &self.engine.library
    }

    pub fn curator(&self) -> Curator<'_> {
        Curator { library: self.library(), store: &self.store, settings: &self.settings }
    }

    /// Gives the library the stored examples and thresholds, unless it has them.
    pub async fn keep_studying(&self) -> anyhow::Result<()> {
        let mut studied = self.studied.lock().await;
        let stored = Syllabus {
            examples: self.store.examples_version().await?,
            thresholds: self.curator().calibration().await?.map(|fitted| fitted.thresholds),
        };
        if Some(stored) != *studied {
            *studied = Some(self.curator().study().await?);
        }
        Ok(())
    }

    pub async fn teach(
        &self,
        text: &str,
        expect: Option<String>,
        origin: &Origin<'_>,
    ) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        changes.add_example(Labelled { text: excerpt(text, EXAMPLE_CHARS), expect }, origin);
        self.store.commit(changes).await.map(drop)
    }

    /// That nothing should answer a question stops being true once an entry is written for it.
    pub async fn drop_outdated_refusals(
        &self,
        entry: &Entry,
        changes: &mut Changes,
    ) -> anyhow::Result<()> {
        let (index, mut questions) = (self.library().index(), vec![]);
        for question in &entry.questions {
            questions.push(index.query(question).await?);
        }
        for StoredExample { id, example, .. } in
            self.store.examples(self.settings.knowledge.method()).await?
        {
            let refusal = example.entry.is_none().then(|| Query::from(example));
            if refusal.is_some_and(|refusal| {
                questions.iter().any(|question| is_the_same_question(question, &refusal))
            }) {
                changes.drop_example(&id);
            }
        }
        Ok(())
    }

    /// If the answer that solved it was one that they picked, the question before the buttons is an example.
    pub(in crate::runtime) async fn learn_from(self, ticket: Ticket) {
        let learn = async {
            let log = self.store.log(ticket.id).await?;
            let mut said = log.iter().rev().filter(|logged| {
                logged.event.customer_text().is_some_and(|text| verdict(&text).is_none())
            });
            let picked =
                said.next().and_then(|last| chosen_entry(&last.event)).map(|(id, _)| id.to_owned());
            match (picked, said.next().map(|asked| (asked.seq, &asked.event))) {
                (Some(id), Some((seq, Event::CustomerWrote { text, colleague: None, .. }))) => {
                    self.teach(text, Some(id), &Origin::Customer(&ticket, seq)).await
                }
                _ => Ok(()),
            }
        };
        if let Err(error) = learn.await {
            tracing::warn!(ticket = %ticket.id, "could not keep an example: {error:#}");
        }
    }
}
