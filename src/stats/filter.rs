use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, Deserializer, Serialize};

/// Up to this many days are charted one by one, and more by the month.
const LONGEST_DAILY_CHART: i32 = 92;

/// Which tickets to count. Days are those on which they were opened, in the team's time zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args, utoipa::IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    /// The first day, such as 2027-01-31
    #[arg(long)]
    #[serde(deserialize_with = "unless_empty")]
    #[param(value_type = Option<String>, format = Date, nullable = false)]
    pub from: Option<Date>,
    /// The last day
    #[arg(long)]
    #[serde(deserialize_with = "unless_empty")]
    #[param(value_type = Option<String>, format = Date, nullable = false)]
    pub to: Option<Date>,
    /// api, web, discord or slack
    #[arg(long)]
    #[serde(deserialize_with = "unless_empty")]
    pub channel: Option<String>,
    /// Only tickets that were handed to this queue
    #[arg(long)]
    #[serde(deserialize_with = "unless_empty")]
    pub queue: Option<String>,
    /// Only tickets whose first topic this is
    #[arg(long)]
    #[serde(deserialize_with = "unless_empty")]
    pub topic: Option<String>,
}

/// A form sends the fields that were left empty too.
fn unless_empty<'de, D: Deserializer<'de>, T: std::str::FromStr<Err: std::fmt::Display>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    let text = String::deserialize(field)?;
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .map(str::parse)
        .transpose()
        .map_err(serde::de::Error::custom)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Grain {
    Day,
    Month,
}

impl Grain {
    /// As in `2027-01-04` and `2027-01`.
    pub fn name_of(self, start: Date) -> String {
        start.strftime(if self == Self::Month { "%Y-%m" } else { "%F" }).to_string()
    }

    pub fn start_of(self, day: Date) -> Date {
        if self == Self::Month { day.first_of_month() } else { day }
    }
}

impl Filter {
    pub fn usual(today: Date) -> Self {
        Self::last_days(30, today)
    }

    pub fn last_days(days: i64, today: Date) -> Self {
        Self {
            from: Some(today.saturating_sub((days - 1).days())),
            to: Some(today),
            ..Self::default()
        }
    }

    pub fn days(&self) -> (Date, Date) {
        let (earliest, latest) = (Date::constant(1970, 1, 1), Date::constant(9998, 12, 31));
        (
            self.from.unwrap_or(earliest).clamp(earliest, latest),
            self.to.unwrap_or(latest).clamp(earliest, latest),
        )
    }

    pub fn grain(&self) -> Grain {
        let (from, to) = self.days();
        if (to - from).get_days() < LONGEST_DAILY_CHART { Grain::Day } else { Grain::Month }
    }

    /// The fewest totals that cover the period: whole months, and the days at either end.
    pub fn spans(&self) -> Vec<(Grain, Date, Date)> {
        let ((from, to), a_day) = (self.days(), 1.day());
        let first_whole = from.saturating_sub(a_day).last_of_month().saturating_add(a_day);
        let past_whole = to.saturating_add(a_day).first_of_month();
        match self.grain() {
            Grain::Day => vec![(Grain::Day, from, to)],
            Grain::Month => vec![
                (Grain::Day, from, first_whole.saturating_sub(a_day)),
                (Grain::Month, first_whole, past_whole.saturating_sub(a_day)),
                (Grain::Day, past_whole, to),
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn each_day_of_the_period_is_in_one_span(start in 0..400i64, length in 0..400i64, probe in 0..800i64) {
            let day = |offset: i64| Date::constant(2027, 1, 1) + offset.days();
            let filter = Filter { from: Some(day(start)), to: Some(day(start + length)), ..Filter::default() };
            let holding = filter.spans().into_iter().filter(|(grain, from, to)| (*from..=*to).contains(&grain.start_of(day(probe))));
            prop_assert_eq!(holding.count(), usize::from((start..=start + length).contains(&probe)));
        }
    }
}
