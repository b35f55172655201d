//! How many escalations were missed, and how many were needless, from a reviewed sample.

use strum::VariantArray;

use super::Counters;
use crate::{
    rate::{Estimate, Rate},
    ticket::{Outcome, Ticket},
};

/// In each stratum, unless it has fewer tickets.
const LEAST_REVIEWS: u64 = 15;

/// A part of the closed tickets that is sampled by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Stratum {
    /// The bot closed it, and cited a source for all that it claimed.
    Cited,
    Uncited,
    Escalated,
}

impl Stratum {
    /// A success that was withdrawn stays with the bot's, since that is where a miss would be.
    pub fn of(ticket: &Ticket) -> Option<Self> {
        match ticket.record.reviewed_as.unwrap_or(ticket.own_outcome()) {
            Outcome::Open | Outcome::Uncounted => None,
            Outcome::Escalated => Some(Self::Escalated),
            _ if ticket.record.spoke_uncited => Some(Self::Uncited),
            _ => Some(Self::Cited),
        }
    }

    fn size(self, counters: &Counters) -> f64 {
        counters.get(&format!("stratum:{self}")) as f64
    }

    /// Of those reviewed, how many needed a human.
    fn needed(self, counters: &Counters) -> Rate {
        let [needed, unneeded] =
            ["needed", "unneeded"].map(|verdict| counters.get(&format!("{verdict}:{self}")) as u64);
        Rate { count: needed, of: needed + unneeded }
    }

    fn reviews_lacking(self, counters: &Counters) -> u64 {
        LEAST_REVIEWS.saturating_sub(self.needed(counters).of).min(self.left_to_review(counters))
    }

    pub fn left_to_review(self, counters: &Counters) -> u64 {
        let erased = counters.get(&format!("erased_unreviewed:{self}")) as u64;
        (self.size(counters) as u64).saturating_sub(erased + self.needed(counters).of)
    }

    /// The order in which to draw from them: those that lack reviews, and then the least reviewed for
    /// their weight. Misses are rare and count for much, and are likeliest where nothing was cited.
    pub fn by_need(counters: &Counters) -> Vec<Self> {
        let weight = |stratum: Self| {
            stratum.size(counters) * if stratum == Self::Uncited { 3.0 } else { 1.0 }
        };
        let key = |stratum: &Self| {
            (
                stratum.reviews_lacking(counters) == 0,
                (stratum.needed(counters).of as f64 / weight(*stratum).max(1.0) * 1e9) as u64,
            )
        };
        let mut strata = Self::VARIANTS.to_vec();
        strata.retain(|stratum| stratum.left_to_review(counters) > 0);
        strata.sort_by_key(key);
        strata
    }

    /// How many of all its tickets needed a human: the estimate, and how far below and above the truth may be.
    fn needing(self, counters: &Counters) -> [f64; 3] {
        let (size, rate) = (self.size(counters), self.needed(counters));
        let Some(Estimate { percent, low, high }) = rate.estimate() else { return [size / 2.0; 3] };
        // What has been reviewed is known, and no longer uncertain.
        let unknown = (1.0 - rate.of as f64 / size).max(0.0).sqrt();
        [percent, (percent - low) * unknown, (high - percent) * unknown]
            .map(|percent| size * percent / 100.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    pub reviews: u64,
    /// How many more are needed before there is a figure.
    pub lacking: u64,
    /// Correct escalations over correct and missed ones.
    pub accuracy: Option<Estimate>,
    /// The share of escalations that needed no human.
    pub needless: Option<Estimate>,
}

impl Accuracy {
    pub fn of(counters: &Counters) -> Self {
        let strata = Stratum::VARIANTS.iter();
        let lacking = strata.clone().map(|stratum| stratum.reviews_lacking(counters)).sum();
        let [cited, uncited, correct] = [Stratum::Cited, Stratum::Uncited, Stratum::Escalated]
            .map(|stratum| stratum.needing(counters));
        let missed =
            [cited[0] + uncited[0], cited[1].hypot(uncited[1]), cited[2].hypot(uncited[2])];
        let of_escalated = |needed: f64| 100.0 - 100.0 * needed / Stratum::Escalated.size(counters);
        let needless = Estimate {
            percent: of_escalated(correct[0]),
            low: of_escalated(correct[0] + correct[2]),
            high: of_escalated(correct[0] - correct[1]),
        };
        let reviews = strata.map(|stratum| stratum.needed(counters).of).sum();
        let is_enough = lacking == 0 && reviews > 0;
        Self {
            reviews,
            accuracy: (is_enough && correct[0] + missed[0] > 0.0).then(|| share(correct, missed)),
            needless: Some(needless).filter(|needless| is_enough && needless.percent.is_finite()),
            lacking,
        }
    }
}

/// `part / (part + rest)`. Its interval holds each share `s` for which `(1 - s) part - s rest` may be
/// zero, by the method of variance estimates recovery (Donner and Zou, 2012).
fn share(
    [part, part_below, part_above]: [f64; 3],
    [rest, rest_below, rest_above]: [f64; 3],
) -> Estimate {
    let point = part / (part + rest);
    let is_plausible = |s: &f64| {
        let (of_part, of_rest) =
            if *s < point { (part_below, rest_above) } else { (part_above, rest_below) };
        ((1.0 - s) * part - s * rest).abs() <= ((1.0 - s) * of_part).hypot(s * of_rest)
    };
    let plausible =
        (0..=1000).map(|thousandths| f64::from(thousandths) / 1000.0).filter(is_plausible);
    let (low, high) = plausible.fold((point, point), |(low, high), s| (low.min(s), high.max(s)));
    Estimate { percent: 100.0 * point, low: 100.0 * low, high: 100.0 * high }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Reviews a population with known truth as the review page would. Returns whether each interval held it.
    fn review(
        random: &mut fastrand::Rng,
        population: [(u64, u64); 3],
        reviews: usize,
    ) -> [bool; 2] {
        let mut counters = Counters::default();
        let mut count = |name: String, amount: u64| {
            counters.add_all(&serde_json::from_value(json!({name: amount})).unwrap(), 1);
            counters.clone()
        };
        let mut known = Counters::default();
        for (stratum, (size, _)) in Stratum::VARIANTS.iter().zip(population) {
            known = count(format!("stratum:{stratum}"), size);
        }
        let mut left = population;
        for _ in 0..reviews {
            let stratum = Stratum::by_need(&known)[0];
            let (size, needing) = &mut left[stratum as usize];
            let needed = random.u64(..*size) < *needing;
            (*size, *needing) = (*size - 1, *needing - u64::from(needed));
            known = count(format!("{}:{stratum}", if needed { "needed" } else { "unneeded" }), 1);
        }
        let [cited, uncited, correct] = population.map(|(_, needing)| needing as f64);
        let truths = [
            100.0 * correct / (cited + uncited + correct),
            100.0 - 100.0 * correct / population[2].0 as f64,
        ];
        let found = Accuracy::of(&known);
        [(found.accuracy, truths[0]), (found.needless, truths[1])]
            .map(|(estimate, truth)| estimate.is_some_and(|e| (e.low..=e.high).contains(&truth)))
    }

    #[test]
    fn the_intervals_cover_the_truth_about_95_times_in_100() {
        const RUNS: usize = 300;
        let mut random = fastrand::Rng::with_seed(7);
        for (population, reviews) in [
            ([(6000, 120), (800, 80), (3000, 2400)], 150),
            ([(600, 60), (0, 0), (300, 180)], 60),
            ([(300, 12), (60, 15), (140, 120)], 200),
        ] {
            let runs: Vec<_> =
                (0..RUNS).map(|_| review(&mut random, population, reviews)).collect();
            let covered =
                [0, 1].map(|figure| 100 * runs.iter().filter(|held| held[figure]).count() / RUNS);
            println!("{population:?}, {reviews} reviews: {covered:?}");
            assert!(covered.iter().all(|percent| (92..=98).contains(percent)), "{covered:?}");
        }
    }

    #[test]
    fn too_few_reviews_give_no_figure() {
        let counters = serde_json::from_value(json!({
            "stratum:cited": 900,
            "unneeded:cited": 40,
            "stratum:escalated": 100,
            "needed:escalated": 5,
        }))
        .unwrap();
        let found = Accuracy::of(&counters);
        assert_eq!((found.lacking, found.accuracy, found.needless), (10, None, None));
    }
}
