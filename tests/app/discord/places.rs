//! Where tickets open: triggers, forums, several servers, and shadow mode.

use serde_json::{Value, json};

use crate::support::{
    CLEAR, Database::Sqlite, Server, Setup, UNKNOWN, api::text, eventually, simcord::Simcord,
};

async fn serve(discord: &Simcord, settings: &str) -> Server {
    discord.configure(Setup::new(Sqlite).await).with_file(settings).start()
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn each_channel_has_its_trigger_and_consecutive_posts_make_one_ticket() {
    let discord = Simcord::start();
    let [support, general, billing] =
        ["support", "general", "billing"].map(|name| discord.channel(name));
    let server = serve(&discord, &format!("discord.channels = [{{ id = {general}, trigger = 'mention' }}, {{ id = {billing}, trigger = 'reaction' }}]")).await;
    discord.write("alice", general, CLEAR).await;
    let mentioned = discord
        .write("alice", general, &format!("<@{}> {CLEAR}", text(&discord.state["bot"])))
        .await;
    discord.post_with(&mentioned, "Forgot password").await;
    assert!(text(&discord.thread(&mentioned).await["name"]).starts_with("Support request"));

    let [ignored, flagged] = [
        discord.write("alice", billing, UNKNOWN).await,
        discord.write("alice", billing, CLEAR).await,
    ];
    for (user, message, emoji) in
        [("bob", &ignored, "🎫"), ("alice", &ignored, "👍"), ("staff", &flagged, "🎫")]
    {
        discord
            .control(
                "react",
                json!({"user": user, "channel": billing, "message": message, "emoji": emoji}),
            )
            .await;
    }
    discord.post_with(&flagged, "Forgot password").await;

    discord.write("bob", support, UNKNOWN).await;
    let second = discord.write("bob", support, "order 11111").await;
    discord.post_with(discord.channel("queue"), "11111").await;
    discord
        .control("edit", json!({"channel": support, "message": second, "content": "order 22222"}))
        .await;
    assert!(
        discord
            .post_with(discord.channel("queue"), "22222")
            .await
            .to_string()
            .contains("~~11111~~")
    );
    assert_eq!(server.api.stats().await["tickets"], 3);
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_forum_post_is_a_ticket_whose_tags_follow_it() {
    let discord = Simcord::start();
    let (forum, queue) = (discord.channel("forum"), discord.channel("queue"));
    let mut server = serve(&discord, &format!("discord.channels = [{{ id = {forum} }}]")).await;
    let post = async |name, content| {
        let thread = discord
            .control(
                "thread",
                json!({"user": "alice", "channel": forum, "name": name, "content": content}),
            )
            .await;
        text(&thread["id"]).to_owned()
    };
    let tags = discord.thread(forum).await["available_tags"].take();
    let tagged = async |thread: &str, position: usize| {
        let wanted: Value = json!([tags[position]["id"]]);
        eventually(&format!("the tag {}", tags[position]["name"]), async || {
            (discord.thread(thread).await["applied_tags"] == wanted).then_some(())
        })
        .await;
    };
    discord.until_connected().await;
    let live = post(CLEAR, "?").await;
    let answer = discord.post_with(&live, "Forgot password").await;
    tagged(&live, 0).await;

    server.process.kill();
    let missed = post("Help", UNKNOWN).await;
    server.crash_and_restart();
    discord.post_with(&missed, "automated assistant").await;
    discord
        .click("alice", &discord.post_with(&live, "Forgot password").await, "Talk to a human")
        .await;
    tagged(&live, 1).await;
    discord.click("staff", &discord.post_with(queue, "Asked for a human").await, "Claim").await;
    tagged(&live, 2).await;
    discord.command("staff", &live, "resolve", None).await;
    tagged(&live, 3).await;
    discord.click("alice", &answer, "Continue privately").await;
    let private =
        eventually("a private thread", async || discord.private_threads().await.pop()).await;
    discord.post_with(&private, "Only you and our team").await;
    assert_eq!(discord.command("staff", &private, "reopen", None).await, "Done.");
    tagged(&live, 2).await;
    assert_eq!(server.api.stats().await["tickets"], 3);

    let alone =
        discord.configure(Setup::new(Sqlite).await).set("BATON_DISCORD__SUPPORT_CHANNEL", forum);
    assert!(alone.failure(&[]).contains("needs a text channel for private threads"));
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_second_server_has_its_own_staff_and_customers() {
    let discord = Simcord::start();
    let (other, elsewhere) = (&discord.state["other"], discord.channel("elsewhere"));
    let settings = format!(
        "discord.servers = [{{ guild = {}, staff_role = {} }}]\ndiscord.channels = [{{ id = {elsewhere} }}]",
        other["guild"], other["staff_role"]
    );
    let server = serve(&discord, &settings).await;
    discord.write("bob", elsewhere, "Bob is staff here").await;
    let thread = discord.write("staff", elsewhere, UNKNOWN).await;
    discord.post_with(&thread, "passed this conversation").await;
    discord.write("bob", &thread, "I have this").await;
    discord.post_with(discord.channel("queue"), "Claimed by bob").await;
    assert_eq!(server.api.stats().await["tickets"], 1);
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn in_shadow_mode_only_staff_see_anything() {
    let discord = Simcord::start();
    let server = serve(&discord, "discord.shadow = true").await;
    let (support, queue) = (discord.channel("support"), discord.channel("queue"));
    let asked = discord.write("alice", support, CLEAR).await;
    assert!(
        discord
            .post_with(queue, "Forgot password")
            .await
            .to_string()
            .contains(&format!("/{support}/{asked}"))
    );
    discord.write("bob", support, UNKNOWN).await;
    discord.post_with(queue, "passed this conversation").await;
    assert_eq!([discord.posts(support).await.len(), discord.posts(queue).await.len()], [0, 2]);
    assert_eq!(discord.thread(&asked).await["code"], 10003);
    assert_eq!(server.api.stats().await["uncounted"], 2);
}
