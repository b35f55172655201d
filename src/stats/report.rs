//! The totals of a period, and the forms in which they leave Baton.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Serialize;

use super::{Counters, Figure, Filter, figures};
use crate::wording::ENGLISH;

/// Every ticket is in exactly one class, so the classes sum to `tickets`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Counts {
    pub tickets: i64,
    /// Still with the bot.
    pub open: i64,
    /// The customer said that the bot solved it.
    pub confirmed: i64,
    /// Silence after a cited answer.
    pub assumed: i64,
    /// Silence after anything else.
    pub abandoned: i64,
    /// Handed to a human, from the hand-off on.
    pub escalated: i64,
    /// Only greetings, spam, an incident or shadow mode. Left out of the rates.
    pub uncounted: i64,
}

impl Counts {
    pub fn of(counters: &Counters) -> Self {
        let class = |name| counters.get(&format!("outcome:{name}"));
        Self {
            tickets: counters.get("tickets"),
            open: class("open"),
            confirmed: class("confirmed"),
            assumed: class("assumed"),
            abandoned: class("abandoned"),
            escalated: class("escalated"),
            uncounted: class("uncounted"),
        }
    }

    /// The tickets that rates are taken over.
    pub fn decided(&self) -> i64 {
        self.tickets - self.open - self.uncounted
    }

    pub fn classes(&self) -> [(&'static str, i64); 6] {
        [
            ("confirmed", self.confirmed),
            ("assumed", self.assumed),
            ("abandoned", self.abandoned),
            ("escalated", self.escalated),
            ("open", self.open),
            ("uncounted", self.uncounted),
        ]
    }
}

pub struct Report {
    pub filter: Filter,
    pub total: Counters,
    /// For each day or month that had tickets, by its first day.
    pub series: BTreeMap<Date, Counters>,
}

/// One value of a breakdown.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Slice {
    pub name: String,
    pub label: String,
    pub tickets: i64,
}

impl Report {
    pub const BREAKDOWNS: [&str; 4] = ["reason", "queue", "agent", "score"];

    pub fn counts(&self) -> Counts {
        Counts::of(&self.total)
    }

    pub fn figures(&self) -> Vec<Figure> {
        figures::of(&self.total, &self.filter)
    }

    /// The largest first, but for scores.
    pub fn breakdown(&self, kind: &str) -> Vec<Slice> {
        let label = |name: &str| match kind {
            "reason" => ENGLISH.say(&format!("reason-{name}")),
            "score" => format!("{name} ★"),
            _ => name.to_owned(),
        };
        let mut slices: Vec<_> = self
            .total
            .values(kind)
            .map(|(name, tickets)| Slice { name: name.into(), label: label(name), tickets })
            .collect();
        slices.sort_by_key(|slice| {
            if kind == "score" { -slice.name.parse().unwrap_or(0) } else { -slice.tickets }
        });
        slices
    }

    pub fn period(&self) -> String {
        match (self.filter.from, self.filter.to) {
            (None, None) => "all time".into(),
            (Some(from), None) => format!("since {from}"),
            (None, Some(to)) => format!("until {to}"),
            (Some(from), Some(to)) => format!("{from} to {to}"),
        }
    }

    /// For a terminal or a chat. A figure with nothing behind it is left out.
    pub fn to_text(&self) -> String {
        let counts = self.counts();
        let classes =
            counts.classes().map(|(class, tickets)| format!("{tickets} {class}")).join(", ");
        let mut lines = vec![format!("{} tickets, {}: {classes}.", counts.tickets, self.period())];
        lines.extend(
            self.figures()
                .iter()
                .filter(|figure| figure.value.is_some() || !figure.remark.is_empty())
                .map(Figure::to_string),
        );
        for kind in Self::BREAKDOWNS {
            let slices: Vec<_> = self
                .breakdown(kind)
                .iter()
                .map(|slice| format!("{} ({})", slice.label, slice.tickets))
                .collect();
            lines.extend((!slices.is_empty()).then(|| {
                format!("{}: {}", ENGLISH.say(&format!("breakdown-{kind}")), slices.join(", "))
            }));
        }
        lines.join("\n")
    }

    /// A row for each figure: over the whole period, and then in each of its days or months.
    pub fn to_csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(vec![]);
        csv.write_record(["period", "figure", "of", "value", "low", "high"])?;
        let parts =
            self.series.iter().map(|(day, counters)| (self.filter.grain().name_of(*day), counters));
        for (period, counters) in [("total".into(), &self.total)].into_iter().chain(parts) {
            csv.serialize((&period, "tickets", "", counters.get("tickets"), "", ""))?;
            for kind in ["outcome"].into_iter().chain(Self::BREAKDOWNS) {
                counters.values(kind).try_for_each(|(name, tickets)| {
                    csv.serialize((&period, kind, as_text(name), tickets, "", ""))
                })?;
            }
            for Figure { id, value, low, high, .. } in figures::of(counters, &self.filter)
                .into_iter()
                .filter(|figure| figure.value.is_some())
            {
                csv.serialize((&period, id, "", value, low, high))?;
            }
        }
        Ok(csv.into_inner()?)
    }
}

/// A spreadsheet would run a cell that starts with one of these, or start a new cell at a semicolon or tab.
fn as_text(name: &str) -> String {
    let name = name.replace([';', '\t'], " ");
    if name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{name}")
    } else {
        name
    }
}
