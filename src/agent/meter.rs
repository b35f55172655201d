//! Adds up a turn's model calls. It outlives the turn, since a dropped turn is billed too.

use parking_lot::Mutex;
use serde_json::Value;

use crate::{
    model::{Completion, Settings, Stop, Usage},
    ticket::Spend,
};

pub struct Meter {
    /// Millionths of a dollar that the limits still allow.
    allowance: Option<i64>,
    /// What is known, and a guess for the call that is under way.
    spent: Mutex<(Spend, Option<i64>)>,
}

impl Meter {
    pub fn new(allowance: Option<i64>) -> Self {
        Self { allowance, spent: Mutex::default() }
    }

    /// `None` if no call was made.
    pub fn total(self) -> Option<Spend> {
        let (mut spend, unfinished) = self.spent.into_inner();
        spend.micros += unfinished.unwrap_or(0);
        (spend.calls > 0).then_some(spend)
    }

    pub(super) fn begin_call(&self, most_calls: u32, guess: i64) -> anyhow::Result<()> {
        let (spend, unfinished) = &mut *self.spent.lock();
        anyhow::ensure!(spend.calls < most_calls, "the turn reached limits.calls_per_turn");
        anyhow::ensure!(
            self.allowance.is_none_or(|left| spend.micros < left),
            "a spending limit is reached"
        );
        spend.calls += 1;
        *unfinished = Some(guess);
        Ok(())
    }

    pub(super) fn end_call(&self, completion: Option<&Completion>, prices: &Settings) {
        let (spend, unfinished) = &mut *self.spent.lock();
        let guess = unfinished.take().unwrap_or(0);
        let Some(completion) = completion else { return };
        if completion.usage.is_empty() {
            spend.micros += guess;
        }
        for usage in &completion.usage {
            spend.input_tokens += usage.input;
            spend.cache_read_tokens += usage.cache_read;
            spend.cache_write_tokens += usage.cache_write;
            spend.output_tokens += usage.output;
            spend.micros += prices.cost(*usage);
        }
        if completion.stop == Stop::Compacted {
            spend.compactions += 1;
            let shortened = |usage: &Usage| {
                (usage.input + usage.cache_read + usage.cache_write).saturating_sub(usage.output)
            };
            spend.compacted_tokens += completion.usage.iter().map(shortened).max().unwrap_or(0);
        }
        spend.applied_edits.extend_from_slice(&completion.applied_edits);
    }

    pub(super) fn note_edit(&self, edit: Value) {
        self.spent.lock().0.applied_edits.push(edit);
    }
}
