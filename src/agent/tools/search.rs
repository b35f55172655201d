//! Shows the model passages, and remembers which, so that only those can be cited.

use crate::{
    agent::{conversation::Conversation, local, narration},
    knowledge::{Hit, worth_reading},
    ticket::Source,
};

impl Conversation<'_> {
    pub fn show(&mut self, hits: Vec<Hit>) -> String {
        let hits = worth_reading(hits);
        if hits.is_empty() {
            return "Nothing was found.".into();
        }
        self.history.session.shown.extend(hits.iter().map(|hit| hit.entry.id.clone()));
        self.last_shown.extend(hits.iter().map(|hit| (hit.entry.id.clone(), hit.position)));
        let sources = hits.iter().map(|hit| {
            narration::source(&hit.entry.id, &hit.entry.title, &hit.passage().with_heading())
        });
        sources.collect::<Vec<_>>().join("\n")
    }

    /// An entry of the knowledge base, or a business tool, whose result can be cited too.
    pub fn source(&self, id: &str) -> Option<Source> {
        let entry = self
            .knowledge
            .find(id, self.last_shown.get(id).copied().unwrap_or(0))
            .map(|hit| local::source(&hit));
        entry.or_else(|| {
            Some(Source { id: id.to_owned(), title: self.agent.business.title(id)?, url: None })
        })
    }
}
