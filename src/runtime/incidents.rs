//! A burst of tickets about one thing: one alert for staff, and one notice for all who ask.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use super::{Error, News, Runtime};
use crate::{
    agent::{asks_for_a_human, only_asks_for_news},
    knowledge::{self, Query},
    store::{Changes, Incident},
    ticket::{Agent, Input, Rejection, Text, Ticket, TicketId, TurnResult},
    wording::ENGLISH,
};

const LOOKED_AT: i64 = 200;
const SEEDS: usize = 8;
/// An alert that nobody acts on goes after this, so that the next burst raises a new one.
const ALERT_LIFE: SignedDuration = SignedDuration::from_hours(12);
/// How long a closed one is kept, for a ticket that another replica or a slow turn still adds to it.
const AFTERLIFE: SignedDuration = SignedDuration::from_mins(5);
const ALERTED: &str = "last alert";

/// The open incidents, each with the texts that a ticket is matched against.
type Known = Arc<Vec<(Incident, Vec<Arc<Query>>)>>;

#[derive(Default)]
pub struct Watcher {
    known: Mutex<Known>,
    /// The subjects of recent hand-offs, so that each is embedded once.
    subjects: Mutex<HashMap<TicketId, Arc<Query>>>,
    /// So that an incident is changed by one task at a time.
    changing: tokio::sync::Mutex<()>,
}

fn is_about(texts: &[Arc<Query>], query: &Query) -> bool {
    texts.iter().any(|text| knowledge::is_the_same_matter(text, query))
}

impl Runtime {
    pub(super) async fn read_incidents(&self) -> anyhow::Result<()> {
        let (stored, index) = (self.store.incidents().await?, self.library().index());
        if self.incidents.known.lock().iter().map(|(incident, _)| incident).eq(&stored) {
            return Ok(());
        }
        let mut known = vec![];
        for incident in stored {
            let mut texts = vec![];
            for text in
                self.subjects_of(&incident).await?.iter().take(SEEDS).chain(&incident.phrases)
            {
                texts.push(Arc::new(index.query(text).await?));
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

    /// The notice of the incident that the ticket's new messages are about.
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
        let query = self
            .library()
            .index()
            .query(
                &news
                    .iter()
                    .filter_map(|logged| logged.event.customer_text())
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
            .await?;
        let mut matching = known.iter().filter(|(incident, texts)| {
            let follows_up =
                ticket.incident.as_ref() == Some(&incident.id) && only_asks_for_news(&query.text);
            (follows_up || is_about(texts, &query)) && !asks_for_a_human(&query.text)
        });
        Ok(matching.find_map(|(incident, _)| incident.as_a_reply()))
    }

    pub(super) async fn watch_for_incidents(&self) -> anyhow::Result<()> {
        let _alone = self.incidents.changing.lock().await;
        let (now, settings) = (Timestamp::now(), &self.settings.incidents);
        self.read_incidents().await?;
        let known = self.incidents.known.lock().clone();
        let since = known.iter().map(|(incident, _)| incident.opened_at).fold(now, Timestamp::min)
            - settings.within.signed();
        let mut recent = self.store.handed_off_since(since, LOOKED_AT).await?;
        if known.is_empty() && recent.len() < settings.burst {
            self.incidents.subjects.lock().clear();
            return Ok(());
        }
        let has_news = self.embed_subjects(&recent).await?;
        let subjects = self.incidents.subjects.lock().clone();
        for (incident, texts) in known.iter() {
            let matching: Vec<_> = recent
                .extract_if(.., |ticket| {
                    incident.tickets.contains(&ticket.id) || is_about(texts, &subjects[&ticket.id])
                })
                .collect();
            if let Err(error) = self.tend(incident, &matching).await {
                tracing::warn!(incident = incident.id, "could not move an incident on: {error:#}");
            }
        }

        // "Talk to a human" is much the same from everyone, and no incident.
        let is_a_problem = |ticket: &Ticket| {
            ticket.subject.split(' ').count() > 1 && !asks_for_a_human(&ticket.subject)
        };
        recent.retain(|ticket| {
            has_news
                && is_a_problem(ticket)
                && ticket
                    .handoff
                    .as_ref()
                    .is_some_and(|handoff| handoff.at >= now - settings.within.signed())
        });
        let queries: Vec<_> = recent.iter().map(|ticket| &*subjects[&ticket.id]).collect();
        for group in knowledge::groups(&queries) {
            if group.iter().map(|at| &recent[*at].customer).collect::<HashSet<_>>().len()
                >= settings.burst
            {
                let mut changes = Changes::default();
                changes.write_incident(&Incident {
                    tickets: group.iter().map(|at| recent[*at].id).collect(),
                    ..Incident::new(now)
                })?;
                let _ = self.store.commit(changes).await?;
            }
        }
        Ok(())
    }

    /// Returns whether any was new.
    async fn embed_subjects(&self, tickets: &[Ticket]) -> anyhow::Result<bool> {
        let (before, mut now, mut has_news) =
            (self.incidents.subjects.lock().clone(), HashMap::new(), false);
        for ticket in tickets {
            let known =
                before.get(&ticket.id).filter(|known| known.text == ticket.subject).cloned();
            has_news |= known.is_none();
            let query = match known {
                Some(query) => query,
                None => Arc::new(self.library().index().query(&ticket.subject).await?),
            };
            now.insert(ticket.id, query);
        }
        *self.incidents.subjects.lock() = now;
        Ok(has_news)
    }

    /// Takes an incident one step on. Each step can be repeated after a crash.
    async fn tend(&self, incident: &Incident, waiting: &[Ticket]) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        match (&incident.update, &incident.notice) {
            (Some((update, closed_at)), _) => {
                let told = self.store.tickets_in_incident(&incident.id, LOOKED_AT).await?;
                self.submit_to_all(&told, Input::IncidentOver(update.clone())).await?;
                if told.is_empty() && *closed_at + AFTERLIFE < Timestamp::now() {
                    changes.delete_incident(&incident.id);
                }
            }
            (_, Some(notice)) => {
                self.submit_to_all(
                    waiting,
                    Input::Incident { id: incident.id.clone(), notice: notice.clone() },
                )
                .await?
            }
            _ if incident.opened_at + ALERT_LIFE < Timestamp::now() => {
                changes.delete_incident(&incident.id)
            }
            _ if self.store.note::<String>(ALERTED).await? < Some(incident.id.clone()) => {
                let (title, text) = (
                    ENGLISH.fill("incident-title", [("count", incident.tickets.len().into())]),
                    ENGLISH.say("incident-body"),
                );
                self.tell_staff(News {
                    key: format!("incident {}", incident.id),
                    title,
                    text,
                    link: self.settings.link("/desk/incidents"),
                    is_urgent: true,
                })
                .await?;
                changes.note(ALERTED, &incident.id)?;
            }
            _ => {}
        }
        self.store.commit(changes).await.map(drop)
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
            Some(id) => self
                .store
                .incidents()
                .await?
                .into_iter()
                .find(|open| open.id == id && open.update.is_none())
                .ok_or(Rejection::IncidentOver)?,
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
        let mut changes = Changes::default();
        changes.write_incident(&incident)?;
        self.store
            .commit_as(
                &by.name,
                if closes { "close_incident" } else { "publish_notice" },
                &incident.id,
                changes,
            )
            .await?;
        Ok(self.read_incidents().await?)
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
