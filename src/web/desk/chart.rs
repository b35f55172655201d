//! Outcomes and rates over time, as shapes for the dashboard's SVG, in a box of 100 by 100.

use jiff::{ToSpan, civil::Date};

use super::dashboard::query;
use crate::stats::{Counts, Filter, Grain, Report};

const MOST_BARS: usize = 240;

#[derive(Default)]
pub struct Chart {
    pub bars: Vec<Bar>,
    /// For each class, the points of its share of the decided tickets.
    pub lines: Vec<(&'static str, String)>,
    pub most: i64,
    pub first: String,
    pub last: String,
}

pub struct Bar {
    pub class: &'static str,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub title: String,
    /// The filter for its day or month.
    pub query: String,
}

impl Chart {
    pub fn of(report: &Report) -> Self {
        let (Some(&first), (from, to), grain) =
            (report.series.keys().next(), report.filter.days(), report.filter.grain())
        else {
            return Self::default();
        };
        let (start, step, format) = if grain == Grain::Day {
            (from, 1.day(), "%-d %b")
        } else {
            (first, 1.month(), "%b %Y")
        };
        let periods: Vec<Date> =
            start.series(step).take_while(|day| *day <= to).take(MOST_BARS).collect();
        let label = |day: &Date| day.strftime(format).to_string();
        let counts: Vec<_> = periods
            .iter()
            .map(|day| report.series.get(day).map(Counts::of).unwrap_or_default())
            .collect();
        let (most, slot) = (
            counts.iter().map(|counts| counts.tickets).max().unwrap_or(0).max(1),
            100.0 / periods.len() as f64,
        );

        let mut bars = vec![];
        for (position, (day, counts)) in periods.iter().zip(&counts).enumerate() {
            let last_day = if grain == Grain::Day { *day } else { day.last_of_month() };
            let query = query(&Filter {
                from: Some(from.max(*day)),
                to: Some(to.min(last_day)),
                ..report.filter.clone()
            });
            let mut y = 100.0;
            for (class, tickets) in counts.classes().into_iter().filter(|(_, tickets)| *tickets > 0)
            {
                let height = 100.0 * tickets as f64 / most as f64;
                y -= height;
                bars.push(Bar {
                    class,
                    x: slot * (position as f64 + 0.12),
                    y,
                    width: slot * 0.76,
                    height,
                    title: format!("{}: {tickets} {class}", label(day)),
                    query: query.clone(),
                });
            }
        }
        let line = |(at, (class, _)): (usize, (&'static str, i64))| {
            // Confirmations come at once and silence takes days, so a day with many open tickets would flatter.
            let decided =
                counts.iter().enumerate().filter(|(_, counts)| counts.decided() > 10 * counts.open);
            let point = |(position, counts): (usize, &Counts)| {
                format!(
                    "{:.2},{:.2} ",
                    slot * (position as f64 + 0.5),
                    100.0 - 100.0 * counts.classes()[at].1 as f64 / counts.decided() as f64
                )
            };
            (class, decided.map(point).collect())
        };
        let lines = Counts::default().classes().into_iter().enumerate().take(4).map(line).collect();
        Self {
            bars,
            lines,
            most,
            first: label(&start),
            last: periods.last().map(label).unwrap_or_default(),
        }
    }
}
