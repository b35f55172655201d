//! Lets the known questions nearest to a query vote, by kernel ridge regression among just those.
//!
//! Near copies of one question share one vote, and an unanswerable neighbour takes votes from the
//! entries around it. Nothing is trained beforehand, so an example counts, or stops counting, at once.

use std::cell::RefCell;

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{
    Query, Texts,
    grams::{self, Grams, KINDS},
};
use crate::knowledge::Vector;

const VOTERS: usize = 64;
/// How much meaning counts against spelling.
const MEANING: f32 = 0.65;
/// How fast a vote falls off with unlikeness.
const SHARPNESS: f32 = 2.0;
const RIDGE: f32 = 0.3;

thread_local! {
    static TABLE: RefCell<Box<[f32; KINDS]>> = RefCell::new(vec![0.0; KINDS].try_into().expect("it has that length"));
}

#[derive(Default, Serialize, Deserialize)]
pub struct Questions {
    pub texts: Texts,
    /// For each kind of gram, how many questions have it. Empty if there are none.
    frequencies: Vec<u32>,
}

pub struct Neighbour<'a> {
    /// `None` for a question that nothing should answer.
    pub entry: Option<u32>,
    pub text: &'a str,
    pub vector: &'a Vector,
}

impl Questions {
    pub fn new(questions: Vec<(&str, Vector)>) -> Self {
        let mut frequencies = vec![0; if questions.is_empty() { 0 } else { KINDS }];
        for (kind, _) in questions.iter().flat_map(|(text, _)| grams::counts(text)) {
            frequencies[usize::from(kind)] += 1;
        }
        Self { texts: Texts::new(questions.into_iter()), frequencies }
    }

    pub(super) fn nearest(&self, query: &Query) -> impl Iterator<Item = (usize, &Vector)> {
        let rows = self.texts.best(&query.text, &query.vector, MEANING, VOTERS);
        rows.into_iter().map(|(row, _)| (row, &self.texts.vectors[row]))
    }
}

type Point<'a> = (Grams, &'a Vector);

fn likeness<'a>(
    (grams, vector): &Point,
    others: impl Iterator<Item = &'a Point<'a>> + Clone,
) -> Vec<f32> {
    let spelling =
        TABLE.with_borrow_mut(|table| grams.cosines(others.clone().map(|(grams, _)| grams), table));
    let meaning = if vector.is_empty() { 0.0 } else { MEANING };
    others
        .zip(spelling)
        .map(|((_, other), spelling)| meaning * vector.cosine(other) + (1.0 - meaning) * spelling)
        .collect()
}

/// Each voter's entry, vote, and likeness to the query. `known` says how rare each gram is.
pub fn votes(
    query: &Query,
    candidates: Vec<Neighbour>,
    known: [&Questions; 2],
) -> Vec<(Option<u32>, f32, f32)> {
    let all = known.iter().map(|known| known.texts.vectors.len()).sum::<usize>() as f32;
    let rarity = |kind| {
        let with: u32 =
            known.iter().filter_map(|known| known.frequencies.get(usize::from(kind))).sum();
        ((1.0 + all) / (1.0 + with as f32)).ln() + 1.0
    };
    let points: Vec<Point> =
        candidates.iter().map(|one| (Grams::new(one.text, rarity), one.vector)).collect();
    let to_query = likeness(&(Grams::new(&query.text, rarity), &query.vector), points.iter());
    let mut voters: Vec<_> = (0..candidates.len()).collect();
    voters.sort_by(|a, b| to_query[*b].total_cmp(&to_query[*a]));
    voters.truncate(VOTERS);

    // It is zero for texts with nothing in common, so that a lone entry gets no vote for being alone.
    let kernel = |likeness: f32| ((SHARPNESS * likeness).exp() - 1.0) / (SHARPNESS.exp() - 1.0);
    let mut between = DMatrix::from_diagonal_element(voters.len(), voters.len(), 1.0 + RIDGE);
    for (row, voter) in voters.iter().enumerate() {
        for (column, likeness) in
            likeness(&points[*voter], voters[..row].iter().map(|earlier| &points[*earlier]))
                .into_iter()
                .enumerate()
        {
            between[(row, column)] = kernel(likeness);
        }
    }
    let Some(factors) = between.cholesky() else { return vec![] };
    let votes = factors.solve(&DVector::from_iterator(
        voters.len(),
        voters.iter().map(|voter| kernel(to_query[*voter])),
    ));
    voters
        .iter()
        .zip(&votes)
        .map(|(voter, vote)| (candidates[*voter].entry, *vote, to_query[*voter]))
        .collect()
}

/// For each text, the positions of the others that are at least this alike.
pub fn alike<'a>(
    texts: impl Iterator<Item = (&'a str, &'a Vector)>,
    least: f32,
) -> Vec<Vec<usize>> {
    let points: Vec<Point> =
        texts.map(|(text, vector)| (Grams::new(text, |_| 1.0), vector)).collect();
    let others = |(own, point)| {
        let all = likeness(point, points.iter()).into_iter().enumerate();
        all.filter(|(other, likeness)| *other != own && *likeness >= least)
            .map(|(other, _)| other)
            .collect()
    };
    points.iter().enumerate().map(others).collect()
}
