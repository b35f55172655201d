//! Against what others have made: the `emulate` server, and payloads that Slack really sent.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{
    Database::Sqlite,
    Process, Setup, VAGUE,
    api::{Response, text},
    eventually, needed,
    slack::{self, STAFF, Slack},
};

const EMULATE: &str = "const { createEmulator } = await import('emulate');
    await createEmulator({ service: 'slack', ...JSON.parse(process.argv[1]) }); console.log('listening');";

#[tokio::test]
#[ignore = "needs the emulate package; see docs/development.md"]
async fn a_ticket_goes_from_buttons_to_a_claim_on_emulate() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let seed = json!({
        "users": [{"name": "alice"}],
        "channels": [{"name": "support"}, {"name": "queue"}],
        "oauth_apps": [{"client_id": "1.1", "client_secret": "x", "name": "baton", "redirect_uris": [], "bot_id": "B1", "bot_user_id": "UBOT"}],
        "tokens": [{"token": "xoxp-a", "user": "alice"}, {"token": "xoxb-test", "type": "bot", "user_id": "UBOT", "bot_id": "B1"}],
    });
    let mut node = Command::new("node");
    node.args([
        "--input-type=module",
        "-e",
        EMULATE,
        &json!({"port": port, "seed": {"slack": seed}}).to_string(),
    ]);
    let mut emulate = Process(
        node.current_dir(needed("BATON_TEST_NODE")).stdout(Stdio::piped()).spawn().unwrap(),
    );
    emulate.read_until("listening");
    let url = format!("http://127.0.0.1:{port}");
    let call = async |token, method, body: Value| {
        Response::of(
            reqwest::Client::new()
                .post(format!("{url}/api/{method}"))
                .bearer_auth(token)
                .json(&body),
        )
        .await
        .expect(200)
    };
    let listed = call("xoxp-a", "conversations.list", json!({})).await;
    let [support, queue] =
        ["support", "queue"].map(|name| {
            text(
                &listed["channels"].as_array().unwrap().iter().find(|c| c["name"] == name).unwrap()
                    ["id"],
            )
        });
    for (token, channel) in [("xoxp-a", support), ("xoxb-test", support), ("xoxb-test", queue)] {
        call(token, "conversations.join", json!({"channel": channel})).await;
    }
    let slack = Slack::start();
    slack.0.lock().upstream = Some(url.clone());
    let setup =
        slack.configure(Setup::new(Sqlite).await).set("BATON_SLACK__SUPPORT_CHANNEL", support);
    let _server = setup.set("BATON_SLACK__QUEUE_CHANNEL", queue).start();

    let mut asked = call("xoxp-a", "chat.postMessage", json!({"channel": support, "text": VAGUE}))
        .await["message"]
        .take();
    (asked["channel"], asked["type"]) = (support.into(), "message".into());
    slack.deliver(slack::event(&asked)).await;
    let shown = async |channel: &str, wanted| {
        let method =
            if channel == queue { "conversations.history" } else { "conversations.replies" };
        let mut post = eventually(wanted, async || {
            let found =
                call("xoxb-test", method, json!({"channel": channel, "ts": asked["ts"]})).await;
            found["messages"]
                .as_array()?
                .iter()
                .find(|post| post["blocks"].to_string().contains(wanted))
                .cloned()
        })
        .await;
        post["channel"] = channel.into();
        post
    };
    slack
        .click(text(&asked["user"]), &shown(support, "None of these").await, "None of these")
        .await;
    shown(support, "✓ None of these").await;
    slack.click(STAFF, &shown(queue, "Open the thread").await, "Claim").await;
    shown(queue, "Claimed by").await;
    shown(support, "has joined").await;
    slack.0.lock().workspace.faults.retain(|fault| fault != "users.info: user_not_found");
    assert_eq!(slack.0.lock().workspace.faults, [""; 0]);
}

#[tokio::test]
#[ignore = "needs Slack's recorded payloads; see docs/development.md"]
async fn real_payloads_are_acknowledged_and_only_peoples_posts_open_tickets() {
    let (slack, folder) = (Slack::start(), needed("BATON_TEST_SPECS"));
    let setup =
        slack.configure(Setup::new(Sqlite).await).set("BATON_SLACK__SUPPORT_CHANNEL", "C111");
    let server = setup.set("BATON_TICKETS__MERGE_WITHIN", "1s").start();
    let read = |name| {
        serde_json::from_slice::<Value>(
            &std::fs::read(format!("{folder}/slack/{name}.json")).unwrap(),
        )
        .unwrap()
    };
    let cases = [
        ("payload-message-bot", 0),
        ("payload-message-changed", 0),
        ("payload-message-deleted", 0),
        ("payload-message-thread-broadcast", 0),
        ("payload-view-submission", 0),
        ("socket-block-actions", 0),
        ("socket-slash-command", 0),
        ("socket-message", 1),
        ("socket-app-mention", 1),
        ("payload-message-file-share", 2),
    ];
    for (name, tickets) in cases {
        let recorded = read(name);
        let mut payload = recorded.get("payload").unwrap_or(&recorded).clone();
        if payload["event"]["channel"].is_string() {
            payload["event"]["channel"] = "C111".into();
        }
        slack.deliver(payload).await;
        assert_eq!(server.api.stats().await["tickets"], tickets, "{name}");
    }
    let before = slack.0.lock().sockets_opened;
    slack.send(read("socket-hello"));
    slack.send(read("socket-disconnect"));
    eventually("a new socket", async || (slack.0.lock().sockets_opened > before).then_some(()))
        .await;
}
