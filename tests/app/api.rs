//! A ticket's life through the HTTP API.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::support::{
    CLEAR, Database, Server, Setup, UNKNOWN, VAGUE,
    api::{Response, seq, text},
};

on_both_databases!(
    an_answer_cites_its_source_and_can_be_confirmed,
    a_vague_question_gets_buttons_that_work_after_a_kill,
    a_hand_off_carries_its_facts_to_the_agent,
    one_of_twenty_claims_wins,
    a_repeated_key_returns_the_first_result,
    silence_is_counted_by_what_came_before,
    simultaneous_messages_are_all_kept,
    erasing_leaves_only_counts,
);

async fn an_answer_cites_its_source_and_can_be_confirmed(database: Database) {
    let server = Server::start(database).await;
    let (ticket, answer) = server.api.ask(CLEAR).await;
    assert_eq!(
        answer["sources"],
        json!([{"id": "password-reset", "title": "Reset your password", "url": null}])
    );
    assert!(text(&answer["text"]).starts_with("I'm an automated assistant."));
    assert_eq!(answer["actions"], json!(["feedback", "escalate"]));
    assert!(text(&ticket.say("Do gift cards expire?").await["text"]).starts_with("Gift cards"));
    assert_eq!(ticket.get("/handoff").await.problem(), (404, "not_handed_off"));

    ticket.post("/feedback", json!({"solved": true})).await.expect(202);
    assert_eq!(ticket.state().await["state"], "resolved");
    assert!(text(&ticket.say("thanks!").await["text"]).starts_with("You're welcome"));
    assert_eq!(ticket.state().await["outcome"], "confirmed");
}

async fn a_vague_question_gets_buttons_that_work_after_a_kill(database: Database) {
    let mut server = Server::start(database).await;
    let (first, asked) = server.api.ask(VAGUE).await;
    let (second, _) = server.api.ask(VAGUE).await;
    let options = asked["questions"][0]["options"].as_array().unwrap();
    assert_eq!(options.len(), 4);
    assert!(!asked["questions"].to_string().contains("**"), "descriptions are plain text");
    assert!(options[..3].iter().all(|option| text(&option["source"]).starts_with("refund-")));
    assert_eq!(
        (&options[3]["label"], &options[3]["source"]),
        (&json!("None of these"), &json!(null))
    );

    server.crash_and_restart();
    let (first, second) = (first.on(&server.api), second.on(&server.api));
    first.choose(&asked, text(&options[1]["label"])).await.expect(202);
    assert_eq!(first.reply_after(seq(&asked)).await["sources"][0]["id"], options[1]["source"]);
    assert_eq!(first.choose(&asked, "None of these").await.problem(), (409, "stale_question"));
    second.choose(&asked, "None of these").await.expect(202);
    assert_eq!(second.card().await["reason"], "none_of_these");
}

async fn a_hand_off_carries_its_facts_to_the_agent(database: Database) {
    let server = Server::start(database).await;
    let (ticket, _) = server.api.ask("Hello!").await;
    let notice = ticket.say(&format!("{UNKNOWN}: jo@example.com 4111 1111 1111 1111")).await;
    assert!(text(&notice["text"]).contains("passed this conversation to our team"));
    ticket.write("It is order #A-10442").await;
    insta::assert_json_snapshot!("card", ticket.card().await);

    let (ann, bo) = (json!({"agent": "Ann"}), json!({"agent": "Bo"}));
    ticket.post("/claim", ann.clone()).await.expect(200);
    ticket.post("/notes", json!({"agent": "Ann", "text": "Refund at once"})).await.expect(202);
    assert_eq!(ticket.post("/release", bo.clone()).await.problem(), (409, "claimed_by_other"));
    ticket.post("/release", ann).await.expect(200);
    assert_eq!(ticket.state().await["state"], "queued");
    ticket.post("/replies", json!({"agent": "Bo", "text": "On its way"})).await.expect(202);
    assert_eq!(ticket.state().await["assignee"], "Bo");
    ticket.write(CLEAR).await;
    ticket.post("/resolve", bo).await.expect(200);

    let seen = ticket.messages().await;
    let seen: Vec<_> =
        seen.iter().map(|m| format!("{}: {}", text(&m["from"]), text(&m["text"]))).collect();
    insta::assert_snapshot!("transcript", seen.join("\n"));
    assert_eq!(server.api.stats().await["escalated"], 1);
}

async fn one_of_twenty_claims_wins(database: Database) {
    let setup = Setup::new(database).await;
    let replicas = if database == Database::Postgres { 2 } else { 1 };
    let servers: Vec<_> = (0..replicas).map(|_| setup.start()).collect();
    let (ticket, _) = servers[0].api.ask("I want to talk to a human").await;
    assert_eq!(ticket.card().await["reason"], "requested");

    let claim = async |n: usize| {
        ticket
            .on(&servers[n % replicas].api)
            .post("/claim", json!({"agent": format!("agent-{n}")}))
            .await
    };
    let (won, lost): (Vec<_>, Vec<_>) =
        join_all((0..20).map(claim)).await.into_iter().partition(|r| r.status == 200);
    let owner = ticket.state().await["assignee"].clone();
    assert_eq!(won.len(), 1);
    let told = format!("{} has already claimed this ticket.", text(&owner));
    assert!(lost.iter().all(|response| response.status == 409 && response.body["message"] == told));
}

async fn a_repeated_key_returns_the_first_result(database: Database) {
    let server = Server::start(database).await;
    let keyed = async |path: &str, body| {
        Response::of(
            server.api.request(Method::POST, path).header("Idempotency-Key", "k").json(&body),
        )
        .await
    };
    let open = |customer| keyed("/api/v1/tickets", json!({"customer": customer, "text": UNKNOWN}));
    let opened = join_all(["a"; 8].map(open)).await;
    assert!(opened.iter().all(|response| *response == opened[0]));
    assert_ne!(open("b").await.expect(201), opened[0].body);
    assert_eq!(server.api.stats().await["tickets"], 2);

    let (ticket, _) = server.api.ask(UNKNOWN).await;
    let (messages, release) =
        (format!("{}/messages", ticket.path), format!("{}/release", ticket.path));
    assert_eq!(
        keyed(&messages, json!({"text": "x"})).await,
        keyed(&messages, json!({"text": "x"})).await
    );
    assert_eq!(ticket.senders().await, ["customer", "bot", "customer"]);
    let refused = keyed(&release, json!({"agent": "Ann"})).await;
    ticket.post("/claim", json!({"agent": "Ann"})).await.expect(200);
    assert_eq!(keyed(&release, json!({"agent": "Ann"})).await, refused);
}

async fn silence_is_counted_by_what_came_before(database: Database) {
    let server = Setup::new(database).await.set("BATON_TICKETS__IDLE_CLOSE", "300ms").start();
    let (queued, _) = server.api.ask(UNKNOWN).await;
    for (said, outcome) in [(CLEAR, "assumed"), (VAGUE, "abandoned"), ("hi", "uncounted")] {
        assert_eq!(server.api.ask(said).await.0.until_resolved().await["outcome"], outcome);
    }
    assert_eq!(queued.state().await["state"], "queued");
    let counts = json!({"tickets": 4, "open": 0, "confirmed": 0, "assumed": 1, "abandoned": 1, "escalated": 1, "uncounted": 1});
    let stats = server.api.stats().await;
    counts
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(class, tickets)| assert_eq!(stats[class], *tickets, "{class}"));
}

async fn simultaneous_messages_are_all_kept(database: Database) {
    let server = Setup::new(database).await.set("BATON_LIMITS__ENABLED", false).start();
    let (ticket, _) = server.api.ask(UNKNOWN).await;
    let texts: Vec<_> = (0..250).map(|n| format!("part {n}")).collect();
    let seqs = join_all(texts.iter().map(|text| ticket.write(text))).await;
    let mut expected: Vec<_> = seqs.into_iter().zip(texts).collect();
    expected.sort();
    let stored: Vec<_> = ticket.messages().await[2..]
        .iter()
        .map(|m| (seq(m), text(&m["text"]).to_owned()))
        .collect();
    assert_eq!(stored, expected);
}

async fn erasing_leaves_only_counts(database: Database) {
    let server = Server::start(database).await;
    let gone =
        server.api.open("jo/private-id", &format!("{UNKNOWN} private-word@example.com")).await;
    gone.reply_after(0).await;
    let (kept, _) = server.api.ask(CLEAR).await;
    let customer = "/api/v1/customers/jo%2Fprivate-id";
    Response::of(server.api.request(Method::DELETE, customer)).await.expect(204);

    assert!(gone.messages().await.is_empty());
    let left = format!("{} {}", gone.state().await, gone.card().await);
    assert!(!left.contains("private"), "{left}");
    assert_eq!(gone.post("/messages", json!({"text": "x"})).await.problem(), (410, "erased"));
    assert_eq!(
        server.api.get(&format!("{customer}/memory")).await.expect(200),
        json!({"files": []})
    );
    assert_eq!(kept.senders().await, ["customer", "bot"]);
    assert_eq!(server.api.stats().await["escalated"], 1);
    for file in std::fs::read_dir(server.setup.path("baton-data")).into_iter().flatten() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("private-"));
    }
}

#[tokio::test]
async fn every_described_route_exists_and_needs_the_token() {
    let server = Server::start(Database::Sqlite).await;
    let description = server.api.get("/api/openapi.json").await.expect(200);
    let mut described = vec![];
    for (path, item) in description["paths"].as_object().unwrap() {
        for method in item.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let request = reqwest::Client::new()
                .request(method.parse().unwrap(), format!("{}{path}", server.url));
            let status = Response::of(request.bearer_auth("wrong")).await.status;
            described.push(format!("{method} {path} {status}"));
        }
    }
    insta::assert_snapshot!("routes", described.join("\n"));
    server.api.ask(CLEAR).await;
    server.api.until_metric("baton_events_total{kind=\"bot_replied\"} 1").await;
}

#[tokio::test]
async fn a_ticket_is_never_behind_a_message_that_was_read() {
    let server = Setup::new(Database::Sqlite).await.set("BATON_LIMITS__ENABLED", false).start();
    let customer = async |_| {
        for _ in 0..25 {
            let (ticket, _) = server.api.ask("Human please").await;
            ticket.get("/handoff").await.expect(200);
        }
    };
    join_all((0..16).map(customer)).await;
}

#[tokio::test]
async fn without_a_model_a_files_name_is_no_question() {
    let server = Server::start(Database::Sqlite).await;
    let (ticket, _) = server.api.ask("hello").await;
    let path = format!("{}/attachments?name=reset-password.png", ticket.path);
    let attach = async || {
        let sent =
            Response::of(server.api.request(Method::POST, &path).body("x")).await.expect(202);
        ticket.reply_after(seq(&sent)).await
    };
    let greeting = attach().await;
    assert!(greeting["sources"].is_null() && greeting["questions"].is_null());
    ticket.say(CLEAR).await;
    attach().await;
    assert_eq!(ticket.card().await["reason"], "needs_staff");
}
