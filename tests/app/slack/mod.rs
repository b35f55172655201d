//! What is particular to Slack.

mod independent;
mod places;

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
        3
    );

    let card = slack.post_with(QUEUE, None, "<@UALICE>").await;
    slack.click("UALICE", &card, "Claim").await;
    assert_eq!(slack.whisper().await, "Only staff can do that.");
    slack.click(STAFF, &card, "Add a note").await;
    slack.submit(STAFF, &[], Some("staff-only words")).await;
    slack.click(STAFF, &card, "Claim").await;
    assert!(
        !slack.post_with(QUEUE, None, "Claimed by staff").await.to_string().contains("B-20999")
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
    slack
        .deliver(slack::event(&json!({
            "type": "message",
            "subtype": "message_deleted",
            "channel": SUPPORT,
            "deleted_ts": thread,
        })))
        .await;
    assert_eq!(ticket_on(&card, &server).state().await["state"], "resolved");
}

#[tokio::test]
async fn a_direct_message_is_private_so_it_gets_files_tools_and_forms() {
    let (slack, model, (shop, tools)) =
        (Slack::start(), Model::start(Provider::Anthropic), Shop::start());
    let server = slack.configure(model.setup(Sqlite).await).with_file(&tools).start();
    model.will([
        crate::agent::two_questions(),
        call("refund", json!({"amount": 20})),
        say("Asked."),
        say("Done."),
    ]);
    let bill = json!({"name": "bill.pdf", "url_private": format!("{}/file", slack.url())});
    let message = slack.0.lock().workspace.add(json!({
        "user": "UALICE",
        "channel": "D1",
        "channel_type": "im",
        "subtype": "file_share",
        "text": VAGUE,
        "files": [bill, {"name": "far.png", "url_private": "file:///far.png"}],
    }));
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

    let erase =
        server.api.request(reqwest::Method::DELETE, "/api/v1/customers/T1:UALICE?channel=slack");
    Response::of(erase).await.expect(204);
    eventually("the approval to go", async || slack.posts(QUEUE, None).is_empty().then_some(()))
        .await;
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

#[tokio::test]
async fn a_look_up_leaves_the_card_with_the_message_that_led_to_it() {
    let (slack, model, (_shop, tools)) =
        (Slack::start(), Model::start(Provider::Anthropic), Shop::start());
    let _server = slack.configure(model.setup(Sqlite).await).with_file(&tools).start();
    model.will([
        say("Which one?"),
        call("order_status", json!({"orderId": "Z-77123"})),
        say("Sent."),
    ]);
    let thread = slack.write("UALICE", "D1", None, "Where is my order?").await;
    slack.post_with("D1", Some(&thread), "Which one?").await;
    let given = slack.write("UALICE", "D1", Some(&thread), "It is Z-77123").await;
    slack
        .click("UALICE", &slack.post_with("D1", Some(&thread), "Sent.").await, "Talk to a human")
        .await;
    slack.post_with(QUEUE, None, "order_status").await;
    let deleted = json!({"type": "message", "subtype": "message_deleted", "channel": "D1", "deleted_ts": given});
    slack.deliver(slack::event(&deleted)).await;
    eventually("a clean card", async || {
        (!json!(slack.posts(QUEUE, None)).to_string().contains("77123")).then_some(())
    })
    .await;
}

#[tokio::test]
async fn erasing_withdraws_a_notice_whose_post_was_not_confirmed() {
    let (slack, model, (_shop, tools)) =
        (Slack::start(), Model::start(Provider::Anthropic), Shop::start());
    let server = slack.configure(model.setup(Sqlite).await).with_file(&tools).start();
    model.will([call("refund", json!({"amount": 20})), say("Asked.")]);
    slack.0.lock().workspace.trouble.push_back(slack::Trouble::LandsButFails);
    let ticket = server.api.open("jo", VAGUE).await;
    slack.post_with(QUEUE, None, "Approve").await;
    let erase = server.api.request(reqwest::Method::DELETE, "/api/v1/customers/jo");
    crate::support::api::Response::of(erase).await.expect(204);
    eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
    assert!(!json!(slack.posts(QUEUE, None)).to_string().contains(&ticket.id));
}

#[tokio::test]
async fn an_edit_is_a_correction_and_a_deleted_message_leaves_no_trace() {
    let (slack, model) = (Slack::start(), Model::start(Provider::Anthropic));
    let server = slack.configure(model.setup(Sqlite).await).start();
    model.will(["First.", "Second.", "Third.", "Fourth."].map(say));
    let thread = slack.write("UALICE", SUPPORT, None, "My order is 11111").await;
    let replied = async |wanted| slack.post_with(SUPPORT, Some(&thread), wanted).await;
    let change = |before: &str, now: &str| {
        let (now, before) = (json!({"text": now}), json!({"text": before, "ts": thread}));
        slack::event(
            &json!({"type": "message", "subtype": "message_changed", "channel": SUPPORT, "message": now, "previous_message": before}),
        )
    };
    replied("First.").await;
    slack.deliver(change("My order is 11111", "My order is 11111")).await;
    for _ in 0..2 {
        slack.deliver(change("My order is 11111", "My order is 22222")).await;
    }
    replied("Second.").await;
    assert_eq!(model.last_prompt().matches("edited message 1").count(), 1);

    let oops = slack.write("UALICE", SUPPORT, Some(&thread), "write to private@example.com").await;
    replied("Third.").await;
    slack
        .deliver(slack::event(&json!({
            "type": "message",
            "subtype": "message_deleted",
            "channel": SUPPORT,
            "deleted_ts": oops,
        })))
        .await;
    slack.write("UALICE", SUPPORT, Some(&thread), "Any news?").await;
    slack.click("UALICE", &replied("Fourth.").await, "Talk to a human").await;
    let ticket = ticket_on(&slack.post_with(QUEUE, None, "Claim").await, &server);
    let facts = ticket.card().await["facts"].clone();
    assert_eq!(
        [&facts[0]["text"], &facts[0]["superseded"], &facts[1]["text"], &facts[2]],
        [&json!("11111"), &json!(true), &json!("22222"), &Value::Null]
    );
    assert!(!format!("{} {:?}", model.last_prompt(), ticket.messages().await).contains("private@"));
}

#[tokio::test]
async fn an_edited_secret_stays_hidden_after_the_talk_has_moved_on() {
    let (slack, server) = start().await;
    let thread = slack.write("UALICE", SUPPORT, None, UNKNOWN).await;
    slack.write(STAFF, SUPPORT, Some(&thread), "May I have your PIN?").await;
    let pin = slack.write("UALICE", SUPPORT, Some(&thread), "4821").await;
    slack.write(STAFF, SUPPORT, Some(&thread), "That is not it.").await;
    let (now, before) = (json!({"text": "sorry, 4822"}), json!({"text": "4821", "ts": pin}));
    let edit = json!({"type": "message", "subtype": "message_changed", "channel": SUPPORT, "message": now, "previous_message": before});
    slack.deliver(slack::event(&edit)).await;
    let ticket = ticket_on(&slack.post_with(QUEUE, None, "Release").await, &server);
    assert_eq!(ticket.messages().await.last().unwrap()["text"], "sorry, [hidden]");
}

#[tokio::test]
async fn a_flood_gets_one_notice() {
    let slack = Slack::start();
    let server = slack
        .configure(Setup::new(Sqlite).await)
        .set("BATON_LIMITS__MESSAGES_PER_MINUTE", 2)
        .start();
    for _ in 0..6 {
        slack.write("UALICE", SUPPORT, None, CLEAR).await;
    }
    assert!(slack.whisper().await.contains("Please wait a moment"));
    assert_eq!(slack.0.lock().workspace.whispers.len(), 0);
    assert_eq!(server.api.stats().await["tickets"], 1);
}

#[tokio::test]
async fn the_bot_stays_quiet_where_staff_answered_during_downtime() {
    let (slack, mut server) = start().await;
    server.process.kill();
    let asked: Vec<_> = (0..8)
        .map(|n| slack.add(&format!("U{n}"), SUPPORT, None, [CLEAR, UNKNOWN][n % 2]))
        .collect();
    for question in &asked {
        slack.add(STAFF, SUPPORT, question["ts"].as_str(), "Done by hand");
    }
    server.crash_and_restart();
    for thread in asked.iter().map(|question| question["ts"].as_str()) {
        slack.post_with(SUPPORT, thread, "has joined").await;
        assert_eq!(slack.posts(SUPPORT, thread).len(), 1);
    }
}

#[tokio::test]
async fn a_forwarded_message_is_read_and_an_overlong_one_is_refused_aloud() {
    let (slack, _server) = start().await;
    let mut forwarded = slack.add("UALICE", SUPPORT, None, "");
    forwarded["attachments"] = json!([{"is_share": true, "text": CLEAR}]);
    slack.deliver(slack::event(&forwarded)).await;
    slack.post_with(SUPPORT, forwarded["ts"].as_str(), "Forgot password").await;
    slack.write("UALICE", SUPPORT, None, &"x".repeat(33_000)).await;
    assert!(slack.whisper().await.contains("longer than 32000"));
}

#[tokio::test]
async fn going_private_carries_the_ticket_over_and_only_then_uses_memory() {
    let (slack, model) = (Slack::start(), Model::start(Provider::Anthropic));
    let _server = slack.configure(model.setup(Sqlite).await).start();
    assert_eq!(slack.command("UALICE", "remember I live in Oslo").await, "Done.");
    assert_eq!(slack.command("UALICE", "memory").await, "I live in Oslo\n");
    assert_eq!(slack.command("UBOB", "memory").await, "I remember nothing about you.");
    model.will(["In public.", "In private.", "Forgotten."].map(say));
    let public = slack.write("UALICE", SUPPORT, None, VAGUE).await;
    let reply = slack.post_with(SUPPORT, Some(&public), "In public.").await;
    assert!(!model.last_prompt().contains("Oslo"));

    slack.click("UALICE", &reply, "Continue privately").await;
    let root = slack.direct_thread().await;
    slack.post_with("D1", Some(&root), "Only you and our team").await;
    slack.write("UALICE", "D1", Some(&root), "It is order 55120").await;
    slack.post_with("D1", Some(&root), "In private.").await;
    assert!(model.last_prompt().contains("Oslo") && model.last_prompt().contains(VAGUE));
    assert_eq!(slack.posts(SUPPORT, Some(&public)).len(), 1);

    slack.command("UALICE", "forget").await;
    slack.write("UALICE", SUPPORT, Some(&public), "And now?").await;
    slack.post_with("D1", Some(&root), "Forgotten.").await;
    assert!(!model.last_prompt().contains("Oslo"));
}

#[tokio::test]
async fn staff_can_pause_and_block_and_both_outlast_a_restart() {
    let (slack, mut server) = start().await;
    for verb in ["pause", "block <@UBOB>", "desk", "queue", "stats"] {
        assert_eq!(slack.command("UALICE", verb).await, "Only staff can do that.");
    }
    assert!(slack.command(STAFF, "pause here").await.contains("paused in this channel"));
    slack.command(STAFF, "block <@UBOB|bob>").await;
    server.crash_and_restart();
    slack.write("UBOB", SUPPORT, None, CLEAR).await;
    assert_eq!(slack.whisper().await, "You can't use support here.");
    slack.write("UALICE", SUPPORT, None, CLEAR).await;
    slack.post_with(QUEUE, None, "The bot is paused").await;
    assert_eq!(server.api.ask(CLEAR).await.1["sources"][0]["id"], "password-reset");
    assert!(slack.command(STAFF, "queue").await.starts_with("1 waiting."));
    assert!(slack.command(STAFF, "stats").await.contains("Escalated: 100%"));
    assert!(slack.command(STAFF, "desk").await.contains("/sign-in/"));

    slack.command(STAFF, "resume here").await;
    slack.command(STAFF, "unblock <@UBOB>").await;
    let thread = slack.write("UBOB", SUPPORT, None, CLEAR).await;
    slack.post_with(SUPPORT, Some(&thread), "Forgot password").await;
    assert_eq!(slack.command("UBOB", "close").await, "Done.");
    assert_eq!(slack.command("UBOB", "human").await, "There is no such ticket.");
    assert_eq!(server.api.stats().await["assumed"], 1);
    slack.command(STAFF, "block <@UALICE>").await;
    for verb in ["close", "transcript"] {
        assert_eq!(slack.command("UALICE", verb).await, "You can't use support here.");
    }
}
