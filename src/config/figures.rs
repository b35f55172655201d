//! The settings of the figures, incidents and retention.

use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::period::Period;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stats {
    #[serde(with = "jiff::fmt::serde::tz::required")]
    pub zone: TimeZone,
    pub digest: bool,
}

impl Default for Stats {
    fn default() -> Self {
        Self { zone: TimeZone::UTC, digest: true }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Incidents {
    pub burst: usize,
    pub within: Period,
}

impl Default for Incidents {
    fn default() -> Self {
        Self { burst: 5, within: Period::seconds(15 * 60) }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Privacy {
    pub retention: Option<Period>,
}
