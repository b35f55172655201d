//! An agent's day, mostly by keyboard.

use serde_json::json;

use crate::support::{
    CLEAR,
    Database::Sqlite,
    Setup, UNKNOWN,
    browser::{ALT, Browser, CONTROL, ENTER, ESCAPE},
    eventually,
};

const SETTINGS: &str = "canned.sorry = 'Sorry for the wait. '
    queues = { support = { respond_within = '1h' }, billing = { respond_within = '4h' } }
    handoff = { topics.chargeback.hand_off = true, rules = [{ topic = 'chargeback', queue = 'billing', priority = 'urgent' }] }";

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn an_agent_works_the_queue_and_an_admin_ends_their_session() {
    let server = Setup::new(Sqlite).await.with_file(SETTINGS).start();
    let (admin, agent) = (Browser::start().await, Browser::start().await);
    admin.visit(&server.desk).await;
    admin.press("Team").await;
    admin.type_in("[name=name]", &format!("Robin{ENTER}")).await;
    admin.sees("#remark", "It works once").await;
    agent.visit(&admin.value("#link").await).await;

    server
        .api
        .open("kim", "مرحبا، لم يصل طلبي حتى الآن وأريد أن أعرف أين هو")
        .await
        .reply_after(0)
        .await;
    server
        .api
        .open("jo", UNKNOWN)
        .await
        .post("/resolve", json!({"agent": "Support"}))
        .await
        .expect(200);
    let ticket = server.api.open("jo", CLEAR).await;
    ticket.reply_after(0).await;
    ticket.post("/feedback", json!({"solved": false})).await.expect(202);
    ticket.say("My name is Jo Marsh, order 55120. Fix it or I file a chargeback").await;
    agent.sees("#lists li", "urgent").await;
    agent.keys("aj").await;
    agent.screenshot("queues").await;
    agent.keys("c").await;
    agent.sees("#progress", "That did not solve it").await;
    agent.sees("#customer", UNKNOWN).await;

    agent.keys("s").await;
    agent.sees("#remark", "Reset your password").await;
    assert!(agent.value("#draft").await.contains("works for one hour"));
    assert_eq!(ticket.state().await["assignee"], "Robin");
    assert!(!ticket.senders().await.contains(&"agent".into()));
    agent.screenshot("desk").await;
    agent.keys(&format!("{CONTROL}{ENTER}")).await;
    agent.sees(".message.agent", "works for one hour").await;
    agent.choose("[data-inserts]", "sorry").await;
    agent.keys("Second time this month").await;
    agent.keys(&format!("{ALT}{ENTER}")).await;
    agent.sees(".message.note", "Sorry for the wait. Second time").await;

    agent.press("Edit facts").await;
    agent.type_in("[placeholder='Another fact']", "Half typed").await;
    agent.type_in("[name=text][value='55120']", &format!("9{ENTER}")).await;
    agent.sees(".facts s", "55120").await;
    assert_eq!(agent.value("[placeholder='Another fact']").await, "Half typed");
    agent.press("Edit memory").await;
    agent.type_in("#customer textarea", "Prefers email").await;
    agent.press("Keep").await;
    agent.sees("#customer .typed", "Prefers email").await;
    agent.in_dark_mode().await;
    agent.screenshot("desk-dark").await;

    agent.choose("[name=to]", "support").await;
    agent.press("Transfer").await;
    agent.sees("#status", "Waiting for someone").await;
    agent.keys(&format!("{ESCAPE}c")).await;
    agent.press("Back to the bot").await;
    agent.sees("#status", "With the bot").await;
    agent.keys(&format!("/second TIME{ENTER}")).await;
    agent.sees(".rows", CLEAR).await;
    assert!(!agent.text(".rows").await.unwrap().contains(UNKNOWN));
    agent.keys("?").await;
    agent.sees("#keys", "Suggest a reply").await;

    agent.visit(&format!("{}/desk/team", server.url)).await;
    agent.sees("main", "needs the role manager").await;
    admin.press("Team").await;
    admin.sees(".rows li", "available").await;
    admin.screenshot("team").await;
    admin.press("End sessions").await;
    eventually("the session to end", async || {
        agent.visit(&format!("{}/desk", server.url)).await;
        agent.text("main").await.filter(|shown| shown.contains("This page is for staff"))
    })
    .await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_key_pressed_on_one_row_does_not_act_on_another() {
    let (server, agent) = (Setup::new(Sqlite).await.start(), Browser::start().await);
    let (waiting, taken) = (server.api.ask(UNKNOWN).await.0, server.api.ask(UNKNOWN).await.0);
    agent.visit(&server.desk).await;
    agent.sees("#lists", UNKNOWN).await;
    taken.post("/claim", json!({"agent": "Ann"})).await.expect(200);
    agent.sees("#lists", "Ann").await;
    agent.keys(&format!("jjc{ENTER}")).await;
    agent.sees("#status", "Ann").await;
    assert_eq!(waiting.state().await["state"], "queued");
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_manager_writes_an_entry_and_corrects_the_bot() {
    let (server, manager) = (
        Setup::new(Sqlite).await.set("BATON_LIMITS__ENABLED", false).start(),
        Browser::start().await,
    );
    let answers = async |question, wanted: bool| {
        eventually(question, async || {
            (server.api.ask(question).await.1["sources"].is_array() == wanted).then_some(())
        })
        .await
    };
    manager.visit(&server.desk).await;
    manager.press("Knowledge").await;
    manager.press("Write an entry").await;
    manager.type_in("[name=title]", "Zebra sounds").await;
    manager.type_in("[name=questions]", UNKNOWN).await;
    manager.type_in("[name=answer]", "They **bray**.").await;
    manager.press("Publish").await;
    manager.sees("#written", "Zebra sounds").await;
    answers(UNKNOWN, true).await;

    let (ticket, _) = server.api.ask(crate::support::VAGUE).await;
    manager.visit(&format!("{}/desk/tickets/{}", server.url, ticket.id)).await;
    manager.press("Teach the bot").await;
    manager.press("Zebra sounds").await;
    manager.screenshot("knowledge").await;
    manager.press("This answers it").await;
    manager.sees("#corrections", crate::support::VAGUE).await;
    answers(crate::support::VAGUE, true).await;
    manager.press("Zebra sounds").await;
    manager.press("Delete").await;
    answers(UNKNOWN, false).await;
}
