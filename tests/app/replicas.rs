//! Several processes on one PostgreSQL.

use std::{sync::Arc, time::Duration};

use reqwest::Method;
use serde_json::json;
use tokio::sync::Notify;

use crate::support::{
    CLEAR,
    Database::{Postgres, Sqlite},
    Setup, UNKNOWN,
    api::{Response, text},
    chat::browse,
    cluster::Run,
    eventually,
    model::{Model, Provider, Step, say},
    services::{self, Redis},
    simcord::Simcord,
};

#[tokio::test]
#[ignore = "needs redis-server, and PostgreSQL's programs in BATON_TEST_POSTGRES_BIN"]
async fn nothing_is_lost_or_doubled_while_things_break() {
    Run { replicas: 3, customers: 6, messages: 300, faults: 7, lease: Duration::from_secs(2) }
        .check()
        .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at BATON_TEST_POSTGRES"]
async fn a_paused_replicas_turn_moves_and_it_cannot_commit_when_it_wakes() {
    let (model, thinking) = (Model::start(Provider::Anthropic), Arc::new(Notify::new()));
    let setup = model.setup(Postgres).await.set("BATON_TICKETS__LEASE", "4s");
    let (paused, other) = (setup.start(), setup.start());
    model.will([Step::Held(thinking.clone(), Box::new(say("Late."))), say("In time.")]);
    let ticket = paused.api.open("jo", CLEAR).await;
    model.until_asked(1).await;
    paused.process.signal("STOP");
    thinking.notify_one();
    assert!(text(&ticket.on(&other.api).reply_after(0).await["text"]).ends_with("In time."));

    paused.process.signal("TERM");
    paused.process.signal("CONT");
    assert!(paused.until_it_exits().success());
    assert_eq!(ticket.on(&other.api).senders().await, ["customer", "bot"]);
}

#[tokio::test]
#[ignore = "needs redis-server, and PostgreSQL at BATON_TEST_POSTGRES"]
async fn a_rate_limit_is_shared_while_redis_is_up_and_local_while_it_is_down() {
    let mut redis = Redis::start();
    let setup = Setup::new(Postgres)
        .await
        .set("BATON_REDIS_URL", redis.url())
        .set("BATON_LIMITS__MESSAGES_PER_MINUTE", 2);
    let servers = [setup.start(), setup.start()];
    for (customer, is_up, expected) in
        [("a", 1, [201, 201, 429, 429, 429]), ("b", 0, [201, 201, 201, 201, 429])]
    {
        let mut statuses = vec![];
        for server in servers.iter().cycle().take(5) {
            server.api.until_metric(&format!("baton_redis_up {is_up}")).await;
            statuses.push(
                server
                    .api
                    .post("/api/v1/tickets", json!({"customer": customer, "text": CLEAR}))
                    .await
                    .status,
            );
        }
        assert_eq!(statuses, expected);
        redis.stop();
    }
    assert!(String::from_utf8(setup.run(&["check"]).stdout).unwrap().contains("FAIL  redis"));
    redis.restart();
    servers[0].api.until_metric("baton_redis_up 1").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at BATON_TEST_POSTGRES"]
async fn one_replica_syncs_and_all_serve_its_knowledge_and_take_its_sign_ins() {
    let setup = Setup::new(Postgres)
        .await
        .set("BATON_KNOWLEDGE__PATH", "help")
        .set("BATON_KNOWLEDGE__SYNC_EVERY", "100ms")
        .set("BATON_LIMITS__ENABLED", false);
    setup.write("help/maps.txt", b"Maps fold flat.");
    let first = setup.start();
    // It has an older copy of the documents, and never looks at it again.
    let elsewhere = setup.in_another_folder();
    elsewhere.write("help/old.txt", b"Outdated.");
    let second = elsewhere.start();
    setup.write("help/zebras.txt", UNKNOWN.as_bytes());
    let page = format!("{}/desk/knowledge?q={UNKNOWN}", second.url);
    let cookie = first.manager().await;
    eventually("the shared index", async || {
        text(&Response::of(browse(Method::GET, &page, &cookie)).await.expect(200))
            .contains("zebras ·")
            .then_some(())
    })
    .await;
    assert!(!second.desk_page("/knowledge?q=outdated").await.contains("old ·"));
}

#[tokio::test]
#[ignore = "needs the Discord simulator, and PostgreSQL at BATON_TEST_POSTGRES"]
async fn the_discord_gateway_moves_to_another_replica_which_catches_up() {
    let discord = Simcord::start();
    let setup = discord.configure(Setup::new(Postgres).await).set("BATON_TICKETS__LEASE", "2s");
    let mut owner = setup.start();
    discord.until_connected().await;
    let other = setup.start();
    let before = discord.write("alice", discord.channel("support"), CLEAR).await;
    discord.post_with(&before, "Forgot password").await;
    other.api.ask(UNKNOWN).await;
    discord.post_with(discord.channel("queue"), UNKNOWN).await;

    owner.process.kill();
    let missed = discord.write("bob", discord.channel("support"), CLEAR).await;
    discord.post_with(&missed, "Forgot password").await;
    assert_eq!([discord.posts(&before).await.len(), discord.posts(&missed).await.len()], [1, 1]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL's programs in BATON_TEST_POSTGRES_BIN"]
async fn without_its_database_a_replica_is_alive_but_not_ready() {
    let postgres = services::Postgres::start();
    let server = Setup::new(Sqlite)
        .await
        .set("BATON_DATABASE_URL", postgres.url())
        .set("BATON_LOG", "off")
        .start();
    server.api.get("/readyz").await.expect(200);
    postgres.crash();
    assert_eq!(
        [server.api.get("/healthz").await.status, server.api.get("/readyz").await.status],
        [200, 503]
    );
    postgres.crash_and_restart();
    eventually("readiness", async || (server.api.get("/readyz").await.status == 200).then_some(()))
        .await;
}
