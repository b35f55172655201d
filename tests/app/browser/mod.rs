//! The pages in a real browser. Nothing here reloads: what changes must arrive live.

mod desk;
mod manager;
mod outdated;
mod widget;

use std::sync::Arc;

use serde_json::json;
use tokio::sync::Notify;

use crate::support::{
    CLEAR, Database, Setup, VAGUE,
    browser::Browser,
    model::{Model, Provider, Step, call, say},
    shop::Shop,
};

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_customer_is_answered_then_handed_to_an_agent() {
    let server =
        Setup::new(Database::Sqlite).await.set("BATON_KNOWLEDGE__SEARCH", "hybrid").start();
    let (customer, agent) = (Browser::start().await, Browser::start().await);
    agent.visit(&server.sign_in_link("Robin")).await;
    agent.press("Dashboard").await;
    agent.sees("#count-confirmed", "0").await;

    customer.visit(&server.url).await;
    customer.screenshot("welcome").await;
    customer.send(CLEAR).await;
    customer.sees("#messages", "Source: Reset your password").await;
    customer.sees("#controls", "Did that solve it?").await;
    customer.screenshot("answer").await;
    customer.press("Yes, solved").await;
    customer.sees("#state", "Resolved").await;
    agent.press("Dashboard").await;
    agent.sees("#count-confirmed", "1").await;
    customer.screenshot("score").await;
    customer.press("5 ★").await;
    customer.sees("#controls", "Thank you").await;

    agent.press("Queue").await;
    agent.sees("#lists", "Nobody is waiting").await;
    customer.press("New conversation").await;
    customer.sees("main", "Your conversations").await;
    customer.send("My tent arrived broken").await;
    customer.sees("#controls", "None of these").await;
    customer.screenshot("buttons").await;
    customer.press("Refund for a damaged item").await;
    customer.sees("#messages", "you need not send it back").await;
    customer.press("Talk to a human").await;
    customer.sees("#state", "Waiting for a person").await;
    customer
        .send("It is order #A-10442, and the form won't take my photo. I'm on jo@example.com")
        .await;

    agent.sees("#lists", "Asked for a human").await;
    agent.screenshot("queue").await;
    agent.press("Claim").await;
    agent.sees(".facts", "jo@example.com").await;
    agent.type_in("#draft", "Second damaged parcel this month.").await;
    agent.press("Add note").await;
    agent.sees("#messages", "Note by Robin").await;
    agent.type_in("#draft", "No photo needed. I have refunded A-10442 in full.").await;
    agent.press("Reply").await;
    customer.sees("#messages", "I have refunded A-10442").await;
    assert!(!customer.text("body").await.unwrap().contains("Second damaged"));
    customer.screenshot("chat").await;

    let markup = "<img src=x onerror=\"document.body.remove()\"> **thanks**";
    customer.send(markup).await;
    agent.sees("#messages", markup).await;
    for (name, browser) in [("phone-chat", &customer), ("phone-desk", &agent)] {
        browser.client.set_window_size(390, 900).await.unwrap();
        let overflows = "return document.documentElement.scrollWidth > innerWidth";
        assert_eq!(browser.client.execute(overflows, vec![]).await.unwrap(), false);
        browser.screenshot(name).await;
    }
    agent.press("Resolve").await;
    customer.sees("#state", "Resolved").await;
    agent.press("Dashboard").await;
    agent.sees("#count-escalated", "1").await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn the_model_asks_the_customer_and_staff_approve_its_action() {
    let (model, (shop, tools)) = (Model::start(Provider::Anthropic), Shop::start());
    let server = model.setup(Database::Sqlite).await.with_file(&tools).start();
    let (customer, agent) = (Browser::start().await, Browser::start().await);
    let thinking = Arc::new(Notify::new());
    model.will([Step::Held(thinking.clone(), Box::new(crate::agent::two_questions()))]);
    customer.visit(&server.url).await;
    customer.send(VAGUE).await;
    customer.sees(".typing", "").await;
    thinking.notify_one();
    customer.press("Torn").await;
    customer.press("Wet").await;
    customer.press("Send answers").await;
    customer.sees("#notice", "There is no answer to \"Which item?\"").await;
    customer.type_in("[name=other0]", "A stove").await;
    customer.screenshot("questions").await;

    model.will([
        call("refund", json!({"amount": 20})),
        say("I have asked for a refund."),
        say("Refunded. [refund]"),
    ]);
    customer.press("Send answers").await;
    customer.sees("#messages", "I have asked for a refund.").await;
    assert!(model.results().contains(
        &json!({"answers": {"Which item?": "A stove", "What is wrong?": "Torn, Wet"}}).to_string()
    ));
    agent.visit(&server.desk).await;
    agent.press("Review").await;
    agent.sees(".approval", "\"amount\": 20").await;
    agent.screenshot("approval").await;
    agent.press("Approve").await;
    customer.sees("#messages", "Refunded.").await;
    assert_eq!(shop.calls().len(), 1);
}
