//! Starting and stopping.

use axum::{Router, http::StatusCode};

use crate::support::{CLEAR, Database, Server, Setup, api::seq, serve};

#[tokio::test]
async fn a_second_server_is_refused_and_the_first_goes_on() {
    let server = Server::start(Database::Sqlite).await;
    assert!(server.setup.failure(&["serve"]).contains("another `baton serve` is using"));
    let elsewhere =
        Setup::new(Database::Sqlite).await.set("BATON_LISTEN", &server.url["http://".len()..]);
    assert!(elsewhere.failure(&[]).contains("Choose another address with BATON_LISTEN"));
    assert_eq!(server.api.ask(CLEAR).await.1["sources"][0]["id"], "password-reset");
}

#[tokio::test]
async fn a_wrong_setting_stops_the_start() {
    let setup = Setup::new(Database::Sqlite).await;
    std::fs::write(setup.path("other.toml"), "[knowledge]\npaht = 'help'").unwrap();
    assert!(setup.failure(&["--config", "other.toml"]).contains("unknown field `paht`"));
    assert!(setup.failure(&["sign-in"]).contains("there is no database"));
    assert!(
        setup
            .clone()
            .set("BATON_KNOWLEDGE__PATH", "nowhere")
            .failure(&[])
            .contains("the knowledge folder nowhere")
    );
    assert!(setup.set("BATON_KNOWLEDGE__PATH", ".").failure(&[]).contains("holds no entries"));
}

#[tokio::test]
async fn there_is_no_default_token() {
    let server = Setup::new(Database::Sqlite).await.set("BATON_API_TOKEN", "").start();
    assert_eq!(server.api.get("/api/v1/stats").await.problem(), (401, "unauthorized"));
    assert_eq!(reqwest::get(format!("{}/api/v1/stats", server.url)).await.unwrap().status(), 401);
}

#[tokio::test]
async fn a_failed_or_wrong_download_says_what_to_do_and_is_not_kept() {
    for (status, cause) in [(StatusCode::FORBIDDEN, "403"), (StatusCode::OK, "hash")] {
        let hub = serve(Router::new().fallback(async move || (status, "no model")));
        let setup = Setup::new(Database::Sqlite).await.set("BATON_KNOWLEDGE__SEARCH", "hybrid");
        let home = setup.path("home");
        let setup = setup
            .set("HF_ENDPOINT", hub)
            .set("HOME", home.display())
            .set("XDG_CACHE_HOME", home.display());

        let message = setup.failure(&[]);
        assert!(
            message.contains(cause) && message.contains("BATON_KNOWLEDGE__MODEL_DIR"),
            "{message}"
        );
        assert!(
            walkdir::WalkDir::new(home).into_iter().all(|item| item.unwrap().file_type().is_dir())
        );
    }
}

#[tokio::test]
async fn another_model_in_the_folder_does_not_pass_for_the_default_one() {
    let setup = Setup::new(Database::Sqlite)
        .await
        .set("BATON_KNOWLEDGE__SEARCH", "hybrid")
        .set("BATON_KNOWLEDGE__MODEL_DIR", "other");
    setup.write("other/tokenizer.json", b"{}");

    let message = setup.failure(&[]);
    assert!(message.contains("Set knowledge.model to the name"), "{message}");
}

#[tokio::test]
async fn a_stop_signal_ends_long_polls_and_exits_cleanly() {
    let server = Server::start(Database::Sqlite).await;
    let (ticket, answer) = server.api.ask(CLEAR).await;
    let route = format!("/messages?after={}&wait=100", seq(&answer));
    let stop = async {
        // Later requests that get their answers show that the poll has been read, however slowly.
        for _ in 0..5 {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            ticket.state().await;
        }
        server.process.signal("TERM");
    };
    let (polled, ()) = tokio::join!(ticket.get(&route), stop);
    assert_eq!(polled.expect(200)["messages"], serde_json::json!([]));
    assert!(server.until_it_exits().success());
}
