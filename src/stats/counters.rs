//! A ticket as named counts, which add up over any set of tickets.

use std::collections::BTreeMap;

use jiff::{SignedDuration, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::Stratum;
use crate::ticket::{Standing, Ticket};

/// Times are counted in bins, each this much longer than the last.
const BIN_RATIO: f64 = 1.5;

/// A name is a kind, and after a colon one of its values. A count of zero is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters(BTreeMap<String, i64>);

/// A ticket's counters, and what they can be filtered by.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    /// When it was opened, in the team's time zone.
    pub day: Date,
    pub channel: String,
    pub queue: String,
    /// The first one that came up.
    pub topic: String,
    pub counters: Counters,
}

impl Measure {
    pub fn of(ticket: &Ticket, zone: &TimeZone) -> Self {
        Self {
            day: zone.to_datetime(ticket.opened_at).date(),
            channel: ticket.customer.platform.to_string(),
            queue: ticket.handoff.as_ref().map(|handoff| handoff.queue.clone()).unwrap_or_default(),
            topic: ticket.topics.first().cloned().unwrap_or_default(),
            counters: Counters::of(ticket),
        }
    }
}

impl Counters {
    fn of(ticket: &Ticket) -> Self {
        let (mut counters, record, usage) = (Self::default(), &ticket.record, ticket.record.usage);
        let (stratum, with_a_person) =
            (Stratum::of(ticket), ticket.handoff.as_ref().filter(|_| !record.excused));
        let counted = !record.excused && !ticket.shadow;
        let marks = [
            Some("tickets".into()),
            Some(format!("outcome:{}", ticket.outcome())),
            (counted && (ticket.standing != Standing::Nothing || with_a_person.is_some()))
                .then(|| "asked".into()),
            (counted && record.answered_from.is_some()).then(|| "answered".into()),
            (ticket.outcome() != ticket.own_outcome()).then(|| "withdrawn".into()),
            with_a_person.map(|handoff| format!("reason:{}", handoff.reason)),
            with_a_person.map(|handoff| format!("queue:{}", handoff.queue)),
            ticket.helped_by.as_ref().map(|agent| format!("agent:{}", agent.name)),
            record
                .met_target
                .filter(|_| counted)
                .map(|met| format!("target:{}", if met { "met" } else { "missed" })),
            ticket.score.map(|score| format!("score:{score}")),
            ticket.score.map(|_| "scored".into()),
            stratum.map(|stratum| format!("stratum:{stratum}")),
            stratum
                .filter(|_| ticket.erased && record.needed_a_human.is_none())
                .map(|stratum| format!("erased_unreviewed:{stratum}")),
            stratum.zip(record.needed_a_human).map(|(stratum, needed)| {
                format!("{}:{stratum}", if needed { "needed" } else { "unneeded" })
            }),
        ];
        marks.into_iter().flatten().for_each(|name: String| counters.add(&name, 1));
        counters.add("micros", usage.micros);
        for (name, tokens) in [
            ("input", usage.input),
            ("cached", usage.cached),
            ("cleared", usage.cleared),
            ("compacted", usage.compacted),
        ] {
            counters.add(name, tokens as i64);
        }

        let resolved = record.resolved_at.filter(|_| counted && ticket.is_resolved());
        let times = [
            ("bot_reply", record.bot_replied_after.filter(|_| counted)),
            ("staff_reply", record.staff_replied_after),
            (
                "staff_resolution",
                resolved.zip(with_a_person).map(|(end, handoff)| end.duration_since(handoff.at)),
            ),
            // An idle close would only measure the idle limit.
            (
                "bot_resolution",
                resolved
                    .filter(|_| ticket.outcome() == crate::ticket::Outcome::Confirmed)
                    .map(|end| end.duration_since(ticket.opened_at)),
            ),
        ];
        for (kind, time) in times.into_iter().filter_map(|(kind, time)| Some((kind, time?))) {
            let bin = time.as_secs_f64().max(1.0).log(BIN_RATIO).ceil();
            counters.add(&format!("{kind}:{bin:02}"), 1);
            counters.add(&format!("{kind}_ms:{bin:02}"), time.as_millis() as i64);
        }
        counters
    }

    fn add(&mut self, name: &str, amount: i64) {
        match self.0.get_mut(name) {
            Some(count) if *count + amount == 0 => drop(self.0.remove(name)),
            Some(count) => *count += amount,
            None if amount == 0 => {}
            None => drop(self.0.insert(name.to_owned(), amount)),
        }
    }

    /// `times` is 1 to add them, and -1 to take them away.
    pub fn add_all(&mut self, other: &Self, times: i64) {
        other.0.iter().for_each(|(name, amount)| self.add(name, amount * times));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> i64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// The values of one kind with their counts, by value.
    pub fn values<'a>(&'a self, kind: &str) -> impl Iterator<Item = (&'a str, i64)> + use<'a> {
        let from = kind.len() + 1;
        self.0
            .range(format!("{kind}:")..format!("{kind};"))
            .map(move |(name, count)| (&name[from..], *count))
    }

    pub fn sum(&self, kind: &str) -> i64 {
        self.values(kind).map(|(_, count)| count).sum()
    }

    /// The mean of the bin in which this share of the times is reached.
    pub fn time_at(&self, kind: &str, share: f64) -> Option<SignedDuration> {
        let mut left = (self.sum(kind) as f64 * share).ceil() as i64;
        let (bin, count) = self.values(kind).find(|(_, count)| {
            left -= count;
            left <= 0
        })?;
        Some(SignedDuration::from_millis(self.get(&format!("{kind}_ms:{bin}")) / count))
    }
}
