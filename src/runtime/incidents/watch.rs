//! Finds bursts among recent hand-offs, and moves each incident on.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jiff::{SignedDuration, Timestamp};

use super::is_about;
use crate::{
    agent::asks_for_a_human,
    knowledge::{self, Query},
    runtime::{News, Runtime},
    store::{Changes, Incident},
    ticket::{Gist, Input, Ticket},
    wording::ENGLISH,
};

const LOOKED_AT: i64 = 200;
/// How long before it was declared an incident may have begun.
const UNNOTICED: SignedDuration = SignedDuration::from_hours(24);
/// An alert that nobody acts on goes after this, so that the next burst raises a new one.
const ALERT_LIFE: SignedDuration = SignedDuration::from_hours(12);
/// How long a closed one is kept, for a ticket that another replica or a slow turn still adds to it.
const AFTERLIFE: SignedDuration = SignedDuration::from_mins(5);
const ALERTED: &str = "last alert";

impl Runtime {
    pub(in crate::runtime) async fn watch_for_incidents(&self) -> anyhow::Result<()> {
        let _alone = self.incidents.changing.lock().await;
        let (now, settings) = (Timestamp::now(), &self.settings.incidents);
        self.read_incidents().await?;
        let known = self.incidents.known.lock().clone();
        let since = known
            .iter()
            .map(|(incident, _)| incident.opened_at - UNNOTICED)
            .fold(now - settings.within.signed(), Timestamp::min);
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
            if let Err(error) = self.tend(incident, texts, &matching).await {
                tracing::warn!(incident = incident.id, "could not move an incident on: {error:#}");
            }
        }

        // "Talk to a human" is much the same from everyone, and no incident.
        recent.retain(|ticket| {
            has_news
                && ticket.subject_gist > Gist::Summons
                && ticket.subject.contains(' ')
                && !asks_for_a_human(&ticket.subject)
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
    async fn tend(
        &self,
        incident: &Incident,
        texts: &[Arc<Query>],
        waiting: &[Ticket],
    ) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        match (&incident.update, &incident.notice) {
            (Some((update, closed_at)), _) => {
                let told = self.store.tickets_in_incident(&incident.id, LOOKED_AT).await?;
                self.submit_to_all(&told, Input::IncidentOver(update.clone())).await?;
                // A dismissed one also keeps its tickets from raising the alert again.
                let was_dismissed = incident.notice.is_none();
                let kept_for =
                    if was_dismissed { self.settings.incidents.within.signed() } else { AFTERLIFE };
                if told.is_empty() && *closed_at + kept_for < Timestamp::now() {
                    changes.delete_incident(&incident.id);
                }
            }
            (_, Some(notice)) => {
                for ticket in waiting {
                    let log = self.store.log(ticket.id).await?;
                    let asked =
                        ticket.question_in(&log).and_then(|asked| asked.event.customer_text());
                    let says_more =
                        self.raises_another_matter(texts, &asked.unwrap_or_default()).await?;
                    let told = Input::Incident {
                        id: incident.id.clone(),
                        notice: notice.clone(),
                        says_more,
                    };
                    self.submit_to_all(std::slice::from_ref(ticket), told).await?;
                }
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
}
