//! Keeps the library in step with its sources and with the database.

mod curator;
mod learning;
mod syncing;

pub use curator::Curator;
pub use learning::Studied;
pub use syncing::Syncing;
