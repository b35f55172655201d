//! Stored data: backups, the move to PostgreSQL, and every released format.
//!
//! The fixtures hold an open question and a queued ticket. Never change one: add another.

use reqwest::Method;
use serde_json::json;
use sqlx::{Connection, PgConnection, SqliteConnection};

use crate::support::{
    CLEAR,
    Database::{self, Postgres, Sqlite},
    Server, Setup,
    api::{Response, Ticket, seq, text},
    server::fresh_postgres,
};

on_both_databases!(format_1_opens_and_resumes);

const FORMAT_1: &[u8] = include_bytes!("data/format-1.db");

async fn resume(server: &Server) {
    let ticket_of = async |customer| {
        Ticket::new(
            &server.api,
            text(
                &server.api.get(&format!("/api/v1/customers/{customer}")).await.expect(200)["tickets"]
                    [0]["id"],
            ),
        )
    };
    let (asking, queued) = (ticket_of("asking").await, ticket_of("queued").await);
    let chosen =
        asking.choose(&asking.reply_after(0).await, "Refund for a damaged item").await.expect(202);
    assert_eq!(asking.reply_after(seq(&chosen)).await["sources"][0]["id"], "refund-damaged");
    assert_eq!(queued.card().await["facts"][0]["text"], "55120");
    queued.post("/claim", json!({"agent": "Ann"})).await.expect(200);
    let stats = server.api.stats().await;
    assert_eq!([&stats["open"], &stats["confirmed"], &stats["escalated"]], [1, 1, 1]);
}

async fn format_1_opens_and_resumes(database: Database) {
    let mut setup = Setup::new(Sqlite).await;
    if database == Postgres {
        let url = fresh_postgres().await;
        sqlx::raw_sql(include_str!("data/format-1.sql"))
            .execute(&mut PgConnection::connect(&url).await.unwrap())
            .await
            .unwrap();
        setup = setup.set("BATON_DATABASE_URL", url);
    } else {
        setup.write("baton-data/baton.db", FORMAT_1);
    }
    resume(&setup.start()).await;
}

#[tokio::test]
async fn a_backup_made_while_serving_restores() {
    let setup = Setup::new(Sqlite).await;
    setup.write("baton-data/baton.db", FORMAT_1);
    let server = setup.start();
    let (recent, _) = server.api.ask("Hello").await;
    recent.post("/spam", json!({"agent": "Ann"})).await.expect(200);
    assert!(setup.run(&["backup", "copy.db"]).status.success());
    assert!(setup.failure(&["backup", "copy.db"]).contains("exists already"));

    let elsewhere = Setup::new(Sqlite).await;
    elsewhere.write("baton-data/baton.db", &std::fs::read(setup.path("copy.db")).unwrap());
    let restored = elsewhere.start();
    resume(&restored).await;
    assert_eq!(recent.on(&restored.api).messages().await, recent.messages().await);
}

#[tokio::test]
#[ignore = "needs PostgreSQL at BATON_TEST_POSTGRES"]
async fn sqlite_moves_to_postgres_once_and_not_while_it_serves() {
    let (on_sqlite, odd) = (Setup::new(Sqlite).await, "nul \0 quote ' \" \\u0000 😀");
    on_sqlite.write("baton-data/baton.db", FORMAT_1);
    let (server, on_postgres) =
        (on_sqlite.start(), on_sqlite.clone().set("BATON_DATABASE_URL", fresh_postgres().await));
    let (ticket, _) = server.api.ask(odd).await;
    ticket.post("/spam", json!({"agent": "Ann"})).await.expect(200);
    server.desk_post("/knowledge/corrections", &[("q", odd), ("entry", "")]).await.expect(303);
    assert!(on_postgres.failure(&["migrate"]).contains("another `baton serve`"));

    drop(server);
    assert!(on_postgres.failure(&[]).contains("Bring them along with `baton migrate`"));
    assert!(on_sqlite.failure(&["migrate"]).contains("set database_url"));
    assert!(on_postgres.run(&["migrate"]).status.success());
    assert!(on_postgres.failure(&["migrate"]).contains("Move into an empty database"));
    let moved = on_postgres.start();
    resume(&moved).await;
    assert_eq!(ticket.on(&moved.api).messages().await[0]["text"], odd);
}

#[tokio::test]
async fn a_newer_database_is_refused_and_only_serving_upgrades_an_older_one() {
    let setup = Setup::new(Sqlite).await;
    setup.write("baton-data/baton.db", FORMAT_1);
    let mut file = SqliteConnection::connect(setup.path("baton-data/baton.db").to_str().unwrap())
        .await
        .unwrap();
    sqlx::raw_sql("INSERT INTO _sqlx_migrations SELECT 9999, description, installed_on, success, checksum, 0 FROM _sqlx_migrations LIMIT 1").execute(&mut file).await.unwrap();
    assert!(setup.failure(&[]).contains("written by a newer version of Baton"));

    sqlx::raw_sql("DELETE FROM _sqlx_migrations WHERE version > 1")
        .execute(&mut file)
        .await
        .unwrap();
    assert!(setup.failure(&["stats"]).contains("from an older version"));
    assert!(setup.run(&["backup", "copy.db"]).status.success());
}

/// A limit on the size of files stands for the full disk: it makes writes fail in the same way.
#[tokio::test]
async fn on_a_full_disk_requests_are_refused_and_all_that_was_accepted_is_there() {
    let setup =
        Setup::new(Sqlite).await.set("BATON_LIMITS__ENABLED", false).set("BATON_LOG", "off");
    let mut command = setup.command("sh");
    command.args(["-c", "trap '' XFSZ; ulimit -f 4000; exec \"$0\"", env!("CARGO_BIN_EXE_baton")]);
    let (mut server, mut accepted) = (setup.start_as(command), vec![]);
    let refusal = loop {
        match Response::of(
            server
                .api
                .request(Method::POST, "/api/v1/tickets")
                .json(&json!({"customer": "jo", "text": CLEAR})),
        )
        .await
        {
            Response { status: 201, body } => accepted.push(text(&body["id"]).to_owned()),
            refusal => break refusal,
        }
    };
    assert_eq!(refusal.problem(), (503, "unavailable"));

    server.crash_and_restart();
    assert!(!accepted.is_empty() && server.api.stats().await["tickets"] == accepted.len());
    for id in accepted {
        Ticket::new(&server.api, &id).reply_after(0).await;
    }
}
