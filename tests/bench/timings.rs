//! Timings of the real binary. `cargo bench -- NAME` runs one of them.
#![allow(clippy::unwrap_used)]

#[path = "../app/support/mod.rs"]
#[allow(dead_code, unused_macros, unused_imports)]
mod support;

mod delivery;

use std::time::{Duration, Instant};

#[tokio::main]
async fn main() {
    let names: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |name: &str| names.is_empty() || names.iter().any(|given| given == name);
    if wanted("slack") {
        delivery::slack().await;
    }
    if wanted("discord") {
        delivery::discord().await;
    }
}

async fn report(what: &str, runs: usize, mut work: impl AsyncFnMut(usize)) {
    let mut times: Vec<Duration> = vec![];
    for run in 0..runs {
        let began = Instant::now();
        work(run).await;
        times.push(began.elapsed());
    }
    times.sort();
    println!(
        "{what}: median {:.1?}, p95 {:.1?}, of {runs}",
        times[runs / 2],
        times[runs * 95 / 100]
    );
}
