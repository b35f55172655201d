//! A burst of tickets about one thing: one alert for staff, and one notice for all who ask.

mod watch;

use std::{collections::HashMap, sync::Arc};

use jiff::Timestamp;
use parking_lot::Mutex;
use unicode_segmentation::UnicodeSegmentation;

use super::{Error, Runtime};
use crate::{
    agent::{
        asks_for_a_human,
        intent::{Intent, Offer},
        only_asks_for_news, separate_matters,
    },
    knowledge::{self, Query, Verdict},
    store::{Changes, Incident},
    ticket::{Agent, Reason, Rejection, Text, Ticket, TicketId, TurnResult},
};

const SEEDS: usize = 8;
const MAX_SENTENCES: usize = 8;
/// The open incidents, each with the texts that a ticket is matched against.
type Known = Arc<Vec<(Incident, Vec<Arc<Query>>)>>;

#[derive(Default)]
pub struct Watcher {
    known: Mutex<Known>,
    /// The subjects of recent hand-offs, so that each is embedded once.
    subjects: Mutex<HashMap<TicketId, Arc<Query>>>,
    /// So that an incident is changed by one task at a time.
    changing: tokio::sync::Mutex<()>,
    /// So that an older read cannot overwrite a newer one.
    reading: tokio::sync::Mutex<()>,
}

fn is_about(texts: &[Arc<Query>], query: &Query) -> bool {
    texts.iter().any(|text| knowledge::is_the_same_matter(text, query))
}

impl Runtime {
    pub(super) async fn read_incidents(&self) -> anyhow::Result<()> {
        let _alone = self.incidents.reading.lock().await;
        let (before, index) = (self.incidents.known.lock().clone(), self.library().index());
        let mut known = vec![];
        for incident in self.store.incidents().await? {
            let mut texts = vec![];
            for text in self.subjects_of(&incident).await?.iter().chain(&incident.phrases) {
                let mut embedded = before.iter().flat_map(|(_, texts)| texts);
                texts.push(match embedded.find(|query| query.text == *text).cloned() {
                    Some(query) => query,
                    None => Arc::new(index.query(text).await?),
                });
            }
            known.push((incident, texts));
        }
        *self.incidents.known.lock() = Arc::new(known);
        Ok(())
    }

    pub async fn subjects_of(&self, incident: &Incident) -> anyhow::Result<Vec<String>> {
        let mut subjects = vec![];
        for id in incident.tickets.iter().take(SEEDS) {
            subjects.extend(
                self.store
                    .ticket(*id)
                    .await?
                    .map(|stored| stored.ticket.subject)
                    .filter(|subject| !subject.is_empty()),
            );
        }
        Ok(subjects)
    }

    /// The notice of the incident that the ticket's new messages are about, unless that is not enough for them.
    pub(super) async fn news_of_an_incident(
        &self,
        ticket: &Ticket,
    ) -> anyhow::Result<Option<TurnResult>> {
        let known = self.incidents.known.lock().clone();
        let is_for_a_person = ticket.bot().is_some_and(|bot| bot.needs_a_person);
        if is_for_a_person || known.iter().all(|(incident, _)| incident.as_a_reply().is_none()) {
            return Ok(None);
        }
        let news =
            self.store.events(ticket.id, ticket.handled, ticket.seq - ticket.handled).await?;
        let texts: Vec<_> = news.iter().filter_map(|logged| logged.event.customer_text()).collect();
        let index = self.library().index();
        let query = index.query(&texts.join("\n")).await?;
        let was_told = |incident: &Incident| ticket.incident.as_ref() == Some(&incident.id);
        let matching = known.iter().find(|(incident, texts)| {
            incident.as_a_reply().is_some()
                && (was_told(incident) && only_asks_for_news(&query.text)
                    || is_about(texts, &query))
        });
        let Some((incident, texts)) = matching else { return Ok(None) };
        let intent = Intent::of(&query.text, index.familiar_meaning(&query).as_deref());
        let reason = match was_told(incident) {
            _ if asks_for_a_human(&query.text) => Some(Reason::Requested),
            true => intent.outweighs(Offer::Nothing),
            // Anger at an outage is first met with the notice.
            false => intent.outweighs(Offer::Guess).filter(|reason| *reason == Reason::Requested),
        };
        if reason.is_none() && self.raises_another_matter(texts, &query.text).await? {
            return Ok(Some(TurnResult::hand_off(Reason::NeedsStaff)));
        }
        Ok(reason.map(TurnResult::hand_off).or(incident.as_a_reply()))
    }

    /// Whether a part of the message is not about these texts, and is set apart or has an entry of its own.
    async fn raises_another_matter(
        &self,
        texts: &[Arc<Query>],
        message: &str,
    ) -> anyhow::Result<bool> {
        let index = self.library().index();
        for part in separate_matters(message) {
            if !is_about(texts, &index.query(part).await?) {
                return Ok(true);
            }
        }
        let sentences: Vec<_> = message.unicode_sentences().take(MAX_SENTENCES).collect();
        for sentence in sentences.iter().filter(|_| sentences.len() > 1) {
            let query = index.query(sentence).await?;
            let has_an_entry =
                matches!(index.thresholds.judge(index.rank(&query)), Verdict::Answer(_));
            if has_an_entry && !is_about(texts, &query) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For an alert that has no notice. Nobody is told anything.
    pub async fn dismiss_incident(&self, by: &Agent, id: &str) -> Result<(), Error> {
        let _alone = self.incidents.changing.lock().await;
        let alert = Some(self.open_incident(id).await?).filter(|open| open.notice.is_none());
        let update = Some((String::new(), Timestamp::now()));
        let dismissed = Incident { update, ..alert.ok_or(Rejection::IncidentUnderWay)? };
        self.save_incident(by, "dismiss_alert", &dismissed).await
    }

    async fn open_incident(&self, id: &str) -> Result<Incident, Error> {
        let mut all = self.store.incidents().await?.into_iter();
        Ok(all
            .find(|open| open.id == id && open.update.is_none())
            .ok_or(Rejection::IncidentOver)?)
    }

    async fn save_incident(
        &self,
        by: &Agent,
        action: &str,
        incident: &Incident,
    ) -> Result<(), Error> {
        let mut changes = Changes::default();
        changes.write_incident(incident)?;
        self.store.commit_as(&by.name, action, &incident.id, changes).await?;
        Ok(self.read_incidents().await?)
    }

    /// Without an id it declares a new incident. `closes` says that the text is the last update.
    pub async fn announce_incident(
        &self,
        by: &Agent,
        id: Option<&str>,
        phrases: &str,
        text: Text,
        closes: bool,
    ) -> Result<(), Error> {
        let _alone = self.incidents.changing.lock().await;
        let mut incident = match id {
            Some(id) => self.open_incident(id).await?,
            None => Incident::new(Timestamp::now()),
        };
        incident.phrases = phrases
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .take(20)
            .map(str::to_owned)
            .collect();
        if closes {
            incident.update = Some((text.into_string(), Timestamp::now()));
        } else {
            incident.notice = Some(text.into_string());
        }
        let action = if closes { "close_incident" } else { "publish_notice" };
        self.save_incident(by, action, &incident).await
    }
}

impl Incident {
    fn as_a_reply(&self) -> Option<TurnResult> {
        let notice = self.notice.clone().filter(|_| self.update.is_none())?;
        Some(TurnResult::Incident { id: self.id.clone(), notice })
    }

    fn new(now: Timestamp) -> Self {
        Self {
            id: uuid::Uuid::now_v7().simple().to_string(),
            opened_at: now,
            tickets: vec![],
            phrases: vec![],
            notice: None,
            update: None,
        }
    }
}
