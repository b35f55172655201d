//! Bad requests get an error that names the cause, and change nothing.

use reqwest::Method;
use serde_json::json;

use crate::support::{
    CLEAR, Database, Server, Setup, UNKNOWN, VAGUE,
    api::{Response, seq},
};

on_both_databases!(bad_requests_are_refused_by_name, odd_text_is_stored_as_typed);

async fn bad_requests_are_refused_by_name(database: Database) {
    let server = Server::start(database).await;
    let (api, (ticket, asked)) = (&server.api, server.api.ask(VAGUE).await);
    let raw = async |body: String| {
        let request =
            api.request(Method::POST, "/api/v1/tickets").header("Content-Type", "application/json");
        Response::of(request.body(body)).await
    };
    let nobody = format!("/api/v1/tickets/{}", "0".repeat(32));
    let cases = [
        (raw("{".into()).await, (400, "bad_body")),
        (
            raw(format!(r#"{{"customer":"c","text":{}"#, "[".repeat(100_000))).await,
            (422, "bad_body"),
        ),
        (raw(" ".repeat((1 << 20) + 1)).await, (413, "bad_body")),
        (api.post("/api/v1/tickets", json!({"text": "x"})).await, (422, "bad_body")),
        (
            api.post("/api/v1/tickets", json!({"customer": "a\0", "text": "x"})).await,
            (422, "bad_name"),
        ),
        (ticket.post("/messages", json!({"text": " \n"})).await, (422, "empty_text")),
        (
            ticket.post("/messages", json!({"text": "é".repeat(32_001)})).await,
            (413, "text_too_long"),
        ),
        (ticket.post("/claim", json!({"agent": ""})).await, (422, "bad_name")),
        (ticket.post("/release", json!({"agent": "Ann"})).await, (409, "not_claimed")),
        (ticket.post("/answers", json!({"seq": 1, "answers": {}})).await, (409, "stale_question")),
        (
            ticket.post("/answers", json!({"seq": seq(&asked), "answers": {}})).await,
            (422, "missing_answer"),
        ),
        (
            ticket.post("/answers", json!({"seq": seq(&asked), "answers": {"?": "x"}})).await,
            (422, "unknown_question"),
        ),
        (ticket.get("/messages?after=soon").await, (400, "bad_query")),
        (ticket.get("/claim").await, (405, "wrong_method")),
        (api.get("/api/v1/tickets/nonsense").await, (404, "unknown_ticket")),
        (api.get(&format!("{nobody}/messages?wait=30")).await, (404, "unknown_ticket")),
        (api.post(&format!("{nobody}/escalate"), json!({})).await, (404, "unknown_ticket")),
        (api.get("/api/v2").await, (404, "not_found")),
    ];
    for (response, expected) in &cases {
        assert_eq!(response.problem(), *expected);
    }
    assert_eq!(api.stats().await["tickets"], 1);
    assert_eq!(ticket.senders().await, ["customer", "bot"]);
    ticket.choose(&asked, "None of these").await.expect(202);
}

async fn odd_text_is_stored_as_typed(database: Database) {
    let server = Server::start(database).await;
    for typed in
        ["😀".repeat(32_000), format!("{UNKNOWN} \0 '; DROP TABLE tickets; -- {{ $x }} $1")]
    {
        assert_eq!(server.api.ask(&typed).await.0.messages().await[0]["text"], typed);
    }
}

#[tokio::test]
async fn a_flood_is_slowed_without_slowing_others() {
    let server =
        Setup::new(Database::Sqlite).await.set("BATON_LIMITS__MESSAGES_PER_MINUTE", 2).start();
    let ticket = server.api.open("noisy", CLEAR).await;
    ticket.write("again").await;
    assert_eq!(
        ticket.post("/messages", json!({"text": "more"})).await.problem(),
        (429, "too_fast")
    );
    ticket.post("/escalate", json!({})).await.expect(202);
    server.api.open("quiet", CLEAR).await;
}

#[tokio::test]
async fn open_tickets_are_limited_until_one_is_resolved() {
    let server = Setup::new(Database::Sqlite).await.set("BATON_LIMITS__OPEN_TICKETS", 1).start();
    let (ticket, _) = server.api.ask(CLEAR).await;
    let second =
        server.api.post("/api/v1/tickets", json!({"customer": "customer", "text": CLEAR})).await;
    assert_eq!(second.problem(), (429, "too_many_open"));
    ticket.post("/feedback", json!({"solved": true})).await.expect(202);
    server.api.ask(CLEAR).await;
}
