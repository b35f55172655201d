//! What managers are given: totals, reviews, gaps and the digest.

mod counting;
mod digest;
mod gaps;
mod review;

pub use gaps::Gap;
