//! A share of a sample, with the interval that the sample allows.

use std::fmt;

use serde::{Deserialize, Serialize};

/// For 95% confidence.
const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub count: u64,
    pub of: u64,
}

/// In percent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Estimate {
    pub percent: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    pub fn count(&mut self, holds: bool) {
        self.count += u64::from(holds);
        self.of += 1;
    }

    /// Wilson's interval. `None` for an empty sample.
    pub fn estimate(self) -> Option<Estimate> {
        let (size, share) = (self.of as f64, self.count as f64 / self.of as f64);
        let centre = (self.count as f64 + Z * Z / 2.0) / (size + Z * Z);
        let margin = Z * (size * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (size + Z * Z);
        (self.of > 0).then(|| Estimate {
            percent: 100.0 * share,
            low: 100.0 * (centre - margin).max(0.0),
            high: 100.0 * (centre + margin).min(1.0),
        })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.estimate() {
            Some(Estimate { percent, low, high }) => {
                write!(f, "{percent:.1}% ({low:.1} to {high:.1}; {} of {})", self.count, self.of)
            }
            None => write!(f, "none to count"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(Rate { count: 81, of: 263 }.to_string(), "30.8% (25.5 to 36.6; 81 of 263)");
        assert_eq!(Rate { count: 0, of: 20 }.to_string(), "0.0% (0.0 to 16.1; 0 of 20)");
    }
}
