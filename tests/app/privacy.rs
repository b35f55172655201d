//! Exporting, erasing, retention and the audit log.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    Database::{self, Sqlite},
    Server, Setup,
    api::{Response, Ticket},
    eventually,
    model::{Model, Provider, call, say},
};

on_both_databases!(
    retention_erases_only_what_has_been_resolved,
    staff_actions_are_audited_without_anyones_words
);

const WORDS: &str = "quokkaword";

fn is_on_disk(setup: &Setup, words: &str) -> bool {
    let mut files = std::fs::read_dir(setup.path("baton-data"))
        .unwrap()
        .map(|file| std::fs::read(file.unwrap().path()).unwrap());
    files.any(|bytes| {
        bytes.windows(words.len()).any(|window| window.eq_ignore_ascii_case(words.as_bytes()))
    })
}

#[tokio::test]
async fn each_way_of_erasing_leaves_no_byte_of_what_was_exported() {
    const FILE_IN_BASE64: &str = "JVBERi0xLjcK";
    let model = Model::start(Provider::Anthropic);
    let server = model.setup(Sqlite).await.start();
    for way in ["command", "api", "desk"] {
        let customer = format!("customer-{WORDS}");
        model.will([
            call(
                "memory",
                json!({"command": "create", "path": "/memories/a.md", "file_text": WORDS}),
            ),
            say(WORDS),
        ]);
        let ticket = server.api.open(&customer, &format!("{WORDS}, {WORDS}@example.com")).await;
        ticket.reply_after(0).await;
        ticket.post("/escalate", json!({})).await.expect(202);
        Response::of(
            server
                .api
                .request(Method::POST, &format!("{}/attachments?name={WORDS}.pdf", ticket.path))
                .body("%PDF-1.7\n"),
        )
        .await
        .expect(202);
        let (reworded, id) = (format!("{WORDS} again"), ticket.id.as_str());
        let tried = server.desk_page(&format!("/knowledge?ticket={id}&q={WORDS}")).await;
        assert!(tried.split("Try</button>").next().unwrap().contains(id));
        let taught = [("ticket", id), ("q", &reworded), ("entry", "")];
        server.desk_post("/knowledge/corrections", &taught).await.expect(303);
        server
            .desk_post("/review", &[("ticket", &ticket.id), ("needed", "true")])
            .await
            .expect(303);
        assert!(
            server.desk_page("/knowledge").await.contains(WORDS)
                && is_on_disk(&server.setup, FILE_IN_BASE64)
        );

        let (route, page) =
            (format!("/api/v1/customers/{customer}"), format!("/tickets/{}", ticket.id));
        let exported: Value = match way {
            "command" => {
                serde_json::from_slice(&server.setup.run(&["export", &customer]).stdout).unwrap()
            }
            "api" => server.api.get(&route).await.expect(200),
            _ => server.desk_get(&format!("{page}/export")).await.expect(200),
        };
        assert_eq!(
            [&exported["memory"][0]["text"], &exported["tickets"][0]["files"][0]["base64"]],
            [WORDS, FILE_IN_BASE64]
        );
        match way {
            "command" => assert!(server.setup.run(&["erase", &customer]).status.success()),
            "api" => {
                drop(Response::of(server.api.request(Method::DELETE, &route)).await.expect(204))
            }
            _ => drop(server.desk_post(&format!("{page}/erase"), &[]).await.expect(303)),
        }
        assert!(
            !is_on_disk(&server.setup, WORDS) && !is_on_disk(&server.setup, FILE_IN_BASE64),
            "{way}"
        );
    }
    assert_eq!(server.api.stats().await["escalated"], 3);
    assert!(server.setup.failure(&["erase", "nobody"]).contains("nothing is stored"));
}

async fn retention_erases_only_what_has_been_resolved(database: Database) {
    let server = Setup::new(database).await.set("BATON_PRIVACY__RETENTION", "500ms").start();
    let (old, waiting) =
        (server.api.open("a", WORDS).await, server.api.open("b", "Zebras yodel").await);
    old.reply_after(0).await;
    server
        .desk_post(
            &format!("/tickets/{}/memory", old.id),
            &[("path", "/memories/a.md"), ("text", WORDS)],
        )
        .await
        .expect(204);
    old.post("/resolve", json!({"agent": "Ann"})).await.expect(200);
    eventually("the memory to go", async || {
        (server.api.get("/api/v1/customers/a/memory").await.body["files"] == json!([]))
            .then_some(())
    })
    .await;
    assert_eq!([old.messages().await.len(), waiting.messages().await.len()], [0, 2]);
    assert_eq!(server.api.stats().await["escalated"], 2);
    eventually("a clean file", async || (!is_on_disk(&server.setup, WORDS)).then_some(())).await;
}

async fn staff_actions_are_audited_without_anyones_words(database: Database) {
    let server = Server::start(database).await;
    let ticket: Ticket = server.api.open(WORDS, "Zebras yodel").await;
    ticket.post("/notes", json!({"agent": "Ann", "text": WORDS})).await.expect(202);
    ticket.post("/transfer", json!({"agent": "Bo", "to": "Ann"})).await.expect(200);
    server.desk_post(&format!("/tickets/{}/erase", ticket.id), &[]).await.expect(303);
    server
        .desk_post("/knowledge/entries", &[("title", WORDS), ("answer", "Yes.")])
        .await
        .expect(303);
    let log = server.desk_page("/audit").await;
    for (who, did) in
        [("Ann", "note"), ("Bo", "transfer"), ("Morgan", "erase"), ("the command line", "invite")]
    {
        assert!(log.contains(&format!("<bdi>{who}</bdi></td><td>{did}<")), "{who}: {log}");
    }
    assert!(!log.contains(WORDS));
}
