//! Where tickets open: triggers, the panel, shared channels, direct messages, and shadow mode.

use serde_json::json;

use super::ticket_on;
use crate::support::{
    CLEAR,
    Database::Sqlite,
    Server, Setup, UNKNOWN, VAGUE,
    api::{seq, text},
    eventually,
    slack::{self, COLLEAGUE, QUEUE, STAFF, SUPPORT, Slack, Trouble},
};

async fn start(settings: &str) -> (Slack, Server) {
    let slack = Slack::start();
    let server = slack.configure(Setup::new(Sqlite).await).with_file(settings).start();
    (slack, server)
}

#[tokio::test]
async fn each_channel_has_its_trigger_and_consecutive_posts_make_one_ticket() {
    let (slack, server) = start("slack.channels = [{ id = 'CM', trigger = 'mention' }, { id = 'CR', trigger = 'reaction' }]").await;
    slack.write("UALICE", "CM", None, CLEAR).await;
    let mut mentioned = slack.add("UALICE", "CM", None, "");
    mentioned["text"] = format!("<@UBOT> {CLEAR}").into();
    slack.deliver(slack::event(&mentioned)).await;
    slack.post_with("CM", mentioned["ts"].as_str(), "Forgot password").await;
    slack.write("UALICE", "CM", None, "A human please, for order 44444").await;
    slack.post_with(QUEUE, None, "44444").await;

    let flagged = slack.write("UALICE", "CR", None, CLEAR).await;
    for (user, tickets) in [("UBOB", 1), (STAFF, 2)] {
        let reactions = json!([{"name": "ticket", "users": [user]}]);
        slack.0.lock().workspace.messages.iter_mut().find(|m| m["ts"] == flagged).unwrap()["reactions"] =
            reactions;
        let item = json!({"type": "message", "channel": "CR", "ts": flagged});
        slack.deliver(slack::event(&json!({"type": "reaction_added", "user": user, "reaction": "ticket", "item": item}))).await;
        assert_eq!(server.api.stats().await["tickets"], tickets);
    }

    let first = slack.write("UBOB", SUPPORT, None, UNKNOWN).await;
    let second = slack.write("UBOB", SUPPORT, None, "order 11111").await;
    slack.write(STAFF, SUPPORT, Some(&second), "I have this").await;
    slack.post_with(SUPPORT, Some(&first), "has joined").await;
    slack.post_with(QUEUE, None, "11111").await;
    assert_eq!(server.api.stats().await["tickets"], 3);
}

#[tokio::test]
async fn the_panel_opens_one_direct_thread_that_staff_work_from_the_card() {
    let (slack, server) = start("canned.sorry = 'We are on it.'\nslack.channels = [{ id = 'CSUPPORT', trigger = 'panel', intake = ['Plan'] }]").await;
    slack.write("UALICE", SUPPORT, None, CLEAR).await;
    slack.command(STAFF, "panel").await;
    let panel = slack.post_with(SUPPORT, None, "Open a ticket").await;
    for _ in 0..5 {
        slack.click("UALICE", &panel, "Open a ticket").await;
        slack.submit("UALICE", &[], Some(UNKNOWN)).await;
    }
    let (thread, card) =
        (slack.direct_thread().await, slack.post_with(QUEUE, None, "Plan: Gold").await);
    let sees = async |wanted| slack.post_with("D1", Some(&thread), wanted).await;
    slack.write("UALICE", "D1", None, "order 33333").await;
    slack.post_with(QUEUE, None, "33333").await;
    slack.pick(STAFF, &card, "Send a saved reply…", "sorry").await;
    slack.click(STAFF, &card, "Reply").await;
    slack.submit(STAFF, &[], Some("Nearly there")).await;
    slack.pick(STAFF, &card, "Transfer to…", COLLEAGUE).await;
    for wanted in ["We are on it.", "Nearly there", "colleague has joined"] {
        sees(wanted).await;
    }
    slack.write("UALICE", "D1", Some(&thread), "Thanks, I will wait").await;
    slack.post_with(QUEUE, None, &format!("<@{COLLEAGUE}> The customer has replied.")).await;
    assert!(!slack.post_with(QUEUE, None, "Claimed by").await.to_string().contains(COLLEAGUE));

    slack.0.lock().workspace.whispers.clear();
    slack.click("UALICE", &sees("More…").await, "More…").await;
    let more = slack.whispered().await;
    slack.click("UALICE", &more, "What you remember about me").await;
    slack.click("UALICE", &slack.whispered().await, "Correct it").await;
    slack.submit("UALICE", &[], Some("I live in Oslo")).await;
    assert!(slack.command("UALICE", "memory").await.contains("Oslo"));
    slack.click("UALICE", &more, "Close this conversation").await;
    slack.click(STAFF, &slack.post_with(QUEUE, None, "Reopen").await, "Reopen").await;
    assert_eq!(ticket_on(&card, &server).state().await["state"], "claimed");
    assert_eq!(server.api.stats().await["tickets"], 1);
}

#[tokio::test]
async fn in_a_shared_channel_the_askers_colleagues_take_part() {
    let (slack, server) =
        start("slack.channels = [{ id = 'CACME', account = 'acme', tier = 'gold' }]").await;
    slack.write("USALES", "CACME", None, "Welcome aboard").await;
    let thread = slack.write("WALICE", "CACME", None, VAGUE).await;
    let asked = slack.post_with("CACME", Some(&thread), "None of these").await;
    for (user, label) in [("USALES", "None of these"), ("WBOB", "Continue privately")] {
        slack.click(user, &asked, label).await;
        assert!(slack.whisper().await.starts_with("Only the person"));
    }
    slack.click("WBOB", &asked, "None of these").await;
    slack.write("USALES", "CACME", Some(&thread), "order 11111").await;
    slack.write("WBOB", "CACME", Some(&thread), "order 22222").await;
    let card = slack.post_with(QUEUE, None, "22222").await;
    assert!(!card.to_string().contains("11111"));
    let ticket = ticket_on(&card, &server);
    assert_eq!(ticket.messages().await.last().unwrap()["name"], "bob");
    let state = ticket.state().await;
    assert_eq!([&state["account"], &state["tier"]], ["acme", "gold"]);
    assert_eq!(server.api.stats().await["tickets"], 1);

    slack.command(STAFF, "block <@WBOB>").await;
    slack.write("WBOB", "CACME", Some(&thread), "order 33333").await;
    assert_eq!(slack.whisper().await, "You can't use support here.");
    let bob = text(&state["customer"]).replace("WALICE", "WBOB");
    let run = |verb| server.setup.run(&[verb, &bob, "--channel", "slack"]);
    assert!(String::from_utf8(run("export").stdout).unwrap().contains("order 22222"));
    assert!(run("erase").status.success());
    let left = format!("{} {:?}", ticket.card().await, ticket.messages().await);
    assert!(left.contains(VAGUE) && !left.contains("22222"));
}

#[tokio::test]
async fn erasing_beside_the_server_blanks_the_card_of_a_ticket_that_is_being_watched() {
    let (slack, server) = start("").await;
    let ticket = server.api.open("jo", CLEAR).await;
    let answer = ticket.reply_after(0).await;
    let watch = format!("/messages?after={}&wait=30", seq(&answer) + 99);
    let erase = async {
        ticket.post("/escalate", json!({})).await.expect(202);
        slack.post_with(QUEUE, None, CLEAR).await;
        assert!(server.setup.run(&["erase", "jo"]).status.success());
        slack.post_with(QUEUE, None, "erased").await;
    };
    tokio::select! {
        biased;
        _ = ticket.get(&watch) => panic!("the card kept the customer's words"),
        () = erase => {}
    }
}

#[tokio::test]
async fn a_direct_message_sent_during_downtime_is_answered() {
    let (slack, mut server) = start("").await;
    server.process.kill();
    let missed = slack.add("UALICE", "D7", None, CLEAR);
    server.crash_and_restart();
    slack.post_with("D7", missed["ts"].as_str(), "Forgot password").await;
}

#[tokio::test]
async fn a_lost_permission_is_shown_to_staff_and_loses_nothing() {
    let (slack, _server) = start("").await;
    slack
        .post_with(
            SUPPORT,
            Some(&slack.write("UBOB", SUPPORT, None, CLEAR).await),
            "Forgot password",
        )
        .await;
    slack.0.lock().workspace.removed_from.insert(SUPPORT.into());
    let thread = slack.write("UALICE", SUPPORT, None, CLEAR).await;
    slack.post_with(QUEUE, None, "not_in_channel").await;
    slack.0.lock().workspace.removed_from.clear();
    slack.post_with(SUPPORT, Some(&thread), "Forgot password").await;
}

#[tokio::test]
async fn in_shadow_mode_only_staff_see_anything() {
    let (slack, server) = start("slack.shadow = true").await;
    let thread = slack.write("UALICE", SUPPORT, None, VAGUE).await;
    let draft = slack.post_with(QUEUE, None, "Refund for a damaged item").await;
    slack.write(STAFF, SUPPORT, Some(&thread), "Which order?").await;
    slack.write("UALICE", SUPPORT, Some(&thread), UNKNOWN).await;
    slack.post_with(QUEUE, None, "passed this conversation").await;
    let id = draft["metadata"]["event_payload"]["key"].as_str().unwrap().split('/').next().unwrap();
    let reply = server
        .api
        .post(&format!("/api/v1/tickets/{id}/replies"), json!({"agent": "Ann", "text": "Hi"}))
        .await;
    assert_eq!(reply.problem(), (409, "shadow"));
    assert_eq!(slack.command("UALICE", "human").await, "There is no such ticket.");
    eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
    assert_eq!([slack.posts(SUPPORT, Some(&thread)).len(), slack.posts(QUEUE, None).len()], [0, 2]);
    assert_eq!(server.api.stats().await["uncounted"], 1);
}

#[tokio::test]
async fn a_reply_under_a_panel_tickets_unconfirmed_header_is_kept() {
    let (slack, _server) = start("slack.channels = [{ id = 'CSUPPORT', trigger = 'panel' }]").await;
    slack.command(STAFF, "panel").await;
    let panel = slack.post_with(SUPPORT, None, "Open a ticket").await;
    slack.0.lock().workspace.trouble.push_back(Trouble::LandsButFails);
    slack.click("UALICE", &panel, "Open a ticket").await;
    slack.submit("UALICE", &[], Some(CLEAR)).await;
    let private = slack.direct_thread().await;
    slack.write("UALICE", "D1", Some(&private), "Human please").await;
    slack.post_with("D1", Some(&private), "passed this conversation").await;
}

#[tokio::test]
async fn what_a_customer_writes_as_soon_as_a_private_thread_opens_is_kept() {
    let (slack, server) = start("").await;
    let public = slack.write("UALICE", SUPPORT, None, CLEAR).await;
    let answer = slack.post_with(SUPPORT, Some(&public), "Forgot password").await;
    eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
    slack.0.lock().workspace.trouble.push_back(Trouble::LandsButFails);
    slack.click("UALICE", &answer, "Continue privately").await;
    let private = slack.direct_thread().await;
    slack.write("UALICE", "D1", Some(&private), "Human please").await;
    slack.write("UALICE", "D1", None, "It is order 33333").await;
    slack.post_with(QUEUE, None, "33333").await;
    slack.post_with("D1", Some(&private), "passed this conversation").await;
    assert_eq!(server.api.stats().await["tickets"], 1);
}
