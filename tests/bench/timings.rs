//! Timings of the real binary. `cargo bench -- NAME` runs one of them.
#![allow(clippy::unwrap_used)]

#[path = "../app/support/mod.rs"]
#[allow(dead_code, unused_macros, unused_imports)]
mod support;

mod delivery;
mod knowledge;
mod scale;

use std::time::{Duration, Instant};

use support::{
    Database::{Postgres, Sqlite},
    cluster::Run,
};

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
    for passages in
        [1000, 50_000].into_iter().filter(|passages| wanted(&format!("passages-{passages}")))
    {
        knowledge::at(passages).await;
    }
    for (name, database) in [("sqlite", Sqlite), ("postgres", Postgres)] {
        for tickets in [1000, 100_000, 1_000_000]
            .into_iter()
            .filter(|tickets| wanted(&format!("{name}-{tickets}")))
        {
            scale::pages(database, tickets).await;
        }
    }
    let run = Run {
        replicas: 3,
        customers: 64,
        messages: 100_000,
        faults: 105,
        lease: Duration::from_secs(8),
    };
    for replicas in [1, 3].into_iter().filter(|_| wanted("replicas")) {
        Run { replicas, messages: 10_000, faults: 0, ..run }.check().await;
    }
    if wanted("faults") {
        run.check().await;
    }
    if wanted("waiting") {
        scale::waiting().await;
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

impl support::Server {
    fn resident_megabytes(&self) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.0.id())).unwrap();
        status
            .split_once("VmRSS:")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
            / 1024
    }
}
