//! The team's queues, rules and hours, as the ticket rules ask for them.

use std::collections::{BTreeMap, HashMap};

use anyhow::ensure;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use super::{Hours, Queue, Settings, Traits};
use crate::{
    ticket::{Platform, Policy, Priority, Reason, Route, Target, Ticket, Topic, Wait},
    words::stems,
};

pub struct Routing {
    pub settings: Settings,
    /// The default one too.
    pub queues: BTreeMap<String, Queue>,
    /// For each topic, its phrases as stems.
    phrases: BTreeMap<String, Vec<Vec<String>>>,
    /// How long customers have lately waited for a claim in each queue.
    waits: Mutex<HashMap<String, SignedDuration>>,
}

impl Routing {
    pub fn new(settings: &Settings, queues: &BTreeMap<String, Queue>) -> anyhow::Result<Self> {
        let mut queues = queues.clone();
        queues
            .entry(settings.queue.clone())
            .or_insert(Queue { description: "Anything else".into(), ..Queue::default() });
        let phrases = settings.topics.iter().map(|(name, topic)| {
            let words = topic.words.iter().chain(topic.words.is_empty().then_some(name));
            (
                name.clone(),
                words
                    .map(|phrase| stems(&phrase.replace('_', " ")))
                    .filter(|stems| !stems.is_empty())
                    .collect(),
            )
        });
        let routing = Self {
            phrases: phrases.collect(),
            settings: settings.clone(),
            waits: Mutex::default(),
            queues,
        };
        routing.check().map(|()| routing)
    }

    fn check(&self) -> anyhow::Result<()> {
        for (name, queue) in &self.queues {
            ensure!(
                !self.hours(name).is_some_and(Hours::is_never_open),
                "the hours of the queue {name} have no `open` times"
            );
            let Some(next) = &queue.next_tier else { continue };
            ensure!(
                self.has_queue(next),
                "queues.{name}.next_tier names no queue. Add [queues.{next}]"
            );
            ensure!(queue.respond_within.is_some(), "queues.{name}.next_tier needs respond_within");
            let mut tiers = std::iter::successors(Some(name.clone()), |tier| self.next_tier(tier));
            ensure!(
                tiers.nth(self.queues.len()).is_none(),
                "the tiers after queues.{name} go round in a circle"
            );
        }
        for (number, rule) in (1..).zip(&self.settings.rules) {
            let wrong = |what| format!("rule {number} of handoff.rules {what}");
            ensure!(
                rule.queue.is_some() || rule.priority.is_some(),
                wrong("needs a queue or a priority".into())
            );
            if let Some(queue) = &rule.queue {
                ensure!(
                    self.has_queue(queue),
                    wrong(format!("names no queue. Add [queues.{queue}]"))
                );
            }
            for topic in rule.topic.values() {
                let known = self.phrases.keys().any(|name| name.eq_ignore_ascii_case(&topic));
                ensure!(known, wrong(format!("names no topic. Add [handoff.topics.{topic}]")));
            }
            for code in rule.language.values() {
                ensure!(
                    code.len() == 2,
                    wrong(format!("needs a two-letter code for the language {code:?}"))
                );
            }
            for channel in rule.channel.values() {
                let is_an_id =
                    channel.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
                ensure!(
                    is_an_id || channel.to_lowercase().parse::<Platform>().is_ok(),
                    wrong(format!(
                        "needs api, web, discord, slack or an id for the channel {channel:?}"
                    ))
                );
            }
            for reason in rule.reason.values() {
                ensure!(
                    reason.parse::<Reason>().is_ok(),
                    wrong(format!("has the unknown reason {reason:?}"))
                );
            }
        }
        Ok(())
    }

    /// The first rule that applies decides. What it leaves open is as the engine wished.
    pub fn destination(&self, traits: &Traits, wish: Route) -> (String, Priority) {
        let rule = self.settings.rules.iter().find(|rule| rule.objection(traits).is_none());
        let queue = rule
            .and_then(|rule| rule.queue.clone())
            .or(wish.queue.filter(|queue| self.has_queue(queue)));
        (
            queue.unwrap_or_else(|| self.settings.queue.clone()),
            rule.and_then(|rule| rule.priority).unwrap_or(wish.priority),
        )
    }

    /// Three in four were claimed within the time that customers are then told.
    pub fn note_waits(&self, queue: &str, mut waits: Vec<SignedDuration>) {
        waits.sort();
        self.waits
            .lock()
            .extend(waits.get(waits.len() * 3 / 4).map(|wait| (queue.to_owned(), *wait)));
    }

    pub fn is_open(&self, queue: &str, now: Timestamp) -> bool {
        self.hours(queue).is_none_or(|hours| hours.next_opening(now).is_none())
    }

    fn hours(&self, queue: &str) -> Option<&Hours> {
        self.queues
            .get(queue)
            .and_then(|queue| queue.hours.as_ref())
            .or(self.settings.hours.as_ref())
    }

    fn after(&self, queue: &str, from: Timestamp, working: SignedDuration) -> Option<Timestamp> {
        self.hours(queue).map_or(Some(from + working), |hours| hours.after(from, working))
    }
}

impl Policy for Routing {
    fn topics_in(&self, text: &str) -> Vec<Topic> {
        let said = if self.phrases.is_empty() { vec![] } else { stems(text) };
        let is_said =
            |phrase: &Vec<String>| said.windows(phrase.len()).any(|words| words == phrase);
        let found = self.phrases.iter().filter(|(_, phrases)| phrases.iter().any(is_said));
        found
            .map(|(name, _)| Topic {
                name: name.clone(),
                hands_off: self.settings.topics[name].hand_off,
            })
            .collect()
    }

    fn route(&self, ticket: &Ticket, reason: Reason, wish: Route) -> (String, Priority) {
        self.destination(&Traits::of(ticket, Some(reason)), wish)
    }

    fn has_queue(&self, queue: &str) -> bool {
        self.queues.contains_key(queue)
    }

    fn next_tier(&self, queue: &str) -> Option<String> {
        self.queues.get(queue)?.next_tier.clone()
    }

    fn wait(&self, queue: &str, now: Timestamp) -> Wait {
        let usual = self.waits.lock().get(queue).copied();
        // Close to closing time, the usual wait ends on another day.
        let closed_at = [now].into_iter().chain(usual.map(|wait| now + wait));
        match closed_at.filter_map(|time| self.hours(queue)?.next_opening(time)).next() {
            Some(opening) => Wait::UntilOpening(opening),
            None => usual.map_or(Wait::Unknown, Wait::Within),
        }
    }

    fn target(&self, queue: &str, now: Timestamp) -> Option<Target> {
        let within = self.queues.get(queue)?.respond_within?.signed();
        Some(Target {
            remind_at: self.after(queue, now, within * 3 / 4),
            due_at: self.after(queue, now, within)?,
            missed: false,
        })
    }

    fn quiet_at(&self, queue: &str, now: Timestamp) -> Option<Timestamp> {
        self.after(queue, now, self.settings.quiet_claim.signed())
    }

    fn working_time(&self, queue: &str, from: Timestamp, to: Timestamp) -> SignedDuration {
        self.hours(queue).map_or(to.duration_since(from), |hours| hours.between(from, to))
    }
}
