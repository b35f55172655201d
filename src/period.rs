use std::time::Duration;

use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::Deserialize;

const LONGEST: SignedDuration = SignedDuration::from_hours(100 * 365 * 24);

/// A length of time above zero, written like `3s`, `48h` or `2 days`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Period(SignedDuration);

impl Period {
    pub const fn seconds(seconds: i64) -> Self {
        Self(SignedDuration::from_secs(seconds))
    }

    pub fn get(self) -> Duration {
        self.0.unsigned_abs()
    }

    pub fn signed(self) -> SignedDuration {
        self.0
    }
}

impl TryFrom<String> for Period {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let span = text.trim().to_lowercase().parse::<Span>();
        span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()))
            .ok()
            .filter(|duration| duration.is_positive() && *duration <= LONGEST)
            .map(Self)
            .ok_or_else(|| {
                format!("{text:?} is not a length of time such as \"30s\", \"48h\" or \"2d\"")
            })
    }
}
