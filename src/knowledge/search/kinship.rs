//! Whether customers are writing about the same thing, whatever the knowledge base holds.

use super::{Query, neighbours};

/// With and without embeddings.
fn least_likeness(query: &Query) -> f32 {
    if query.vector.is_empty() { 0.45 } else { 0.5 }
}

fn kin(queries: &[&Query], least: f32) -> Vec<Vec<usize>> {
    neighbours::alike(queries.iter().map(|query| (query.text.as_str(), &query.vector)), least)
}

pub fn is_the_same_matter(one: &Query, other: &Query) -> bool {
    !kin(&[one, other], least_likeness(one))[0].is_empty()
}

/// Closer than the same matter: what answers one answers the other.
pub fn is_the_same_question(one: &Query, other: &Query) -> bool {
    const LEAST_LIKENESS: f32 = 0.7;
    !kin(&[one, other], LEAST_LIKENESS)[0].is_empty()
}

/// Their positions, the largest group first. Each group begins with the one that all the others are like.
pub fn groups(queries: &[&Query]) -> Vec<Vec<usize>> {
    let least = queries.first().map_or(1.0, |query| least_likeness(query));
    let mut left: Vec<_> = kin(queries, least).into_iter().enumerate().collect();
    let mut groups = vec![];
    while let Some((centre, others)) = left.iter().rev().max_by_key(|(_, others)| others.len()) {
        let group: Vec<_> = [*centre].into_iter().chain(others.iter().copied()).collect();
        let mut taken = vec![false; queries.len()];
        group.iter().for_each(|at| taken[*at] = true);
        left.retain(|(at, _)| !taken[*at]);
        left.iter_mut().for_each(|(_, others)| others.retain(|at| !taken[*at]));
        groups.push(group);
    }
    groups
}
