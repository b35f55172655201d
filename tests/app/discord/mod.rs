//! The real serenity client against the independent simulator.

mod faults;
mod places;

use reqwest::Method;
use serde_json::json;

use crate::support::{
    CLEAR, Database, Server, Setup, UNKNOWN, VAGUE,
    api::{Ticket, seq, text},
    eventually,
    model::{Model, Provider, call, calls, say},
    shop::Shop,
    simcord::{Simcord, labels},
};

async fn start() -> (Simcord, Server) {
    let discord = Simcord::start();
    let server = discord.configure(Setup::new(Database::Sqlite).await).start();
    (discord, server)
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_ticket_goes_from_buttons_to_a_claim_through_a_kill() {
    let (discord, mut server) = start().await;
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let thread = discord.write("alice", support, VAGUE).await;
    let asked = discord.post_with(&thread, "automated assistant").await;
    assert_eq!(
        labels(&asked)[3..],
        ["None of these", "Talk to a human", "Continue privately", "More…"]
    );

    server.crash_and_restart();
    discord.until_connected().await;
    discord.click("bob", &asked, "None of these").await;
    assert!(discord.last_whisper(&thread).await.starts_with("Only the person who opened"));
    discord.click("alice", &asked, "Refund for a damaged item").await;
    let answer = discord.post_with(&thread, "Source: Refund for a damaged item").await;
    assert_eq!(
        labels(&answer),
        ["Yes, solved", "Not yet", "Talk to a human", "Continue privately", "More…"]
    );
    assert_eq!(
        labels(&discord.posts(&thread).await[0]),
        ["✓ Refund for a damaged item", "Talk to a human", "Continue privately", "More…"]
    );

    discord.click("alice", &answer, "Talk to a human").await;
    discord.write("alice", &thread, "order #A-10442 @everyone").await;
    discord.write("bob", &thread, "mine is order #B-20999").await;
    let card = discord.post_with(queue, "A-10442").await;
    discord.click("alice", &card, "Claim").await;
    assert_eq!(discord.last_whisper(queue).await, "Only staff can do that.");
    discord.click("staff", &card, "Claim").await;
    let card = discord.post_with(queue, "Claimed by staff").await;
    discord.post_with(&thread, "has joined").await;
    let member = format!("/api/v10/channels/{thread}/thread-members/{}", discord.user("staff"));
    eventually("the claimer in the thread", async || {
        (discord.call(Method::GET, &member, None).await.status == 200).then_some(())
    })
    .await;

    discord.fill_in(discord.click("staff", &card, "Add a note").await, "staff-only words").await;
    discord.write("alice", &thread, CLEAR).await;
    discord.write("staff", &thread, "I have refunded it").await;
    discord.post_with(queue, "I have refunded it").await;
    discord.click("staff", &card, "Resolve").await;
    discord.post_with(&thread, "as resolved").await;

    let posts = discord.posts(&thread).await;
    assert_eq!(posts.len(), 5, "buttons, answer, hand-off, claim and resolution: {posts:#?}");
    let cards = discord.posts(queue).await;
    assert_eq!(cards.len(), 1);
    assert!(
        !cards[0].to_string().contains("B-20999")
            && !json!(posts).to_string().contains("staff-only")
    );
    assert!(cards.iter().chain(&posts).all(|post| post["mention_everyone"] == false));
    assert_eq!(server.api.stats().await["escalated"], 1);
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn what_was_written_during_downtime_is_read_once_and_in_order() {
    let (discord, mut server) = start().await;
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let thread = discord.write("alice", support, UNKNOWN).await;
    let card = discord.post_with(queue, "Claim").await;
    discord.post_with(&thread, "passed this conversation").await;

    server.process.kill();
    discord.write("alice", &thread, "first").await;
    discord.write("alice", &thread, "second").await;
    discord.write("staff", support, "Staff announcements open no ticket").await;
    let missed = discord.write("bob", support, CLEAR).await;
    server.crash_and_restart();
    discord.post_with(&missed, "Forgot password").await;
    discord.post_with(queue, "second").await;
    eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
    server.process.kill();
    discord.call(Method::DELETE, &format!("/api/v10/channels/{missed}"), None).await.expect(200);
    server.crash_and_restart();
    discord.until_connected().await;
    eventually("the deleted thread's ticket", async || {
        (server.api.stats().await["assumed"] == 1).then_some(())
    })
    .await;

    let ticket = Ticket::new(&server.api, text(&card["embeds"][0]["footer"]["text"]));
    let messages = ticket.messages().await;
    assert_eq!(
        messages[2..].iter().map(|m| text(&m["text"])).collect::<Vec<_>>(),
        ["first", "second"]
    );
    assert_eq!(server.api.stats().await["tickets"], 3);
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn long_replies_and_huge_cards_fit() {
    let (discord, server) = start().await;
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let facts: Vec<_> = (0..50).map(|n| format!("someone_{n}@example.com")).collect();
    let thread = discord.write("alice", support, &format!("{UNKNOWN} {}", facts.join(" "))).await;
    let card = discord.post_with(queue, "more in the desk").await;
    let ticket = Ticket::new(&server.api, text(&card["embeds"][0]["footer"]["text"]));

    let words: Vec<_> = (0..700).map(|n| format!("word{n}")).collect();
    ticket.post("/replies", json!({"agent": "Ann", "text": words.join(" ")})).await.expect(202);
    discord.post_with(&thread, "word699").await;
    let posts = discord.posts(&thread).await;
    let arrived: Vec<_> =
        posts[2..].iter().flat_map(|post| text(&post["content"]).split_whitespace()).collect();
    assert_eq!(arrived[1..], words);

    discord.call(Method::DELETE, &format!("/api/v10/channels/{thread}"), None).await.expect(200);
    ticket.until_resolved().await;
    eventually("the card to close", async || {
        (labels(&discord.posts(queue).await[0]) == ["Reopen"]).then_some(())
    })
    .await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn the_model_asks_in_a_public_thread_and_staff_approve_in_theirs() {
    let (discord, model, (shop, tools)) =
        (Simcord::start(), Model::start(Provider::Anthropic), Shop::start());
    let server = discord.configure(model.setup(Database::Sqlite).await).with_file(&tools).start();
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let private = calls([
        ("order_status", json!({"orderId": "1"})),
        ("memory", json!({"command": "view", "path": "/memories"})),
    ]);
    model.will([private, crate::agent::two_questions(), say("Thanks, @everyone.")]);
    let thread = discord.write("alice", support, VAGUE).await;
    let asked = discord.post_with(&thread, "Tent: About Tent").await;
    assert!(model.results()[1..].iter().all(|result| result.ends_with("is not available.")));
    assert!(
        !model.last_request()["tools"].to_string().contains("memory")
            && !model.last_prompt().contains("2 levels deep")
    );

    let menu = &asked["components"][1]["components"][0]["custom_id"];
    let picked = json!({"user": "alice", "channel": thread, "message": asked["id"], "custom_id": menu, "values": ["0", "1"]});
    discord.answer_to(discord.control("click", picked).await).await;
    let asked = discord.post_with(&thread, "✓ Torn, Wet").await;
    discord.fill_in(discord.click("alice", &asked, "Something else").await, "A stove").await;
    assert_eq!(discord.post_with(&thread, "Thanks").await["mention_everyone"], false);
    assert!(model.results().contains(
        &json!({"answers": {"Which item?": "A stove", "What is wrong?": "Torn, Wet"}}).to_string()
    ));

    model.will([call("refund", json!({"amount": 20})), say("Asked."), say("Done.")]);
    let (ticket, pending) = server.api.ask("Refund me").await;
    let request = discord.post_with(queue, "Approve refund?").await;
    assert!(
        text(&request["embeds"][0]["description"]).contains(r#"{"account":"acct-7","amount":20}"#)
    );
    discord.click("alice", &request, "Approve").await;
    assert_eq!(shop.calls().len(), 0);
    discord.click("staff", &request, "Approve").await;
    assert_eq!(ticket.reply_after(seq(&pending)).await["text"], "Done.");
    assert_eq!(shop.calls().len(), 1);
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_deleted_message_leaves_the_card() {
    let (discord, _server) = start().await;
    let queue = discord.channel("queue");
    let thread = discord.write("alice", discord.channel("support"), UNKNOWN).await;
    discord.post_with(&thread, "passed this conversation").await;
    let oops = discord.write("alice", &thread, "private@example.com").await;
    discord.post_with(queue, "private@").await;
    discord
        .call(Method::DELETE, &format!("/api/v10/channels/{thread}/messages/{oops}"), None)
        .await
        .expect(204);
    eventually("a clean card", async || {
        (!discord.posts(queue).await[0].to_string().contains("private@")).then_some(())
    })
    .await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn the_panel_opens_one_private_thread_where_commands_work() {
    let discord = Simcord::start();
    let settings = format!(
        "discord.channels = [{{ id = {}, trigger = 'panel', intake = ['Plan'] }}]\ncanned.sorry = 'We are on it.'",
        discord.channel("support")
    );
    let _server =
        discord.configure(Setup::new(Database::Sqlite).await).with_file(&settings).start();
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    assert_eq!(discord.command("alice", support, "panel", None).await, "Only staff can do that.");
    discord.command("staff", support, "panel", None).await;
    let panel = discord.post_with(support, "Open a ticket").await;
    for _ in 0..5 {
        let form = discord.click("alice", &panel, "Open a ticket").await;
        let filled = json!({"interaction": form["id"].to_string(), "values": {"text": UNKNOWN, "0": "Gold"}});
        discord.answer_to(discord.control("modal", filled).await).await;
    }
    let thread = eventually("the thread", async || discord.private_threads().await.pop()).await;
    discord.post_with(&thread, "passed this conversation").await;
    assert!(discord.post_with(queue, "Form").await.to_string().contains("): Plan: Gold"));
    assert_eq!(discord.private_threads().await.len(), 1);
    assert_eq!(discord.thread(&thread).await["thread_metadata"]["invitable"], false);
    let intruder = json!({"user": "bob", "channel": thread, "content": "Hello?"});
    assert_eq!(discord.call(Method::POST, "/control/message", Some(intruder)).await.status, 403);

    discord.command("staff", &thread, "canned", Some("sorry")).await;
    discord.post_with(&thread, "We are on it.").await;
    discord.command("staff", &thread, "resolve", None).await;
    eventually("the archive", async || discord.private_threads().await.is_empty().then_some(()))
        .await;
    discord.command("staff", &thread, "reopen", None).await;
    assert_eq!(
        discord.command("staff", &thread, "reopen", None).await,
        "This ticket is not resolved."
    );
    discord.post_with(queue, "Claimed by").await;
    assert_eq!(
        discord.command("staff", &thread, "transfer", Some("@bob")).await,
        "Name a staff member, with an @."
    );
    discord.command("staff", &thread, "transfer", Some("@colleague")).await;
    discord.post_with(&thread, "colleague has joined").await;
    discord.command("staff", &thread, "add", Some("@bob")).await;
    discord.write("bob", &thread, "Hello?").await;
    discord.command("colleague", &thread, "handback", None).await;
    discord
        .click("alice", &discord.post_with(&thread, "passed you back").await, "Continue privately")
        .await;
    eventually("a thread without Bob", async || {
        (discord.private_threads().await.len() == 2).then_some(())
    })
    .await;
}
