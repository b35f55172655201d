//! Open pages whose earlier contents no longer hold.

use serde_json::json;

use crate::support::{
    CLEAR,
    Database::Sqlite,
    Setup, UNKNOWN,
    browser::Browser,
    eventually,
    slack::{self, QUEUE, SUPPORT, Slack},
};

async fn stops_seeing(browser: &Browser, text: &str) {
    eventually(&format!("the end of {text}"), async || {
        browser.text("main").await.filter(|shown| !shown.contains(text))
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

    let page = customer.client.current_url().await.unwrap();
    let erase = page.path().replace("/chat", "/tickets") + "/erase";
    server.desk_post(&erase, &[]).await.expect(303);
    stops_seeing(&customer, CLEAR).await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_deleted_message_leaves_the_desk_and_the_agents_draft_stays() {
    let (slack, agent) = (Slack::start(), Browser::start().await);
    let server = slack.configure(Setup::new(Sqlite).await).start();
    let thread = slack.write("UALICE", SUPPORT, None, UNKNOWN).await;
    let oops = slack.write("UALICE", SUPPORT, Some(&thread), "private@example.com").await;
    slack.post_with(QUEUE, None, "private@").await;
    agent.visit(&server.desk).await;
    agent.press("Claim").await;
    agent.sees("#messages", "private@").await;
    agent.type_in("#draft", "Half typed").await;

    let deleted = json!({"type": "message", "subtype": "message_deleted", "channel": SUPPORT, "deleted_ts": oops});
    slack.deliver(slack::event(&deleted)).await;
    stops_seeing(&agent, "private@").await;
    agent.keys(", now whole").await;
    assert_eq!(agent.value("#draft").await, "Half typed, now whole");
    slack.write("UALICE", SUPPORT, Some(&thread), "Still there?").await;
    agent.sees("#messages", "Still there?").await;
}
