//! What Discord does to a send, and what people do to a thread.

use reqwest::Method;
use serde_json::json;

use super::start;
use crate::support::{
    CLEAR, Database::Sqlite, Setup, UNKNOWN, VAGUE, eventually, simcord::Simcord,
};

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn rate_limits_and_lost_answers_double_nothing() {
    let (discord, server) = start().await;
    let queue = discord.channel("queue");
    let thread = discord.write("alice", discord.channel("support"), VAGUE).await;
    let asked = discord.post_with(&thread, "None of these").await;
    for channel in [&thread, queue] {
        let request = format!("post /channels/{channel}/messages");
        discord.control("trouble", json!({"request": request, "times": 1, "status": 429})).await;
        discord.control("trouble", json!({"request": request, "times": 1, "status": 502, "lands": true, "forgets": true})).await;
    }
    discord.click("alice", &asked, "None of these").await;
    eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
    assert_eq!([discord.posts(&thread).await.len(), discord.posts(queue).await.len()], [2, 1]);
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn what_a_customer_writes_as_soon_as_a_private_thread_opens_is_kept() {
    let (discord, _server) = start().await;
    let public = discord.write("alice", discord.channel("support"), CLEAR).await;
    let answer = discord.post_with(&public, "Forgot password").await;
    let letting_in =
        json!({"request": "put .*/thread-members/.*", "times": 1, "status": 502, "lands": true});
    discord.control("trouble", letting_in).await;
    discord.click("alice", &answer, "Continue privately").await;
    let private = eventually("a thread", async || discord.private_threads().await.pop()).await;
    let message = json!({"user": "alice", "channel": private, "content": "Human please"});
    eventually("the way in", async || {
        let written = discord.call(Method::POST, "/control/message", Some(message.clone())).await;
        (written.status == 200).then_some(())
    })
    .await;
    discord.post_with(&private, "passed this conversation").await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_lost_permission_is_shown_to_staff_and_holds_up_nobody_else() {
    let (discord, _server) = start().await;
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let thread = discord.write("alice", support, "Hello").await;
    discord.post_with(&thread, "What can I help").await;
    let request = format!("post /channels/{thread}/messages");
    discord
        .control(
            "trouble",
            json!({
                "request": request,
                "times": 99,
                "status": 403,
                "code": 50013,
                "message": "Missing Permissions",
            }),
        )
        .await;
    discord.write("alice", &thread, CLEAR).await;
    discord.post_with(&discord.write("bob", support, CLEAR).await, "Forgot password").await;
    discord.post_with(queue, "Missing Permissions").await;
    discord.control("trouble", json!({})).await;
    discord.post_with(&thread, "Forgot password").await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn staff_close_and_reopen_after_the_customer_has_left() {
    let (discord, _server) = start().await;
    let queue = discord.channel("queue");
    let thread = discord.write("alice", discord.channel("support"), UNKNOWN).await;
    let card = discord.post_with(queue, "Claim").await;
    discord.control("leave", json!({"user": "alice"})).await;
    discord.click("staff", &card, "Resolve").await;
    eventually("the archive", async || {
        (discord.thread(&thread).await["thread_metadata"]["archived"] == true).then_some(())
    })
    .await;
    discord.click("staff", &discord.post_with(queue, "Reopen").await, "Reopen").await;
    let card = discord.post_with(queue, "Claimed by").await;
    assert!(card.to_string().contains(UNKNOWN));
    discord.pick("staff", &card, "Transfer to…", discord.user("colleague")).await;
    discord.post_with(&thread, "colleague has joined").await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_thread_that_was_archived_during_downtime_is_still_read() {
    let (discord, mut server) = start().await;
    let thread = discord.write("alice", discord.channel("support"), CLEAR).await;
    discord.post_with(&thread, "Forgot password").await;
    eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
    server.process.kill();
    discord.write("alice", &thread, "Human please").await;
    let (path, archive) = (format!("/api/v10/channels/{thread}"), json!({"archived": true}));
    discord.call(Method::PATCH, &path, Some(archive)).await.expect(200);
    server.crash_and_restart();
    discord.post_with(&thread, "passed this conversation").await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_file_from_staff_is_named_and_marked_as_not_kept() {
    let (discord, _server) = start().await;
    let thread = discord.write("alice", discord.channel("support"), UNKNOWN).await;
    discord.until_thread(&thread).await;
    let file = json!({"user": "staff", "channel": thread, "name": "guide.pdf", "base64": ""});
    discord.control("file", file).await;
    discord.post_with(discord.channel("queue"), "guide.pdf, not kept").await;
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_message_from_downtime_outlives_an_idle_close_that_fell_due_meanwhile() {
    let discord = Simcord::start();
    let setup = discord.configure(Setup::new(Sqlite).await).set("BATON_TICKETS__IDLE_CLOSE", "6s");
    let mut server = setup.start();
    let thread = discord.write("alice", discord.channel("support"), CLEAR).await;
    discord.post_with(&thread, "Forgot password").await;
    server.process.kill();
    discord.write("alice", &thread, "Human please").await;
    tokio::time::sleep(std::time::Duration::from_secs(6)).await;
    server.crash_and_restart();
    discord.post_with(&thread, "passed this conversation").await;
    assert_eq!(discord.posts(&thread).await.len(), 2);
}
