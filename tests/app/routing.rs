//! Queues, assignment, targets, webhooks and handing back, through the running program.

use std::sync::Arc;

use axum::{
    http::{HeaderMap, StatusCode},
    routing::post,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    CLEAR,
    Database::{self, Sqlite},
    Server, Setup, UNKNOWN, VAGUE,
    api::{Response, Ticket, text},
    eventually,
    model::{Model, Provider, say},
    serve,
    shop::Shop,
    slack::{QUEUE, STAFF, SUPPORT, Slack, Trouble},
};

on_both_databases!(tickets_go_to_the_least_busy_agent_or_the_last_helper);

async fn set_available(server: &Server, agent: &str, available: bool) {
    let request = server.api.request(Method::PUT, &format!("/api/v1/agents/{agent}"));
    Response::of(request.json(&json!({"available": available}))).await.expect(204);
}

async fn assignee(ticket: &Ticket) -> String {
    eventually("an assignee", async || ticket.state().await["assignee"].as_str().map(str::to_owned))
        .await
}

async fn tickets_go_to_the_least_busy_agent_or_the_last_helper(database: Database) {
    let settings =
        "handoff.tickets_per_agent = 2\nqueues.support = { assign = true, staff = ['Ann', 'bo'] }";
    let server = Setup::new(database).await.with_file(settings).start();
    set_available(&server, "Outsider", true).await;
    let first = server.api.open("jo", UNKNOWN).await;
    first.reply_after(0).await;
    assert_eq!(first.state().await["state"], "queued", "all of the queue's staff are away");

    set_available(&server, "Bo", true).await;
    assert_eq!(assignee(&first).await, "Bo");
    first.post("/replies", json!({"agent": "Bo", "text": "On it"})).await.expect(202);
    set_available(&server, "Ann", true).await;
    let mut tickets = vec![];
    for (customer, expected) in [("jo", "Bo"), ("jo", "Ann"), ("kim", "Ann")] {
        tickets.push(server.api.open(customer, UNKNOWN).await);
        assert_eq!(assignee(tickets.last().unwrap()).await, expected);
    }

    let waiting = server.api.open("lee", UNKNOWN).await;
    waiting.reply_after(0).await;
    first.post("/release", json!({"agent": "Bo"})).await.expect(200);
    assert_eq!(assignee(&waiting).await, "Bo");
    assert_eq!(first.state().await["state"], "queued");
}

#[tokio::test]
async fn a_rule_goes_by_the_looked_up_tier_and_the_command_explains_it() {
    let (_shop, tools) = Shop::start();
    let rules = "[queues.vip]\n[handoff]\ntopics.legal = { words = ['lawyer'], hand_off = true }\n\
        rules = [{ language = 'es', priority = 'low' }, { tier = 'gold', topic = 'legal', queue = 'vip', priority = 'urgent' }]";
    let server = Setup::new(Sqlite).await.with_file(&format!("{tools}\n{rules}")).start();
    let (ticket, _) = server.api.ask(&format!("{CLEAR} My lawyers will ask")).await;
    let card = ticket.card().await;
    assert_eq!([&card["reason"], &card["queue"], &card["priority"]], ["topic", "vip", "urgent"]);

    let route = |arguments: &[&str]| {
        String::from_utf8(server.setup.run(&[&["route"], arguments].concat()).stdout).unwrap()
    };
    assert_eq!(
        route(&[&ticket.id[26..]]),
        "Rule 1 does not apply: it needs the language es, and the ticket has en.\nRule 2 applies.\nIt goes to the queue vip, at urgent priority.\n"
    );
    assert!(route(&["--text", "my lawyer"]).ends_with("the ticket has none.\nNo rule applies, so it goes to the queue support, at normal priority.\n"));
}

#[tokio::test]
async fn a_missed_target_alerts_staff_and_moves_the_card_through_a_restart() {
    let slack = Slack::start();
    let settings = "queues.support = { respond_within = '4s', next_tier = 'leads' }\nqueues.leads.slack_channel = 'CLEADS'";
    let mut server = slack.configure(Setup::new(Sqlite).await).with_file(settings).start();
    slack.write("UALICE", SUPPORT, None, &format!("{UNKNOWN} jo@example.com")).await;
    slack.post_with(QUEUE, None, "Claim").await;
    server.crash_and_restart();
    slack
        .post_with("CLEADS", None, "<!subteam^S1> The target of the queue support was missed")
        .await;
    let card = slack.post_with("CLEADS", None, "leads · high").await;
    assert!(card.to_string().contains("jo@example.com"));
    assert!(!json!(slack.posts(QUEUE, None)).to_string().contains("Claim"));
    slack.pick(STAFF, &card, "Move to a queue…", "support").await;
    slack.post_with(QUEUE, None, "support · high").await;
}

#[tokio::test]
async fn a_card_whose_post_was_not_confirmed_still_moves_with_its_ticket() {
    let slack = Slack::start();
    let setup = slack.configure(Setup::new(Sqlite).await);
    let server = setup.with_file("queues.leads.slack_channel = 'CLEADS'").start();
    slack.0.lock().workspace.trouble.push_back(Trouble::LandsButFails);
    let ticket = server.api.open("jo", UNKNOWN).await;
    slack.post_with(QUEUE, None, "Claim").await;
    ticket.post("/transfer", json!({"agent": "Ann", "queue": "leads"})).await.expect(200);
    slack.post_with("CLEADS", None, "Claim").await;
    assert!(slack.posts(QUEUE, None).is_empty());
}

#[tokio::test]
async fn the_bot_goes_on_from_what_the_human_said() {
    let model = Model::start(Provider::Anthropic);
    let server = model.setup(Sqlite).await.start();
    let (ticket, _) = server.api.ask("Get me a human").await;
    ticket
        .post("/replies", json!({"agent": "Ann", "text": "May I have your name?"}))
        .await
        .expect(202);
    ticket.write("Amara Okafor").await;
    assert_eq!(ticket.card().await["facts"][0]["text"], "Amara Okafor");
    ticket.post("/notes", json!({"agent": "Ann", "text": "staff-only words"})).await.expect(202);
    ticket
        .post("/replies", json!({"agent": "Ann", "text": "I have sent a new tent."}))
        .await
        .expect(202);
    assert_eq!(
        ticket.post("/handback", json!({"agent": "Bo"})).await.problem(),
        (409, "claimed_by_other")
    );
    ticket.post("/handback", json!({"agent": "Ann"})).await.expect(200);
    model.will([say("It takes two days.")]);
    assert_eq!(ticket.say("When will it come?").await["text"], "It takes two days.");
    let prompt = model.last_prompt();
    assert!(
        prompt.contains("I have sent a new tent.")
            && prompt.contains("handed the ticket back")
            && !prompt.contains("staff-only")
    );
    assert_eq!(ticket.state().await["outcome"], "escalated");
}

#[tokio::test]
async fn the_card_says_what_was_tried_and_what_is_open() {
    let server = Server::start(Sqlite).await;
    let (earlier, _) = server.api.ask(CLEAR).await;
    let (ticket, asked) = server.api.ask(VAGUE).await;
    let chosen = ticket.choose(&asked, "Refund for a damaged item").await.expect(202);
    ticket.reply_after(chosen["seq"].as_i64().unwrap()).await;
    ticket.post("/feedback", json!({"solved": false})).await.expect(202);
    ticket.post("/escalate", json!({})).await.expect(202);
    ticket.post("/transfer", json!({"agent": "Ann", "to": "Bo"})).await.expect(200);
    ticket.write("The pole snapped").await;
    let card = ticket.card().await;
    assert_eq!(
        card["tried"][1],
        "Answered from \"Refund for a damaged item\". That did not solve it."
    );
    assert_eq!(
        [&card["open"], &card["earlier"]],
        [&json!(["Reply to: The pole snapped"]), &json!([earlier.id])]
    );
}

#[tokio::test]
async fn webhooks_are_signed_in_order_and_tried_again() {
    let (key, received) = ([7u8; 32], Arc::new(Mutex::new(vec![])));
    let seen = received.clone();
    let url =
        serve(axum::Router::new().fallback(post(async move |headers: HeaderMap, body: String| {
            let [id, time, signature] = ["webhook-id", "webhook-timestamp", "webhook-signature"]
                .map(|name| headers[name].to_str().unwrap().to_owned());
            let mac = Hmac::<sha2::Sha256>::new_from_slice(&key)
                .unwrap()
                .chain_update(format!("{id}.{time}.{body}"));
            mac.verify_slice(
                &BASE64_STANDARD.decode(signature.strip_prefix("v1,").unwrap()).unwrap(),
            )
            .unwrap();
            seen.lock().push((id, serde_json::from_str::<Value>(&body).unwrap()));
            if seen.lock().len() == 1 { StatusCode::BAD_GATEWAY } else { StatusCode::NO_CONTENT }
        })));
    let setup = Setup::new(Sqlite).await.set("BATON_WEBHOOK__URL", url);
    assert!(
        setup.clone().set("BATON_WEBHOOK__SECRET", "hunter2").failure(&[]).contains("openssl rand")
    );
    let server = setup
        .set("BATON_WEBHOOK__SECRET", format!("whsec_{}", BASE64_STANDARD.encode(key)))
        .start();
    let (ticket, _) = server.api.ask(&format!("{UNKNOWN} order 55120")).await;
    ticket.post("/resolve", json!({"agent": "Ann"})).await.expect(200);
    let calls = eventually("three calls", async || {
        Some(received.lock().clone()).filter(|calls| calls.len() == 3)
    })
    .await;
    assert_eq!(
        calls.iter().map(|(_, body)| text(&body["type"])).collect::<Vec<_>>(),
        ["ticket.handed_off", "ticket.handed_off", "ticket.resolved"]
    );
    assert!(calls[0].0 == calls[1].0 && calls[1].0 != calls[2].0);
    assert_eq!(calls[0].1["data"]["handoff"]["facts"], json!(["55120"]));
}
