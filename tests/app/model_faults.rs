//! Whatever the model does, the customer gets an answer or a human, and never a raw error.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::json;

use crate::support::{
    CLEAR, Database,
    Database::Sqlite,
    UNKNOWN,
    api::{Response, Ticket, seq, text},
    eventually,
    model::{Model, Provider, Step, call, say},
};

on_both_providers!(
    passing_faults_are_retried,
    the_local_engine_takes_over,
    a_refused_history_is_begun_anew
);
on_both_databases!(
    spending_limits_hold_across_restarts,
    every_message_is_answered_once_through_repeated_kills
);

const LOCAL_ANSWER: &str = "works for one hour";

async fn passing_faults_are_retried(provider: Provider) {
    let model = Model::start(provider);
    let server = model.setup(Sqlite).await.start();
    model.will([Step::Busy { retry_after: 2 }, Step::CutStream, say("Here you are.")]);
    let began = Instant::now();
    assert!(text(&server.api.ask(CLEAR).await.1["text"]).ends_with("\n\nHere you are."));
    assert!(began.elapsed() >= Duration::from_secs(2), "retry-after was not obeyed");
}

async fn the_local_engine_takes_over(provider: Provider) {
    let model = Model::start(provider);
    let setup = model.setup(Sqlite).await.set("BATON_LIMITS__CALLS_PER_TURN", 2);
    let mut server = setup.start();
    let stopped =
        |reason| Step::Reply(vec![json!({"type": "text", "text": "raw partial"})], reason);
    let search = || call("search_knowledge", json!({"query": "more"}));
    let faults = [
        vec![Step::Fail(401, "raw error")],
        vec![Step::Fail(529, "raw error"); 3],
        vec![Step::Fail(429, "enforced_spend_limit_reached")],
        vec![Step::Busy { retry_after: 600 }],
        vec![stopped("refusal")],
        vec![stopped("max_tokens")],
        vec![stopped("server_timeout")],
        vec![Step::Reply(vec![], "end_turn")],
        vec![search(), search()],
    ];
    for steps in faults {
        model.will(steps);
        let reply = server.api.ask(CLEAR).await.1["text"].to_string();
        assert!(reply.contains(LOCAL_ANSWER) && !reply.contains("raw"), "{reply}");
    }
    model.will([Step::Fail(400, "raw error")]);
    assert_eq!(server.api.ask(UNKNOWN).await.0.card().await["reason"], "failure");

    // When it is back, the model is told what was said without it.
    model.will([Step::Fail(400, "raw error"), say("Yes.")]);
    server.api.ask(CLEAR).await.0.say("Really?").await;
    assert!(model.last_prompt().contains("<you id=\"2\">\nChoose **Forgot password**"));

    server.setup = setup.set("BATON_LIMITS__TURN_TIMEOUT", "1s");
    server.crash_and_restart();
    model.otherwise(Duration::from_secs(600), |_| say("Too slow."));
    assert!(server.api.ask(CLEAR).await.1["text"].to_string().contains(LOCAL_ANSWER));
}

async fn a_refused_history_is_begun_anew(provider: Provider) {
    let model = Model::start(provider);
    let server = model.setup(Sqlite).await.start();
    model.will([
        say("First."),
        Step::Fail(400, "prompt is too long"),
        say("Second."),
        Step::Fail(500, "image input is not supported"),
        say("Third."),
    ]);
    let (ticket, _) = server.api.ask("My order is 55120").await;
    assert_eq!(ticket.say("And then?").await["text"], "Second.");
    assert_eq!(ticket.say("And now?").await["text"], "Third.");
    let prompt = model.last_prompt();
    assert!(
        prompt.contains("order (message 1): \"55120\"") && prompt.matches("First.").count() == 1
    );
    assert_ne!(model.requests()[3], model.requests()[4]);
}

#[tokio::test]
async fn a_paused_turn_goes_on_and_a_ticket_survives_a_change_of_provider() {
    let (first, second) = (Model::start(Provider::Anthropic), Model::start(Provider::OpenAi));
    let mut server = first.setup(Sqlite).await.start();
    first.will([
        Step::Reply(vec![json!({"type": "text", "text": "Hm."})], "pause_turn"),
        crate::agent::two_questions(),
    ]);
    let (ticket, _) = server.api.ask("My tent leaks").await;

    server.setup = second.configure(server.setup.clone());
    server.crash_and_restart();
    second.will([say("I see.")]);
    assert_eq!(ticket.on(&server.api).say("The blue one").await["text"], "I see.");
    assert!(
        ["My tent leaks", "Which item?", "The blue one"]
            .iter()
            .all(|said| second.last_prompt().contains(said))
    );
}

async fn spending_limits_hold_across_restarts(database: Database) {
    let model = Model::start(Provider::Anthropic);
    // Each call costs exactly one dollar.
    let limits = "model.prices = { input = 0, output = 20000 }
                  limits = { dollars_per_ticket = 2, dollars_per_customer_day = 3, dollars_per_day = 4 }";
    let mut server =
        model.setup(database).await.with_file(limits).set("BATON_HANDOFF__ON_LOOP", false).start();
    model.otherwise(Duration::ZERO, |_| say("Paid for."));
    let mut paid = vec![];
    for (customer, turns) in [("a", 3), ("a", 2), ("b", 2)] {
        let ticket = server.api.open(customer, CLEAR).await;
        let mut replies = vec![ticket.reply_after(0).await];
        for _ in 1..turns {
            replies.push(ticket.say(CLEAR).await);
        }
        paid.extend(replies.iter().map(|reply| text(&reply["text"]).contains("Paid for.")));
        server.crash_and_restart();
    }
    assert_eq!(paid, [true, true, false, true, false, true, false]);
}

async fn every_message_is_answered_once_through_repeated_kills(database: Database) {
    const TICKETS: usize = 16;
    const KILLS: usize = 8;
    let model = Model::start(Provider::Anthropic);
    // It echoes each marker that no reply in its prompt has echoed.
    model.otherwise(Duration::from_millis(30), |request| {
        let prompt = request["messages"].to_string();
        let markers = prompt
            .split("ask:")
            .skip(1)
            .map(|rest| &rest[..4])
            .collect::<std::collections::BTreeSet<_>>();
        let open = markers.into_iter().filter(|marker| !prompt.contains(&format!("echo:{marker}")));
        say(&open.map(|marker| format!("echo:{marker} ")).collect::<String>())
    });
    let setup = model
        .setup(database)
        .await
        .set("BATON_LIMITS__ENABLED", false)
        .set("BATON_TICKETS__LEASE", "1s");
    let mut server = setup.start();
    let (api, killing) = (Arc::new(Mutex::new(server.api.clone())), Arc::new(Mutex::new(true)));

    let converse = async |customer: usize| {
        let call = async |method: Method, path: String, body| {
            let key = uuid::Uuid::new_v4().to_string();
            let response = eventually(&path, async || {
                let request = api
                    .lock()
                    .request(method.clone(), &path)
                    .header("Idempotency-Key", &key)
                    .json(&body);
                Response::attempt(request).await.ok()
            });
            response.await.body
        };
        let opened = call(
            Method::POST,
            "/api/v1/tickets".into(),
            json!({"customer": customer.to_string(), "text": "ask:0000"}),
        )
        .await;
        let (path, mut sent) = (format!("/api/v1/tickets/{}/messages", text(&opened["id"])), 1);
        loop {
            let last = !*killing.lock();
            let written =
                call(Method::POST, path.clone(), json!({"text": format!("ask:{sent:04}")})).await;
            sent += 1;
            // Every other message is sent without waiting, so that turns are overtaken too.
            if sent % 2 == 0 || last {
                call(Method::GET, format!("{path}?after={}&wait=30", seq(&written)), json!({}))
                    .await;
            }
            if last {
                return (text(&opened["id"]).to_owned(), sent);
            }
        }
    };
    let killer = tokio::task::spawn_blocking({
        let (api, killing) = (api.clone(), killing.clone());
        move || {
            for round in 0..KILLS {
                std::thread::sleep(Duration::from_millis(
                    if database == Sqlite { 300 } else { 1200 } + 37 * round as u64,
                ));
                server.crash_and_restart();
                *api.lock() = server.api.clone();
            }
            *killing.lock() = false;
            server
        }
    });
    let tickets = join_all((0..TICKETS).map(converse)).await;
    let server = killer.await.unwrap();
    for (id, sent) in tickets {
        let messages = Ticket::new(&server.api, &id).messages().await;
        let all_text: String = messages.iter().map(|message| text(&message["text"])).collect();
        for (kind, n) in (0..sent).flat_map(|n| [("ask", n), ("echo", n)]) {
            assert_eq!(
                all_text.matches(&format!("{kind}:{n:04}")).count(),
                1,
                "{kind} {n} in {all_text}"
            );
        }
    }
}
