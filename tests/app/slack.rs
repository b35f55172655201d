//! What is particular to Slack.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use crate::support::{
    CLEAR,
    Database::Sqlite,
    Server, Setup, UNKNOWN, VAGUE,
    api::{Response, Ticket, text},
    eventually,
    model::{Model, Provider, call, say},
    shop::Shop,
    slack::{self, QUEUE, STAFF, SUPPORT, Slack, Trouble},
};

async fn start() -> (Slack, Server) {
    let slack = Slack::start();
    let server = slack.configure(Setup::new(Sqlite).await).start();
    (slack, server)
}

fn ticket_on(card: &Value, server: &Server) -> Ticket {
    Ticket::new(&server.api, text(&card["metadata"]["event_payload"]["key"]))
}

#[tokio::test]
async fn only_the_right_people_open_click_and_claim() {
    let (slack, server) = start().await;
    slack.write(STAFF, SUPPORT, None, "An announcement").await;
    slack.write("UBOB", "CRANDOM", None, CLEAR).await;
    let thread = slack.write("UALICE", SUPPORT, None, VAGUE).await;
    let asked = slack.post_with(SUPPORT, Some(&thread), "None of these").await;
    slack.click("UBOB", &asked, "None of these").await;
    assert!(slack.whisper().await.starts_with("Only the person who opened"));
    slack.write("UBOB", SUPPORT, Some(&thread), "mine is order #B-20999").await;
    slack.click("UALICE", &asked, "None of these").await;
    assert_eq!(
        slack::buttons(&slack.post_with(SUPPORT, Some(&thread), "✓ None of these").await).len(),
        1
    );

    let card = slack.post_with(QUEUE, None, "<@UALICE>").await;
    slack.click("UALICE", &card, "Claim").await;
    assert_eq!(slack.whisper().await, "Only staff can do that.");
    slack.click(STAFF, &card, "Add a note").await;
    slack.submit(STAFF, &[], Some("staff-only words")).await;
    slack.click(STAFF, &card, "Claim").await;
    assert!(
        !slack.post_with(QUEUE, None, "Claimed by <@USTAFF>").await.to_string().contains("B-20999")
    );
    assert!(!json!(slack.posts(SUPPORT, Some(&thread))).to_string().contains("staff-only"));
    assert_eq!(server.api.stats().await["tickets"], 1);
}

#[tokio::test]
async fn repeats_rate_limits_and_lost_answers_double_nothing() {
    let (slack, server) = start().await;
    slack.0.lock().workspace.trouble.extend([
        Trouble::RateLimited,
        Trouble::LandsButFails,
        Trouble::LandsButFails,
    ]);
    let mut message = slack.add("UALICE", SUPPORT, None, UNKNOWN);
    for kind in ["message", "app_mention", "message"] {
        message["type"] = kind.into();
        slack.deliver(slack::event(&message)).await;
    }
    eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
    slack.post_with(QUEUE, None, "Claim").await;
    slack.click(STAFF, &slack.posts(QUEUE, None)[0], "Resolve").await;
    slack.post_with(SUPPORT, message["ts"].as_str(), "as resolved").await;
    slack.post_with(QUEUE, None, "Resolved").await;
    assert_eq!(
        [slack.posts(SUPPORT, message["ts"].as_str()).len(), slack.posts(QUEUE, None).len()],
        [2, 1]
    );
}

#[tokio::test]
async fn downtime_is_caught_up_in_order_and_a_deleted_thread_closes() {
    let (slack, mut server) = start().await;
    let thread = slack.write("UALICE", SUPPORT, None, UNKNOWN).await;
    let card = slack.post_with(QUEUE, None, "Claim").await;
    let deleted = slack.write("UBOB", SUPPORT, None, CLEAR).await;
    slack.post_with(SUPPORT, Some(&deleted), "Forgot password").await;

    server.process.kill();
    for missed in ["one", "two", "three"] {
        slack.add("UALICE", SUPPORT, Some(&thread), missed);
    }
    let opened = slack.add("UCAT", SUPPORT, None, CLEAR);
    slack.0.lock().workspace.messages.retain(|message| message["ts"] != deleted.as_str());
    server.crash_and_restart();
    slack.write("UALICE", SUPPORT, Some(&thread), "four").await;
    slack.post_with(SUPPORT, opened["ts"].as_str(), "Forgot password").await;
    let messages = ticket_on(&card, &server).messages().await;
    assert_eq!(
        messages[2..].iter().map(|m| text(&m["text"])).collect::<Vec<_>>(),
        ["one", "two", "three", "four"]
    );
    eventually("the closed ticket", async || {
        (server.api.stats().await["assumed"] == 1).then_some(())
    })
    .await;

    let before = slack.0.lock().sockets_opened;
    slack.send(json!({"type": "disconnect", "reason": "refresh_requested"}));
    eventually("a new socket", async || (slack.0.lock().sockets_opened > before).then_some(()))
        .await;
    slack.deliver(slack::event(&json!({"type": "message", "subtype": "message_deleted", "channel": SUPPORT, "deleted_ts": thread}))).await;
    assert_eq!(ticket_on(&card, &server).state().await["state"], "resolved");
}

#[tokio::test]
async fn a_direct_message_is_private_so_it_gets_files_tools_and_forms() {
    let (slack, model, (shop, tools)) =
        (Slack::start(), Model::start(Provider::Anthropic), Shop::start());
    let _server = slack.configure(model.setup(Sqlite).await).with_file(&tools).start();
    model.will([
        crate::agent::two_questions(),
        call("refund", json!({"amount": 20})),
        say("Asked."),
        say("Done."),
    ]);
    let mut message = slack.add("UALICE", "D1", None, VAGUE);
    message["subtype"] = "file_share".into();
    message["files"] = json!([{"name": "bill.pdf", "url_private": format!("{}/file", slack.url())}, {"name": "far.png", "url_private": "file:///far.png"}]);
    slack.deliver(slack::event(&message)).await;
    let thread = message["ts"].as_str();
    let asked = slack.post_with("D1", thread, "Which item?").await;
    assert!(
        ["JVBERi0xLjcK", "[bill.pdf]\n[far.png, not kept]", "2 levels deep"]
            .iter()
            .all(|part| model.last_prompt().contains(part))
    );

    slack.click("UALICE", &asked, "What is wrong?").await;
    slack.submit("UALICE", &["1"], Some("mouldy")).await;
    slack.click("UALICE", &slack.post_with("D1", thread, "✓ Wet, mouldy").await, "Tent").await;
    slack.click(STAFF, &slack.post_with(QUEUE, None, "acct-7").await, "Approve").await;
    slack.post_with("D1", thread, "Done.").await;
    assert!(
        slack::buttons(&slack.post_with(QUEUE, None, "Approved by <@USTAFF>").await).is_empty()
    );
    assert!(model.results().contains(
        &json!({"answers": {"Which item?": "Tent", "What is wrong?": "Wet, mouldy"}}).to_string()
    ));
    assert_eq!(shop.calls().len(), 1);
}

#[tokio::test]
async fn the_events_api_takes_only_what_slack_signed() {
    let slack = Slack::start();
    let setup = slack.configure(Setup::new(Sqlite).await).set("BATON_SLACK__APP_TOKEN", "");
    let server = setup.set("BATON_SLACK__SIGNING_SECRET", "secret").start();
    let send = async |secret: &str, age: i64, body: String| {
        let time = jiff::Timestamp::now().as_second() - age;
        let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes())
            .unwrap()
            .chain_update(format!("v0:{time}:{body}"));
        let request = server
            .api
            .request(reqwest::Method::POST, "/slack/events")
            .header("X-Slack-Request-Timestamp", time);
        Response::of(
            request
                .header(
                    "X-Slack-Signature",
                    format!("v0={}", hex::encode(mac.finalize().into_bytes())),
                )
                .body(body),
        )
        .await
    };
    let challenge = json!({"type": "url_verification", "challenge": "abc"}).to_string();
    assert_eq!(send("wrong", 0, challenge.clone()).await.problem(), (401, "bad_signature"));
    assert_eq!(send("secret", 400, challenge.clone()).await.problem(), (401, "bad_signature"));
    assert_eq!(send("secret", 0, challenge).await.expect(200)["challenge"], "abc");

    let message = slack.add("UALICE", SUPPORT, None, CLEAR);
    send("secret", 0, slack::event(&message).to_string()).await.expect(200);
    let answer = slack.post_with(SUPPORT, message["ts"].as_str(), "*Forgot password*").await;
    let click = slack::click("UALICE", &answer, "Yes, solved").to_string();
    send(
        "secret",
        0,
        url::form_urlencoded::Serializer::new(String::new())
            .append_pair("payload", &click)
            .finish(),
    )
    .await
    .expect(200);
    assert_eq!(server.api.stats().await["confirmed"], 1);
}

#[tokio::test]
async fn a_wrong_token_or_group_stops_the_start() {
    let slack = Slack::start();
    let setup = slack.configure(Setup::new(Sqlite).await);
    for (name, fix) in [
        ("BOT_TOKEN", "slack.bot_token"),
        ("APP_TOKEN", "slack.app_token"),
        ("STAFF_GROUP", "slack.staff_group"),
    ] {
        assert!(
            setup.clone().set(&format!("BATON_SLACK__{name}"), "wrong").failure(&[]).contains(fix),
            "{name}"
        );
    }
}
