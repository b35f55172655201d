//! The figures that managers see. `docs/figures.md` defines them.

mod accuracy;
mod counters;
mod figures;
mod filter;
mod report;

pub use accuracy::{Accuracy, Stratum};
pub use counters::{Counters, Measure};
pub use figures::Figure;
pub use filter::{Filter, Grain};
pub use report::{Counts, Report, Slice};
