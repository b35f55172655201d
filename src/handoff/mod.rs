//! What a human gets when they take a ticket over, and how it finds the right one.

mod card;
mod hours;
mod routing;
mod rule;
mod settings;
mod summary;
mod team;
#[cfg(test)]
mod tests;
mod tried;

pub use card::{Background, Card};
pub use hours::Hours;
pub use routing::Routing;
pub use rule::Traits;
pub use settings::{Queue, Settings};
pub use team::{Member, Role, choose};
