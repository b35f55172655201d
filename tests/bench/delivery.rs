//! From a customer's message to the posted reply, with few and with many open threads.

use std::time::{Duration, Instant};

use crate::{
    report,
    support::{
        CLEAR,
        Database::Sqlite,
        Setup, eventually,
        simcord::Simcord,
        slack::{SUPPORT, Slack},
    },
};

const RUNS: usize = 40;

async fn setup() -> Setup {
    let setup = Setup::new(Sqlite).await.set("BATON_KNOWLEDGE__SEARCH", "hybrid");
    setup.set("BATON_LIMITS__ENABLED", false).set("BATON_HANDOFF__ON_LOOP", false)
}

async fn until(mut done: impl AsyncFnMut() -> bool) {
    while !done().await {
        tokio::time::sleep(Duration::from_micros(500)).await;
    }
}

pub async fn slack() {
    for open in [1, 500] {
        let slack = Slack::start();
        let server = slack.configure(setup().await).start();
        slack.command("UALICE", "memory").await;
        let (mut threads, began) = (vec![], Instant::now());
        for user in 0..open {
            let message = slack.add(&format!("U{user}"), SUPPORT, None, CLEAR);
            slack.send(envelope(&message));
            threads.push(message["ts"].as_str().unwrap().to_owned());
        }
        until(async || slack.0.lock().workspace.messages.len() == 2 * open).await;
        println!("Slack, {open} new threads at once: all answered in {:.1?}", began.elapsed());
        eventually("an empty outbox", async || server.api.outbox_is_empty().await).await;
        report(&format!("Slack, {open} open"), RUNS, async |run| {
            let message =
                slack.add(&format!("U{}", run % open), SUPPORT, Some(&threads[run % open]), CLEAR);
            slack.send(envelope(&message));
            until(async || slack.0.lock().workspace.messages.len() == 2 * (open + run + 1)).await;
        })
        .await;
    }
}

fn envelope(message: &serde_json::Value) -> serde_json::Value {
    serde_json::json!({"envelope_id": message["ts"], "type": "events_api", "payload": crate::support::slack::event(message)})
}

pub async fn discord() {
    for open in [1, 500] {
        let discord = Simcord::start();
        let forum = format!("discord.channels = [{{ id = {} }}]", discord.channel("forum"));
        let _server = discord.configure(setup().await).with_file(&forum).start();
        discord.until_connected().await;
        let mut threads = vec![];
        for _ in 0..open {
            let post = serde_json::json!({"user": "alice", "channel": discord.channel("forum"), "name": "Help", "content": CLEAR});
            threads.push(discord.control("thread", post).await["id"].as_str().unwrap().to_owned());
        }
        let replies = async |thread: &str| {
            let listed = discord
                .call(reqwest::Method::GET, &format!("/control/messages/{thread}"), None)
                .await;
            listed.body.as_array().unwrap().len() / 2
        };
        for thread in &threads {
            until(async || replies(thread).await == 1).await;
        }
        report(&format!("Discord, {open} open"), RUNS, async |run| {
            discord.write("alice", &threads[run % open], CLEAR).await;
            until(async || replies(&threads[run % open]).await == 2 + run / open).await;
        })
        .await;
    }
}
