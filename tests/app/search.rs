//! The default search, on the real embedding model, which the first run downloads.

use crate::support::{Database, Setup, api::text};

#[tokio::test]
async fn the_sample_shop_answers_asks_and_hands_off_by_meaning() {
    let server =
        Setup::new(Database::Sqlite).await.set("BATON_KNOWLEDGE__SEARCH", "hybrid").start();
    let outcome = async |question| {
        let (ticket, reply) = server.api.ask(question).await;
        match (reply["sources"][0]["id"].as_str(), reply["questions"].is_array()) {
            (Some(source), _) => source.to_owned(),
            (None, true) => "buttons".into(),
            (None, false) => text(&ticket.state().await["state"]).to_owned(),
        }
    };
    let cases = [
        ("I forgot my password", "password-reset"),
        ("hi, can't remember my password", "password-reset"),
        ("how should I wash a waterproof jacket?", "product-care"),
        ("I want a refund", "buttons"),
        ("Are you hiring engineers?", "queued"),
        ("Good morning!", "bot"),
        ("antidisestablishmentarianism", "queued"),
    ];
    for (question, expected) in cases {
        assert_eq!(outcome(question).await, expected, "{question}");
    }
    let (_, quoted) = server.api.ask("how should I wash a waterproof jacket?").await;
    assert!(
        text(&quoted["text"]).contains("technical cleaner")
            && !text(&quoted["text"]).contains("tent")
    );
}
