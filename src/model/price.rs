//! From tokens to money.

use serde::Deserialize;

use super::Settings;

/// One pass of the model over a prompt. The three kinds of input do not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
}

impl Usage {
    pub fn prompt(&self) -> u64 {
        self.input + self.cache_read + self.cache_write
    }
}

/// US dollars for a million tokens, which is also millionths of a dollar for one.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    input: f64,
    output: f64,
    cache_read: Option<f64>,
}

/// For the five-minute cache, the only one that Baton uses.
const CACHE_WRITE_FACTOR: f64 = 1.25;
const SONNET: Prices = Prices { input: 2.0, output: 10.0, cache_read: Some(0.1) };

impl Settings {
    pub fn price_is_known(&self) -> bool {
        self.prices(0).is_some()
    }

    /// In millionths of a dollar. An unknown model is charged like Sonnet, so that limits still hold.
    pub fn cost(&self, usage: Usage) -> i64 {
        let Prices { input, output, cache_read } = self.prices(usage.prompt()).unwrap_or(SONNET);
        let cost = usage.input as f64 * input
            + usage.cache_write as f64 * input * CACHE_WRITE_FACTOR
            + usage.cache_read as f64 * cache_read.unwrap_or(input)
            + usage.output as f64 * output;
        cost.round() as i64
    }

    fn prices(&self, prompt_tokens: u64) -> Option<Prices> {
        let listed = |input, output, cache_read| {
            Some(Prices { input, output, cache_read: Some(cache_read) })
        };
        self.prices.or(match self.name() {
            "claude-sonnet-5-6" => Some(SONNET),
            "claude-opus-5-6" => listed(4.0, 20.0, 0.2),
            "claude-haiku-5-5" if prompt_tokens > 100_000 => listed(0.5, 2.5, 0.05),
            "claude-haiku-5-5" => listed(0.1, 0.5, 0.01),
            _ => None,
        })
    }
}
