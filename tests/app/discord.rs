//! The real serenity client against the independent simulator.

use reqwest::Method;
use serde_json::json;

use crate::support::{
    CLEAR, Database, Server, Setup, UNKNOWN, VAGUE,
    api::{Ticket, text},
    eventually,
    simcord::{Simcord, labels},
};

async fn start() -> (Simcord, Server) {
    let discord = Simcord::start();
    let server = discord.configure(Setup::new(Database::Sqlite).await).start();
    (discord, server)
}

/// A greeting that gets its reply shows that the gateway is connected.
async fn until_connected(discord: &Simcord) {
    let thread = discord.write("bob", discord.channel("support"), "hello").await;
    discord.post_with(&thread, "What can I help you with?").await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator at BATON_TEST_SIMCORD"]
async fn a_ticket_goes_from_buttons_to_a_claim_through_a_kill() {
    let (discord, mut server) = start().await;
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let thread = discord.write("alice", support, VAGUE).await;
    let asked = discord.post_with(&thread, "automated assistant").await;
    assert_eq!(labels(&asked)[3..], ["None of these", "Talk to a human"]);

    server.crash_and_restart();
    until_connected(&discord).await;
    discord.click("bob", &asked, "None of these").await;
    assert!(discord.last_whisper(&thread).await.starts_with("Only the person who opened"));
    discord.click("alice", &asked, "Refund for a damaged item").await;
    let answer = discord.post_with(&thread, "Source: Refund for a damaged item").await;
    assert_eq!(labels(&answer), ["Yes, solved", "Not yet", "Talk to a human"]);
    assert_eq!(
        labels(&discord.posts(&thread).await[0]),
        ["✓ Refund for a damaged item", "Talk to a human"]
    );

    discord.click("alice", &answer, "Talk to a human").await;
    discord.write("alice", &thread, "order #A-10442 @everyone").await;
    discord.write("bob", &thread, "mine is order #B-20999").await;
    let card = discord.post_with(queue, "A-10442").await;
    discord.click("alice", &card, "Claim").await;
    assert_eq!(discord.last_whisper(queue).await, "Only staff can do that.");
    discord.click("staff", &card, "Claim").await;
    let card = discord.post_with(queue, &format!("Claimed by <@{}>", discord.user("staff"))).await;
    discord.post_with(&thread, "has joined").await;
    let member = format!("/api/v10/channels/{thread}/thread-members/{}", discord.user("staff"));
    discord.call(Method::GET, &member, None).await.expect(200);

    let form = discord.click("staff", &card, "Add a note").await;
    let typed =
        json!({"interaction": form["id"].to_string(), "values": {"text": "staff-only words"}});
    discord.answer_to(discord.control("modal", typed).await).await;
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
#[ignore = "needs the Discord simulator at BATON_TEST_SIMCORD"]
async fn what_was_written_during_downtime_is_read_once_and_in_order() {
    let (discord, mut server) = start().await;
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let thread = discord.write("alice", support, UNKNOWN).await;
    let card = discord.post_with(queue, "Claim").await;

    server.process.kill();
    discord.write("alice", &thread, "first").await;
    discord.write("alice", &thread, "second").await;
    discord.write("staff", support, "Staff announcements open no ticket").await;
    let missed = discord.write("bob", support, CLEAR).await;
    server.crash_and_restart();
    discord.post_with(&missed, "Forgot password").await;
    discord.post_with(queue, "second").await;
    server.crash_and_restart();
    until_connected(&discord).await;

    let ticket = Ticket::new(&server.api, text(&card["embeds"][0]["footer"]["text"]));
    let messages = ticket.messages().await;
    assert_eq!(
        messages[2..].iter().map(|m| text(&m["text"])).collect::<Vec<_>>(),
        ["first", "second"]
    );
    assert_eq!(server.api.stats().await["tickets"], 3);
}

#[tokio::test]
#[ignore = "needs the Discord simulator at BATON_TEST_SIMCORD"]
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
        labels(&discord.posts(queue).await[0]).is_empty().then_some(())
    })
    .await;
}
