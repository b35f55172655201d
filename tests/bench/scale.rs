//! Pages, routes and commands, as the database grows.

use std::{sync::Arc, time::Instant};

use baton::{
    demo,
    store::{Changes, Store, Uncounted},
    ticket::{Customer, Input, Platform, Said, Ticket, TicketId, decide},
};
use jiff::Timestamp;
use reqwest::Method;

use crate::{
    report,
    support::{CLEAR, Database, Server, Setup, chat::browse},
};

const RUNS: usize = 21;

async fn setup(database: Database) -> (Setup, Store) {
    let setup = Setup::new(database)
        .await
        .set("BATON_KNOWLEDGE__SEARCH", "hybrid")
        .set("BATON_LIMITS__ENABLED", false);
    let setup = setup.with_file(include_str!("../../config/demo.toml"));
    let store = setup.store().await;
    (setup, store)
}

async fn add_queued(store: &Store, tickets: usize) {
    let settings = baton::config::Settings::default();
    let (rules, then) = (
        settings.rules(Arc::new(settings.routing().unwrap())),
        Timestamp::now() - jiff::SignedDuration::from_hours(1),
    );
    for first in (0..tickets).step_by(5000) {
        let (mut changes, mut batch) = (Changes::default(), vec![]);
        for number in first..tickets.min(first + 5000) {
            let mut ticket = Ticket::new(
                TicketId(uuid::Uuid::now_v7()),
                Customer::new(Platform::Api, &format!("q{number}")).unwrap(),
                then,
            );
            for input in [Input::Message(Said::label("Where is my order?")), Input::Escalate] {
                ticket = decide(&ticket, input, &rules, then).unwrap().ticket;
            }
            changes.insert_ticket(&ticket).unwrap();
            batch.push(Uncounted::new(ticket));
        }
        store.count(&batch, &settings.stats.zone, &mut changes).await.unwrap();
        let _ = store.commit(changes).await.unwrap();
    }
}

async fn turn(server: &Server, run: usize) {
    server.api.open(&format!("c{run}"), CLEAR).await.reply_after(1).await;
}

/// A year of tickets, of which 5,000 are queued.
pub async fn pages(database: Database, tickets: usize) {
    let (setup, store) = setup(database).await;
    let queued = (tickets / 20).min(5000);
    demo::Simulation {
        tickets: tickets - queued,
        days: 365,
        until: Timestamp::now(),
        with_logs: tickets <= 100_000,
    }
    .fill(&store)
    .await
    .unwrap();
    add_queued(&store, queued).await;
    println!("{database:?}, {tickets} tickets");
    let began = Instant::now();
    let server = setup.start();
    println!("  start: {:.0?}", began.elapsed());

    let (cookie, id) = (server.manager().await, server.api.ask(CLEAR).await.0.id);
    let pages = [
        "",
        &format!("/tickets/{id}"),
        "/dashboard",
        "/dashboard?from=",
        "/dashboard.csv",
        "/dashboard/tickets?of=withdrawn",
        "/review",
        "/gaps",
        "/search?q=refund",
        "/search?q=nowhere",
        "/knowledge",
        "/team",
        "/audit",
    ];
    for page in pages {
        let requests =
            (0..RUNS).map(|_| browse(Method::GET, &format!("{}/desk{page}", server.url), &cookie));
        let mut requests = requests.collect::<Vec<_>>().into_iter();
        report(&format!("  /desk{page:.32}"), RUNS, async |_| {
            drop(
                requests
                    .next()
                    .unwrap()
                    .send()
                    .await
                    .unwrap()
                    .error_for_status()
                    .unwrap()
                    .bytes()
                    .await,
            )
        })
        .await;
    }
    for route in ["/api/v1/stats", "/metrics", "/api/v1/customers/customer"] {
        report(&format!("  {route}"), RUNS, async |_| {
            drop(server.api.get(route).await.expect(200))
        })
        .await;
    }
    report("  a turn", 201, async |run| turn(&server, run).await).await;
    let reload = async {
        loop {
            server.api.stats().await;
        }
    };
    tokio::select! {
        () = report("  a turn, while the figures are read without pause", 201, async |run| turn(&server, 1000 + run).await) => {}
        () = reload => {}
    }
    for command in [&["stats"][..], &["export", "customer"], &["sign-in"], &["check"]] {
        report(&format!("  baton {}", command[0]), 3, async |_| {
            assert!(server.setup.run(command).status.success())
        })
        .await;
    }
}

pub async fn waiting() {
    for tickets in [0, 1_000_000] {
        let (setup, store) = setup(Database::Sqlite).await;
        add_queued(&store, tickets).await;
        let server = setup.start();
        report(&format!("A turn beside {tickets} waiting tickets"), 2001, async |run| {
            turn(&server, run).await
        })
        .await;
        println!("  resident: {} MB", server.resident_megabytes());
    }
}
