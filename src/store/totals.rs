//! The figures are sums that are kept up to date, so reading them costs the same at any size.

use std::collections::BTreeMap;

use jiff::{civil::Date, tz::TimeZone};

use super::{
    Changes, Store, Stored,
    queues::containing,
    sql::{Statement, Value, sql},
};
use crate::{
    stats::{Counters, Filter, Grain, Measure, Report, Stratum},
    ticket::Ticket,
};

/// A ticket that has changed since the totals took it in.
pub struct Uncounted {
    pub stored: Stored,
    counted: i64,
    before: Option<Measure>,
}

impl Uncounted {
    /// For a ticket that is inserted in the same commit.
    pub fn new(ticket: Ticket) -> Self {
        Self { stored: Stored { ticket, version: 1 }, counted: 0, before: None }
    }

    /// Whether it was in this counter when it was last counted.
    pub fn was(&self, counter: &str) -> bool {
        self.before.as_ref().is_some_and(|before| before.counters.get(counter) > 0)
    }
}

/// A query whose first five values are the period and the filter.
fn filtered(
    text: &'static str,
    filter: &Filter,
    (from, to): (Date, Date),
    more: impl IntoIterator<Item = Value>,
) -> Statement {
    let [channel, queue, topic] =
        [&filter.channel, &filter.queue, &filter.topic].map(|value| value.as_deref().into());
    Statement::new(
        text,
        [from.to_string().into(), to.to_string().into(), channel, queue, topic]
            .into_iter()
            .chain(more)
            .collect(),
    )
}

macro_rules! matching {
    ($before:literal, $after:literal) => {
        concat!($before, " day BETWEEN $1 AND $2 AND channel = coalesce($3, channel) AND m.queue = coalesce($4, m.queue) AND topic = coalesce($5, topic) ", $after)
    };
}

impl Changes {
    pub fn recount_everything(&mut self) {
        self.0.push(sql!("UPDATE tickets SET counted = 0"));
    }
}

impl Store {
    pub async fn uncounted(&self, limit: i64) -> anyhow::Result<Vec<Uncounted>> {
        type Row = (
            String,
            i64,
            i64,
            Option<String>,
            Option<String>,
            Option<String>,
            Option<String>,
            Option<String>,
        );
        let query = "SELECT state, version, counted, day, channel, m.queue, topic, counters
             FROM tickets LEFT JOIN measures m ON ticket = id WHERE counted < version ORDER BY id LIMIT $1";
        let parse = |(state, version, counted, day, channel, queue, topic, counters): Row| {
            let [channel, queue, topic] = [channel, queue, topic].map(Option::unwrap_or_default);
            let before = day.zip(counters).map(|(day, counters)| {
                anyhow::Ok(Measure {
                    day: day.parse()?,
                    channel,
                    queue,
                    topic,
                    counters: serde_json::from_str(&counters)?,
                })
            });
            Ok(Uncounted {
                stored: Stored { ticket: serde_json::from_str(&state)?, version },
                counted,
                before: before.transpose()?,
            })
        };
        self.all(sql!(query, limit)).await?.into_iter().map(parse).collect()
    }

    /// Adds what moves the totals to where these tickets stand. It conflicts if another process counts too.
    pub async fn count(
        &self,
        tickets: &[Uncounted],
        zone: &TimeZone,
        changes: &mut Changes,
    ) -> anyhow::Result<()> {
        let mut moves = BTreeMap::<_, Counters>::new();
        for Uncounted { stored: Stored { ticket, version }, counted, before } in tickets {
            changes.0.push(
                sql!(
                    "UPDATE tickets SET counted = $2 WHERE id = $1 AND counted = $3",
                    ticket.id,
                    *version,
                    *counted
                )
                .guarding(),
            );
            let now = Measure::of(ticket, zone);
            for (measure, times) in before.iter().map(|before| (before, -1)).chain([(&now, 1)]) {
                for grain in [Grain::Day, Grain::Month] {
                    let key = [
                        <&str>::from(grain).to_owned(),
                        grain.start_of(measure.day).to_string(),
                        measure.channel.clone(),
                        measure.queue.clone(),
                        measure.topic.clone(),
                    ];
                    moves.entry(key).or_default().add_all(&measure.counters, times);
                }
            }
            let reviewable = Stratum::of(ticket)
                .filter(|_| !ticket.erased && ticket.record.needed_a_human.is_none());
            changes.0.push(sql!(
                "INSERT INTO measures (ticket, day, channel, queue, topic, counters, stratum, lot) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
                 ON CONFLICT (ticket) DO UPDATE SET day = $2, channel = $3, queue = $4, topic = $5, counters = $6, stratum = $7",
                ticket.id, now.day.to_string(), now.channel, now.queue, now.topic, serde_json::to_string(&now.counters)?,
                reviewable.map(|stratum| stratum.to_string()), fastrand::i64(0..),
            ));
        }
        for (key, mut counters) in moves.into_iter().filter(|(_, counters)| !counters.is_empty()) {
            let keyed = |text, more: Vec<Value>| {
                Statement::new(
                    text,
                    key.iter().map(|part| part.as_str().into()).chain(more).collect(),
                )
            };
            let select = "SELECT counters FROM totals WHERE grain = $1 AND day = $2 AND channel = $3 AND queue = $4 AND topic = $5";
            let stored: Option<String> = self.value(keyed(select, vec![])).await?;
            counters.add_all(
                &stored.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default(),
                1,
            );
            let upsert = "INSERT INTO totals (grain, day, channel, queue, topic, counters) VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT (grain, day, channel, queue, topic) DO UPDATE SET counters = $6 WHERE totals.counters = $7";
            changes.0.push(
                keyed(upsert, vec![serde_json::to_string(&counters)?.into(), stored.into()])
                    .guarding(),
            );
        }
        Ok(())
    }

    pub async fn report(&self, filter: Filter) -> anyhow::Result<Report> {
        let mut report = Report { filter, total: Counters::default(), series: BTreeMap::new() };
        for (grain, from, to) in report.filter.spans() {
            let query = filtered(
                matching!("SELECT day, counters FROM totals m WHERE grain = $6 AND", ""),
                &report.filter,
                (from, to),
                [<&str>::from(grain).into()],
            );
            for (day, counters) in self.all::<(String, String)>(query).await? {
                report
                    .series
                    .entry(report.filter.grain().start_of(day.parse()?))
                    .or_default()
                    .add_all(&serde_json::from_str(&counters)?, 1);
            }
        }
        report.series.retain(|_, counters| !counters.is_empty());
        report.series.values().for_each(|counters| report.total.add_all(counters, 1));
        Ok(report)
    }

    /// The newest tickets that have this counter, or with a colon at its end, any of its kind.
    pub async fn tickets_behind(
        &self,
        counter: &str,
        filter: &Filter,
        offset: i64,
        limit: i64,
    ) -> anyhow::Result<Vec<Ticket>> {
        let name = serde_json::Value::from(counter).to_string();
        let pattern =
            containing(if counter.ends_with(':') { name.trim_end_matches('"') } else { &name });
        let query = matching!(
            "SELECT state FROM tickets WHERE id IN (SELECT ticket FROM measures m WHERE",
            "AND counters LIKE $6 ESCAPE '!' ORDER BY day DESC, ticket DESC LIMIT $7 OFFSET $8) ORDER BY id DESC"
        );
        self.tickets(filtered(
            query,
            filter,
            filter.days(),
            [pattern.into(), limit.into(), offset.into()],
        ))
        .await
    }

    /// Lots are drawn once, so the reviewed tickets are a random sample whenever the reviewing stops.
    pub async fn next_to_review(
        &self,
        stratum: Stratum,
        filter: &Filter,
    ) -> anyhow::Result<Option<Ticket>> {
        let query = matching!(
            "SELECT state FROM tickets WHERE id = (SELECT ticket FROM measures m WHERE stratum = $6 AND",
            "ORDER BY lot LIMIT 1)"
        );
        Ok(self
            .tickets(filtered(query, filter, filter.days(), [stratum.to_string().into()]))
            .await?
            .pop())
    }
}
