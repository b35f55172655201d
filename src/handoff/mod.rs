//! What a human gets when they take a ticket over.

mod card;
mod summary;

pub use card::Card;
