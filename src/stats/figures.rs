//! Each figure, once: how it is worked out, how it is written, and which tickets are behind it.

use std::fmt;

use serde::Serialize;

use super::{Accuracy, Counters, Counts, Filter};
use crate::{rate::Estimate, wording::ENGLISH};

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Figure {
    pub id: &'static str,
    /// Null while there is nothing to work it out from.
    pub value: Option<f64>,
    pub unit: Unit,
    /// The 95% interval, for a figure that comes from a sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<f64>,
    #[serde(skip)]
    pub remark: String,
    /// The start of the name of a counter that its tickets have.
    #[serde(skip)]
    pub behind: &'static str,
}

#[derive(Clone, Copy, Debug, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Percent,
    Seconds,
    Dollars,
    Stars,
    Count,
}

/// A queue has only tickets that were handed off, which alone say nothing of these.
const OF_THE_BOT: [&str; 7] =
    ["deflected", "assumed", "accuracy", "escalated", "abandoned", "withdrawn", "cost_per_fix"];

pub fn of(counters: &Counters, filter: &Filter) -> Vec<Figure> {
    let for_the_filter =
        |figure: Figure| match filter.queue.is_some() && OF_THE_BOT.contains(&figure.id) {
            true => Figure { value: None, low: None, high: None, remark: String::new(), ..figure },
            false => figure,
        };
    unfiltered(counters).into_iter().map(for_the_filter).collect()
}

fn unfiltered(counters: &Counters) -> Vec<Figure> {
    let (counts, reviews) = (Counts::of(counters), Accuracy::of(counters));
    let figure = |id, unit, behind, value: Option<f64>| Figure {
        id,
        unit,
        behind,
        value: value.map(|value| (value * 1e4).round() / 1e4),
        low: None,
        high: None,
        remark: String::new(),
    };
    let per = |part: i64, whole: i64| (whole > 0).then(|| part as f64 / whole as f64);
    let share = |id, behind, whole| {
        figure(id, Unit::Percent, behind, per(100 * counters.get(behind), whole))
    };
    let sampled = |id, behind, estimate: Option<Estimate>| {
        let remark = match estimate {
            Some(Estimate { low, high, .. }) => ENGLISH.fill(
                "figure-interval",
                [
                    ("low", format!("{low:.0}").into()),
                    ("high", format!("{high:.0}").into()),
                    ("reviews", reviews.reviews.into()),
                ],
            ),
            None if reviews.lacking > 0 => {
                ENGLISH.fill("figure-too-few", [("count", reviews.lacking.into())])
            }
            None => String::new(),
        };
        Figure {
            low: estimate.map(|e| e.low),
            high: estimate.map(|e| e.high),
            remark,
            ..figure(id, Unit::Percent, behind, estimate.map(|e| e.percent))
        }
    };
    let time = |id, behind: &'static str| {
        let [median, slow] =
            [0.5, 0.9].map(|share| counters.time_at(id, share).map(|time| time.as_secs_f64()));
        let remark = slow.map(|slow| {
            ENGLISH.fill("figure-slowest", [("time", Unit::Seconds.write(slow).into())])
        });
        Figure { remark: remark.unwrap_or_default(), ..figure(id, Unit::Seconds, behind, median) }
    };
    let with_a_model = |value: Option<f64>| value.filter(|_| counters.get("input") > 0);
    let cost = |id, tickets| {
        figure(
            id,
            Unit::Dollars,
            "micros",
            with_a_model(per(counters.get("micros"), tickets).map(|micros| micros / 1e6)),
        )
    };
    let tokens = |id| figure(id, Unit::Count, id, with_a_model(Some(counters.get(id) as f64)));
    let stars =
        counters.values("score").map(|(score, count)| score.parse().unwrap_or(0) * count).sum();
    vec![
        Figure {
            remark: if counts.open > 0 {
                ENGLISH.fill("figure-open", [("count", counts.open.into())])
            } else {
                String::new()
            },
            ..share("deflected", "outcome:confirmed", counts.decided())
        },
        share("assumed", "outcome:assumed", counts.decided()),
        sampled("accuracy", "needed:", reviews.accuracy),
        sampled("needless", "unneeded:escalated", reviews.needless),
        share("escalated", "outcome:escalated", counts.decided()),
        share("abandoned", "outcome:abandoned", counts.decided()),
        figure(
            "withdrawn",
            Unit::Count,
            "withdrawn",
            (counts.tickets > 0).then(|| counters.get("withdrawn") as f64),
        ),
        figure("rating", Unit::Stars, "scored", per(stars, counters.get("scored"))),
        time("bot_reply", "bot_reply:"),
        time("bot_resolution", "bot_resolution:"),
        time("staff_reply", "staff_reply:"),
        time("staff_resolution", "staff_resolution:"),
        Figure { behind: "target:", ..share("targets_met", "target:met", counters.sum("target")) },
        cost("cost_per_ticket", counts.tickets),
        cost("cost_per_fix", counts.confirmed),
        share("cache_hits", "cached", counters.get("input")),
        tokens("cleared"),
        tokens("compacted"),
    ]
}

impl Unit {
    fn write(self, value: f64) -> String {
        match self {
            Self::Percent => format!("{value:.0}%"),
            Self::Dollars if value < 1.0 => format!("${value:.3}"),
            Self::Dollars => format!("${value:.2}"),
            Self::Stars => format!("{value:.1} ★"),
            Self::Count if value >= 1e6 => format!("{:.1}M", value / 1e6),
            Self::Count if value >= 1e4 => format!("{:.0}k", value / 1e3),
            Self::Count => format!("{value:.0}"),
            Self::Seconds if value < 90.0 => format!("{value:.1} s"),
            Self::Seconds if value < 5400.0 => format!("{:.0} min", value / 60.0),
            Self::Seconds if value < 172_800.0 => format!("{:.1} h", value / 3600.0),
            Self::Seconds => format!("{:.1} days", value / 86_400.0),
        }
    }
}

impl Figure {
    pub fn label(&self) -> String {
        ENGLISH.say(&format!("figure-{}", self.id))
    }

    pub fn definition(&self) -> String {
        ENGLISH.say(&format!("figure-{}-means", self.id))
    }

    pub fn written(&self) -> String {
        self.value.map_or("–".into(), |value| self.unit.write(value))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.value, self.remark.as_str()) {
            (None, remark) => write!(f, "{}: {remark}", self.label()),
            (_, "") => write!(f, "{}: {}", self.label(), self.written()),
            (_, remark) => write!(f, "{}: {} ({remark})", self.label(), self.written()),
        }
    }
}
