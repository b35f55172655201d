//! Nothing is lost or doubled, wherever the process dies.
//!
//! A step is a SQL statement, or a line of the runtime's debug log: a commit, a finished turn, a
//! send. Each test runs its story once for every step, with a server that aborts right after it.
//! That server is this test program again, since the real one has no way to be made to crash.

use std::{
    path::Path,
    sync::atomic::{AtomicI64, Ordering},
};

use reqwest::Method;
use serde_json::{Value, json};
use tracing::Level;
use tracing_subscriber::{Layer, filter::Targets, layer::Context, prelude::*};

use crate::support::{
    Database, Server, Setup, UNKNOWN, VAGUE,
    api::{Response, Ticket, choice, text},
    eventually,
    simcord::Simcord,
};

const LAST_STEP: &str = "BATON_TEST_LAST_STEP";
/// Steps count from when this file exists, so that those of starting up are left out.
const COUNTING: &str = "counting";

on_both_databases!(an_api_ticket_survives_a_crash_at_every_step);

struct Fuse(AtomicI64);

impl<S: tracing::Subscriber> Layer<S> for Fuse {
    fn on_event(&self, _: &tracing::Event<'_>, _: Context<'_, S>) {
        if Path::new(COUNTING).exists() && self.0.fetch_sub(1, Ordering::SeqCst) == 1 {
            std::process::abort();
        }
    }
}

/// Does not return if this process was started to be the server that crashes.
async fn serve_if_doomed() {
    let Ok(steps) = std::env::var(LAST_STEP) else { return };
    let steps_only =
        Targets::new().with_targets([("baton", Level::DEBUG), ("sqlx::query", Level::DEBUG)]);
    tracing_subscriber::registry()
        .with(Fuse(AtomicI64::new(steps.parse().unwrap())).with_filter(steps_only))
        .init();
    baton::cli::serve(baton::config::load(None, std::env::vars()).unwrap()).await.unwrap();
    std::process::exit(0);
}

struct Doomed {
    server: Server,
    crashed: bool,
}

impl Doomed {
    fn start(setup: &Setup, last_step: i64) -> Self {
        let setup =
            setup.clone().set("BATON_TICKETS__LEASE", "600ms").set("BATON_LIMITS__ENABLED", false);
        let mut command = setup.command(std::env::current_exe().unwrap());
        let this_test = std::thread::current().name().unwrap().to_owned();
        command.args(["--exact", &this_test, "--include-ignored", "--nocapture"]);
        command.env(LAST_STEP, last_step.to_string());
        std::fs::remove_file(setup.path(COUNTING)).ok();
        let server = setup.start_as(command);
        std::fs::write(setup.path(COUNTING), "").unwrap();
        Self { server, crashed: false }
    }

    fn restart_if_dead(&mut self) {
        if self.server.process.0.try_wait().unwrap().is_some() {
            assert!(!std::mem::replace(&mut self.crashed, true), "the restarted server died too");
            self.server.crash_and_restart();
        }
    }

    /// As a careful client does: sends again, under the same key, only what got no response.
    async fn call(&mut self, method: Method, path: &str, body: Value) -> Value {
        let key = uuid::Uuid::new_v4().to_string();
        let response = eventually(path, async || {
            self.restart_if_dead();
            let request =
                self.server.api.request(method.clone(), path).header("Idempotency-Key", &key);
            Response::attempt(request.json(&body)).await.ok()
        });
        let Response { status, body } = response.await;
        assert!(status < 300, "{body}");
        body
    }

    async fn next_message(&mut self, ticket: &str, after: &Value) -> Value {
        let path = format!("{ticket}/messages?after={after}&wait=20");
        self.call(Method::GET, &path, json!({})).await["messages"][0].clone()
    }

    /// Whether it crashed, and a server that will not.
    fn finish(mut self) -> (bool, Server) {
        self.server.crash_and_restart();
        (self.crashed, self.server)
    }
}

async fn an_api_ticket_survives_a_crash_at_every_step(database: Database) {
    serve_if_doomed().await;
    let setup = Setup::new(database).await;
    for step in 1.. {
        let mut doomed = Doomed::start(&setup, step);
        let opened = doomed
            .call(Method::POST, "/api/v1/tickets", json!({"customer": "c", "text": VAGUE}))
            .await;
        let path = format!("/api/v1/tickets/{}", text(&opened["id"]));
        let asked = doomed.next_message(&path, &json!(1)).await;
        let chosen =
            doomed.call(Method::POST, &format!("{path}/answers"), choice(&asked, UNKNOWN)).await;
        doomed.next_message(&path, &chosen["seq"]).await;

        let (crashed, server) = doomed.finish();
        let ticket = Ticket::new(&server.api, text(&opened["id"]));
        assert_eq!(ticket.senders().await, ["customer", "bot", "customer", "bot"], "step {step}");
        let stats = server.api.stats().await;
        assert_eq!((&stats["tickets"], &stats["escalated"]), (&json!(step), &json!(step)));
        if !crashed {
            return assert!(step > 20, "only {step} steps were counted");
        }
    }
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_discord_ticket_survives_a_crash_at_every_step() {
    serve_if_doomed().await;
    let discord = Simcord::start();
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let setup = discord
        .configure(Setup::new(Database::Sqlite).await)
        .set("BATON_TICKETS__MERGE_WITHIN", "1ms");
    for step in 1..400 {
        let mut doomed = Doomed::start(&setup, step);
        let thread = discord.write("alice", support, UNKNOWN).await;
        eventually(&format!("the notice and the card at step {step}"), async || {
            doomed.restart_if_dead();
            let cards = discord.posts(queue).await.len() as i64;
            (cards >= step && !discord.posts(&thread).await.is_empty()).then_some(())
        })
        .await;
        eventually("an empty outbox", async || {
            let metrics = doomed.call(Method::GET, "/metrics", json!({})).await;
            text(&metrics).contains("baton_outbox_size 0").then_some(())
        })
        .await;

        assert_eq!(discord.posts(&thread).await.len(), 1, "step {step}");
        assert_eq!(discord.posts(queue).await.len() as i64, step);
        // Or each start would take more steps to catch up, and the crash would never get past them.
        discord
            .call(Method::DELETE, &format!("/api/v10/channels/{thread}"), None)
            .await
            .expect(200);
        if !doomed.crashed {
            return assert!(step > 30, "only {step} steps were counted");
        }
    }
    panic!("the story never ran to its end");
}
