//! Labelled sets through live tickets, without a language model. `--nocapture` shows the figures.

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::support::{Database::Sqlite, Server, Setup, api::text, needed};

async fn start() -> Server {
    Setup::new(Sqlite)
        .await
        .set("BATON_KNOWLEDGE__SEARCH", "hybrid")
        .set("BATON_LIMITS__ENABLED", false)
        .start()
}

fn rows(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn shared(file: &str) -> Vec<Value> {
    rows(&std::fs::read_to_string(format!("{}/{file}", needed("BATON_TEST_DATA"))).unwrap())
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}

/// Recall, and false alarms.
async fn handed_off_as(
    server: &Server,
    name: &str,
    rows: &[Value],
    label: &str,
    reason: &str,
) -> (f64, f64) {
    let fired = async |row: &Value| {
        let (ticket, _) = server.api.ask(text(&row["text"])).await;
        (row[label] == true, ticket.get("/handoff").await.body["reason"] == reason)
    };
    let results: Vec<_> = stream::iter(rows).map(fired).buffered(8).collect().await;
    let [recall, false_alarms] = [true, false].map(|truth| {
        let among: Vec<_> = results.iter().filter(|(is, _)| *is == truth).collect();
        percent(among.iter().filter(|(_, fired)| *fired).count(), among.len())
    });
    println!("{name}: recall {recall:.1}, false alarms {false_alarms:.1}");
    (recall, false_alarms)
}

#[tokio::test]
async fn varied_requests_for_a_person_and_anger_are_recognised() {
    let server = start().await;
    let (recall, false_alarms) = handed_off_as(
        &server,
        "varied",
        &rows(include_str!("data/wants_human.jsonl")),
        "human",
        "requested",
    )
    .await;
    assert!(recall >= 93.0 && false_alarms <= 3.0);
    let (recall, false_alarms) =
        handed_off_as(&server, "anger", &rows(include_str!("data/angry.jsonl")), "angry", "upset")
            .await;
    assert!(recall >= 88.0 && false_alarms <= 5.0);
}

#[tokio::test]
#[ignore = "needs the public sets; see docs/development.md"]
async fn bitexts_requests_for_a_person_are_recognised() {
    let (recall, false_alarms) = handed_off_as(
        &start().await,
        "bitext",
        &shared("bitext/wants_human.jsonl"),
        "human",
        "requested",
    )
    .await;
    assert!(recall >= 97.0 && false_alarms <= 1.0);
}

/// Its "chat with agent" rows were taken out, but some of the rest ask for a call.
#[tokio::test]
#[ignore = "needs the public sets; see docs/development.md"]
async fn real_customers_questions_are_not_taken_for_requests() {
    let (server, rows) = (start().await, shared("curekart/test.jsonl"));
    let (_, false_alarms) = handed_off_as(&server, "curekart", &rows, "human", "requested").await;
    assert!(false_alarms <= 2.0);
}

#[tokio::test]
#[ignore = "needs the public sets; see docs/development.md"]
async fn the_facts_of_real_dialogues_are_pinned() {
    let server = Setup::new(Sqlite).await.set("BATON_LIMITS__ENABLED", false).start();
    for (set, floor) in [("star", 95.0), ("abcd_sample", 100.0)] {
        let (mut found, mut facts, mut pinned, mut typed) = (0, 0, 0, 0);
        for dialogue in shared(&format!("{set}/dialogues.jsonl")) {
            let (ticket, _) = server.api.ask("Human").await;
            for turn in dialogue["turns"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|turn| !text(&turn["text"]).trim().is_empty())
            {
                if turn["from"] == "customer" {
                    typed += text(&turn["text"]).len();
                    ticket.write(text(&turn["text"])).await;
                } else {
                    ticket
                        .post("/replies", json!({"agent": "Ann", "text": turn["text"]}))
                        .await
                        .expect(202);
                }
            }
            let card = ticket.card().await;
            let pins: Vec<_> =
                card["facts"].as_array().unwrap().iter().map(|fact| text(&fact["text"])).collect();
            let wanted = dialogue["facts"].as_array().unwrap();
            found += wanted.iter().filter(|fact| pins.contains(&text(fact))).count();
            facts += wanted.len();
            pinned += pins.concat().len();
        }
        println!(
            "{set}: {found} of {facts} facts; pins are {:.1}% of what was typed",
            percent(pinned, typed)
        );
        assert!(percent(found, facts) >= floor && percent(pinned, typed) < 25.0);
    }
}
