//! Baton, a support bot. `docs/architecture.md` maps these modules and says which may use which.

pub mod agent;
pub mod channel;
pub mod cli;
pub mod config;
pub mod demo;
pub mod handoff;
pub mod html;
pub mod knowledge;
pub mod memory;
pub mod model;
pub mod peers;
pub mod period;
pub mod rate;
pub mod runtime;
pub mod stats;
pub mod store;
pub mod ticket;
pub mod web;
pub mod wording;
pub mod words;

/// Declares a regular expression that is compiled on first use.
macro_rules! pattern {
    ($(#[$doc:meta])* $name:ident = $source:expr) => {
        $(#[$doc])*
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new($source).expect("a literal pattern is valid")
        });
    };
}
use pattern;

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        ..Default::default()
    }
}
