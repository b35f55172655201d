//! Open pages whose earlier contents no longer hold.

use serde_json::json;

use crate::support::{
    CLEAR,
    Database::Sqlite,
    Setup, UNKNOWN,
    api::text,
    browser::Browser,
    eventually,
    slack::{self, QUEUE, SUPPORT, Slack},
};

async fn stops_seeing(browser: &Browser, part: &str, words: &str) {
    eventually(&format!("the end of {words}"), async || {
        browser.text(part).await.filter(|shown| !shown.contains(words))
    })
    .await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn the_chat_follows_a_change_of_language_and_empties_when_its_customer_is_erased() {
    let (server, customer) = (Setup::new(Sqlite).await.start(), Browser::start().await);
    customer.visit(&server.url).await;
    customer.send(CLEAR).await;
    customer.sees("main[dir=ltr] #messages", "works for one hour").await;
    customer.send("مرحبا، لم يصل طلبي حتى الآن وأريد أن أعرف أين هو، وقد مر أكثر من أسبوع على الموعد المحدد").await;
    customer.sees("main[dir=rtl] #messages", "works for one hour").await;
    stops_seeing(&customer, "header", "New conversation").await;
    customer.screenshot("chat-turned-rtl").await;

    let page = customer.client.current_url().await.unwrap();
    let ticket = server.api.get(&page.path().replace("/chat", "/api/v1/tickets")).await.body;
    assert!(
        server
            .setup
            .run(&["erase", "--channel", "web", text(&ticket["customer"])])
            .status
            .success()
    );
    stops_seeing(&customer, "main", CLEAR).await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_deleted_message_leaves_the_desk_and_the_agents_drafts_stay() {
    let (slack, agent) = (Slack::start(), Browser::start().await);
    let server = slack.configure(Setup::new(Sqlite).await).start();
    let thread = slack.write("UALICE", SUPPORT, None, UNKNOWN).await;
    let oops = slack.write("UALICE", SUPPORT, Some(&thread), "private@example.com").await;
    slack.post_with(QUEUE, None, "private@").await;
    agent.visit(&server.desk).await;
    agent.press("Claim").await;
    agent.sees("#messages", "private@").await;
    agent.type_in("#draft", "A reply").await;
    agent.press("Edit memory").await;
    agent.type_in("#customer textarea", "Prefers").await;

    let deleted = json!({"type": "message", "subtype": "message_deleted", "channel": SUPPORT, "deleted_ts": oops});
    slack.deliver(slack::event(&deleted)).await;
    stops_seeing(&agent, "main", "private@").await;
    agent.keys(" email").await;
    assert_eq!(agent.value("#customer textarea").await, "Prefers email");
    assert_eq!(agent.value("#draft").await, "A reply");
    slack.write("UALICE", SUPPORT, Some(&thread), "Still there?").await;
    agent.sees("#messages", "Still there?").await;
}
