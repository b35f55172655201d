//! When a queue is staffed, and arithmetic in working time.

use std::ops::Range;

use jiff::{
    SignedDuration, Timestamp, ToSpan, ZonedDateTime,
    civil::{Date, Time},
    tz::TimeZone,
};
use serde::Deserialize;

use crate::pattern;

const DAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// How far ahead to look for an opening.
const HORIZON_DAYS: usize = 5 * 366;

pattern!(SHIFT = r"^([a-z]+)(?: *- *([a-z]+))? +(\d\d?)[:.](\d\d) *- *(\d\d?)[:.](\d\d)$");

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hours {
    #[serde(with = "jiff::fmt::serde::tz::required")]
    zone: TimeZone,
    open: Vec<Shift>,
    /// No shift begins on these days.
    #[serde(default)]
    holidays: Vec<Date>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Shift {
    /// Counted from Monday.
    days: Vec<usize>,
    from: Time,
    /// On the next day, unless it is after `from`.
    to: Time,
}

impl TryFrom<String> for Shift {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = || {
            let text = text.trim().to_lowercase().replace('–', "-");
            let found = SHIFT.captures(&text)?;
            let day =
                |name: &str| DAYS.iter().position(|day| name.len() >= 3 && day.starts_with(name));
            let time =
                |hour: usize| match (found[hour].parse().ok()?, found[hour + 1].parse().ok()?) {
                    (24, 0) => Some(Time::midnight()),
                    (hour, minute) => Time::new(hour, minute, 0, 0).ok(),
                };
            let first = day(&found[1])?;
            let last = found.get(2).map_or(Some(first), |name| day(name.as_str()))?;
            let days = (first..=first + (last + 7 - first) % 7).map(|day| day % 7).collect();
            Some(Self { days, from: time(3)?, to: time(5)? })
        };
        parse().ok_or_else(|| {
            format!("{text:?} is not like \"Mon-Fri 09:00-17:00\" or \"Sat 21:00-02:00\"")
        })
    }
}

impl Hours {
    pub fn is_never_open(&self) -> bool {
        self.open.is_empty()
    }

    /// `None` while it is open.
    pub fn next_opening(&self, now: Timestamp) -> Option<ZonedDateTime> {
        let start = self.spans_from(now).next()?.start;
        (start > now).then(|| start.to_zoned_datetime(self.zone.clone()))
    }

    pub fn after(&self, from: Timestamp, mut working: SignedDuration) -> Option<Timestamp> {
        self.spans_from(from).find_map(|span| {
            let length = span.end.duration_since(span.start);
            let found = (working <= length).then(|| span.start + working);
            working -= length;
            found
        })
    }

    pub fn between(&self, from: Timestamp, to: Timestamp) -> SignedDuration {
        let spans = self.spans_from(from).take_while(|span| span.start < to);
        spans.map(|span| span.end.min(to).duration_since(span.start)).sum()
    }

    /// The working time from `from` on, in order and without overlaps.
    fn spans_from(&self, from: Timestamp) -> impl Iterator<Item = Range<Timestamp>> {
        let yesterday = self.zone.to_datetime(from).date().saturating_sub(1.day());
        let days =
            yesterday.series(1.day()).take(HORIZON_DAYS).filter(|day| !self.holidays.contains(day));
        let mut covered = from;
        days.flat_map(|day| self.spans_on(day)).filter_map(move |span| {
            let start = span.start.max(covered);
            covered = covered.max(span.end);
            (start < span.end).then_some(start..span.end)
        })
    }

    fn spans_on(&self, day: Date) -> Vec<Range<Timestamp>> {
        let at = |day: Date, time| self.zone.to_timestamp(day.to_datetime(time)).ok();
        let today = self
            .open
            .iter()
            .filter(|shift| shift.days.contains(&(day.weekday().to_monday_zero_offset() as usize)));
        let span = |shift: &Shift| {
            let last_day = if shift.to > shift.from { day } else { day.tomorrow().ok()? };
            Some(at(day, shift.from)?..at(last_day, shift.to)?)
        };
        let mut spans: Vec<_> = today.filter_map(span).collect();
        spans.sort_by_key(|span| span.start);
        spans
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn new_york(open: &[&str]) -> Hours {
        serde_json::from_value(
            json!({"zone": "America/New_York", "open": open, "holidays": ["2027-07-05"]}),
        )
        .unwrap()
    }

    fn at(time: &str) -> Timestamp {
        time.parse().unwrap()
    }

    fn opens(hours: &Hours, time: &str) -> Option<String> {
        hours.next_opening(at(time)).map(|opening| opening.datetime().to_string())
    }

    #[test]
    fn hours_follow_daylight_saving_and_holidays() {
        let office = new_york(&["Mon-Fri 09:00-17:00"]);
        assert_eq!(opens(&office, "2027-01-12T13:30Z").as_deref(), Some("2027-01-12T09:00:00"));
        assert_eq!(opens(&office, "2027-07-13T13:30Z"), None);
        assert_eq!(opens(&office, "2027-07-02T21:00Z").as_deref(), Some("2027-07-06T09:00:00"));
        // From Friday at 16:00, over the weekend on which the clocks go forward.
        assert_eq!(
            office.after(at("2027-03-12T21:00Z"), SignedDuration::from_hours(2)),
            Some(at("2027-03-15T14:00Z"))
        );
    }

    #[test]
    fn a_shift_can_run_past_midnight() {
        let late = new_york(&["friday 21:00 – 2:00"]);
        assert_eq!(opens(&late, "2027-01-09T01:00-05:00"), None);
        assert_eq!(opens(&late, "2027-01-09T03:00-05:00").as_deref(), Some("2027-01-15T21:00:00"));
        let short_night = new_york(&["Sat-Sun 00:00-24:00"])
            .between(at("2027-03-12T00:00Z"), at("2027-03-16T00:00Z"));
        assert_eq!(short_night, SignedDuration::from_hours(47));
    }

    #[test]
    fn a_shift_that_cannot_be_meant_is_refused() {
        for text in ["Mon 9-5", "Mo 09:00-17:00", "Mon 09:00-25:00", "weekdays 09:00-17:00"] {
            assert!(Shift::try_from(text.to_owned()).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn adding_and_measuring_agree(
            open in prop::collection::vec("(mon|wed|sat)(-(tue|sun))? [01][0-9]:[03]0-[01][0-9]:00", 1..4),
            start in 1_790_000_000..1_830_000_000i64,
            minutes in 1..5000i64,
        ) {
            let hours = new_york(&open.iter().map(String::as_str).collect::<Vec<_>>());
            let (from, working) = (Timestamp::from_second(start).unwrap(), SignedDuration::from_mins(minutes));
            let to = hours.after(from, working).unwrap();
            prop_assert!(to >= from + working);
            prop_assert_eq!(hours.between(from, to), working);
        }
    }
}
