//! The chat inside another site.

use axum::{extract::RawQuery, response::Html, routing::get};
use serde_json::json;

use crate::support::{CLEAR, Database::Sqlite, Setup, browser::Browser, serve};

const SECRET: &str = "0123456789abcdef0123456789abcdef";

/// A page of another site, whose query is the rest of the script tag.
fn shop() -> String {
    let page = get(async |RawQuery(query): RawQuery| {
        let attributes = percent_encoding::percent_decode_str(&query.unwrap_or_default())
            .decode_utf8_lossy()
            .into_owned();
        Html(format!(
            "<!doctype html><meta name=viewport content='width=device-width'><h1>A shop</h1><script {attributes} async></script>"
        ))
    });
    serve(axum::Router::new().fallback(page)).replace("127.0.0.1", "localhost")
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_signed_in_customer_chats_in_a_frame_and_the_next_one_sees_nothing_of_it() {
    let (listed, unlisted) = (shop(), shop());
    let setup = Setup::new(Sqlite)
        .await
        .with_file(&format!("chat = {{ origins = ['{listed}'], identity_secret = '{SECRET}' }}"));
    let (server, customer) = (setup.start(), Browser::start().await);
    let token = |secret: &str, lasts: i64| {
        let claims = json!({"sub": "42", "name": "Jo Marsh", "tier": "gold", "exp": jiff::Timestamp::now().as_second() + lasts});
        jsonwebtoken::encode(
            &Default::default(),
            &claims,
            &jsonwebtoken::EncodingKey::from_secret(secret.as_bytes()),
        )
        .unwrap()
    };
    let open = async |site: &str, identity: &str| {
        customer
            .visit(&format!("{site}/?src='{}/widget.js' data-identity='{identity}'", server.url))
            .await;
        customer.press("Support").await;
        customer.client.enter_frame(0).await.unwrap();
    };

    open(&listed, &token(SECRET, 600)).await;
    customer.sees("main", "How can we help?").await;
    customer.send(CLEAR).await;
    customer.sees("#messages", "works for one hour").await;
    std::fs::write(setup.path("bill.pdf"), "%PDF-1.7\n").unwrap();
    customer.type_in("[type=file]", setup.path("bill.pdf").to_str().unwrap()).await;
    customer.sees("#messages", "[bill.pdf]").await;
    customer.screenshot("widget").await;
    setup.write("film.mp4", &vec![0; (7 << 20) + 1]);
    customer.type_in("[type=file]", setup.path("film.mp4").to_str().unwrap()).await;
    customer.sees("#notice", "film.mp4: Files can be up to 7 MB.").await;
    let path = customer.client.execute("return location.pathname", vec![]).await.unwrap();
    let ticket =
        server.api.get(&path.as_str().unwrap().replace("/chat", "/api/v1/tickets")).await.body;
    assert_eq!([&ticket["customer"], &ticket["tier"]], ["user:42", "gold"]);

    for bad in [token("another secret", 600), token(SECRET, -600)] {
        open(&listed, &bad).await;
        customer.sees("#notice", "not accepted").await;
    }
    open(&listed, "").await;
    customer.sees("main", "How can we help?").await;
    assert!(!customer.text("main").await.unwrap().contains(CLEAR));
    customer.send("مرحبا، لم يصل طلبي حتى الآن وأريد أن أعرف أين هو، وقد مر أكثر من أسبوع على الموعد المحدد").await;
    customer.sees("main[dir=rtl] #messages", "مساعد").await;
    customer.screenshot("widget-rtl").await;

    open(&unlisted, "").await;
    crate::support::eventually("a refused frame", async || {
        customer
            .client
            .execute("return location.protocol", vec![])
            .await
            .ok()
            .filter(|protocol| protocol == "chrome-error:")
    })
    .await;
}
