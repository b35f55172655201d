//! Overload, draining and logs.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::support::{
    CLEAR,
    Database::Sqlite,
    Server,
    api::Response,
    eventually,
    model::{Model, Provider, Step, say},
    server::TOKEN,
};

fn held(until: &Arc<Notify>) -> Step {
    Step::Held(until.clone(), Box::new(say("Done.")))
}

#[tokio::test]
async fn a_full_backlog_sheds_customers_writes_and_nothing_else() {
    let model = Model::start(Provider::Anthropic);
    let server = model.setup(Sqlite).await.set("BATON_LIMITS__BACKLOG", 2).start();
    let mut tickets = vec![];
    for calls in 1..=2 {
        model.will([held(&Arc::default())]);
        tickets.push(server.api.open("jo", CLEAR).await);
        model.until_asked(calls).await;
    }
    let open = || {
        server
            .api
            .request(Method::POST, "/api/v1/tickets")
            .json(&json!({"customer": "kim", "text": "Human please"}))
            .send()
    };
    let refused = open().await.unwrap();
    assert_eq!(
        (refused.status().as_u16(), refused.headers()["retry-after"].to_str().unwrap()),
        (503, "2")
    );
    assert_eq!(tickets[0].senders().await, ["customer"]);
    tickets[0].post("/claim", json!({"agent": "Ann"})).await.expect(200);
    eventually("room", async || (open().await.unwrap().status() == 201).then_some(())).await;
}

#[tokio::test]
async fn large_bodies_share_a_memory_budget_and_small_ones_go_on() {
    let server = Server::start(Sqlite).await;
    let (ticket, _) = server.api.ask(CLEAR).await;
    let upload = |body: reqwest::Body| {
        server.api.request(Method::POST, &format!("{}/attachments?name=a", ticket.path)).body(body)
    };
    let unending = || {
        reqwest::Body::wrap_stream(
            stream::iter([std::io::Result::Ok(vec![0; 6 << 20])]).chain(stream::pending()),
        )
    };
    let mut uploads: tokio::task::JoinSet<_> =
        (0..11).map(|_| Response::attempt(upload(unending()))).collect();
    // The server may hang up before the client has read its refusal.
    assert!(
        uploads
            .join_next()
            .await
            .unwrap()
            .unwrap()
            .map_or(true, |refusal| refusal.problem() == (503, "overloaded"))
    );
    server.api.ask(CLEAR).await;
    drop(uploads);
    eventually("room", async || {
        Response::attempt(upload(vec![0; 6 << 20].into()))
            .await
            .ok()
            .filter(|response| response.status == 202)
    })
    .await;
}

#[tokio::test]
async fn a_stop_signal_lets_turns_finish_and_the_log_has_ids_but_no_words() {
    let (model, thinking) = (Model::start(Provider::Anthropic), Arc::new(Notify::new()));
    let setup =
        model.setup(Sqlite).await.set("BATON_LOG", "baton=debug").set("BATON_LOG_FORMAT", "json");
    let mut command = setup.command(env!("CARGO_BIN_EXE_baton"));
    command.stderr(std::fs::File::create(setup.path("log")).unwrap());
    let server = setup.start_as(command);
    model.will([held(&thinking)]);
    let ticket = server.api.open("jo", CLEAR).await;
    model.until_asked(1).await;
    server.process.signal("TERM");
    eventually("the port to close", async || reqwest::get(&server.url).await.err()).await;
    thinking.notify_one();
    assert!(server.until_it_exits().success());

    let log = std::fs::read_to_string(setup.path("log")).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["ticket"] == ticket.id && line["kind"] == "bot_replied"));
    assert!(["password", "Done", TOKEN].iter().all(|words| !log.contains(words)), "{log}");
}
