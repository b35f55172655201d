//! What is carried from one ticket to the next, and what is pinned within one.

use reqwest::Method;
use serde_json::json;

use crate::support::{
    Database,
    api::{Response, seq},
    model::{Model, Provider, call, calls, say},
};

on_both_databases!(memory_follows_its_customer_and_nobody_else);
on_both_providers!(
    pins_are_verbatim_and_corrections_stay_visible,
    an_unfinished_checklist_is_carried_over
);

async fn memory_follows_its_customer_and_nobody_else(database: Database) {
    let model = Model::start(Provider::Anthropic);
    let server = model.setup(database).await.start();
    let ask =
        async |customer| server.api.open(customer, "Which stove fits?").await.reply_after(0).await;
    let memory = async |customer| {
        server.api.get(&format!("/api/v1/customers/{customer}/memory")).await.expect(200)
    };
    let create = |path| {
        (
            "memory",
            json!({"command": "create", "path": path, "file_text": "Owns a green Alpine tent"}),
        )
    };
    model.will([calls([create("/memories/a.md"), create("/memories/b.md")]), say("Noted.")]);
    ask("ann").await;
    assert!(
        model.last_request()["tools"]
            .as_array()
            .unwrap()
            .contains(&json!({"type": "memory_20250818", "name": "memory"}))
    );

    model.will([say("Hello.")]);
    ask("bo").await;
    assert!(!model.last_prompt().contains("Alpine"));
    assert_eq!(memory("bo").await, json!({"files": []}));

    let rename = (
        "memory",
        json!({"command": "rename", "old_path": "/memories/a.md", "new_path": "/memories/gear.md"}),
    );
    model.will([
        calls([rename, ("memory", json!({"command": "delete", "path": "/memories/b.md"}))]),
        say("Welcome back."),
    ]);
    ask("ann").await;
    assert!(
        model.requests()[3].to_string().contains("Owns a green Alpine tent"),
        "it is in the first call"
    );
    assert_eq!(
        memory("ann").await,
        json!({"files": [{"path": "/memories/gear.md", "text": "Owns a green Alpine tent"}]})
    );

    Response::of(server.api.request(Method::DELETE, "/api/v1/customers/ann")).await.expect(204);
    assert_eq!(memory("ann").await, json!({"files": []}));
    for file in std::fs::read_dir(server.setup.path("baton-data")).into_iter().flatten() {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap())
                .contains("Alpine")
        );
    }
}

async fn pins_are_verbatim_and_corrections_stay_visible(provider: Provider) {
    let model = Model::start(provider);
    let server = model.setup(Database::Sqlite).await.start();
    let pins = [
        ("pin_fact", json!({"kind": "constraint", "quote": "by Friday", "message": 1})),
        ("pin_fact", json!({"kind": "promise", "quote": "ship it today"})),
    ];
    model.will([calls(pins), say("We will ship it today.")]);
    let (ticket, promised) = server.api.ask("I need it by Friday").await;

    // The ticket's next event follows the reply, its two pins and its cost.
    let correction = seq(&promised) + 4;
    let corrected = json!({"kind": "constraint", "quote": "by Monday", "message": correction, "replaces": "by Friday"});
    model.will([call("pin_fact", corrected), say("Fine.")]);
    ticket.say("Sorry, by Monday").await;
    ticket.post("/escalate", json!({})).await.expect(202);
    let facts = json!([
        {"kind": "constraint", "text": "by Friday", "seq": 1, "superseded": true},
        {"kind": "promise", "text": "ship it today", "seq": promised["seq"]},
        {"kind": "constraint", "text": "by Monday", "seq": correction},
    ]);
    assert_eq!(ticket.card().await["facts"], facts);
}

async fn an_unfinished_checklist_is_carried_over(provider: Provider) {
    let model = Model::start(provider);
    let server = model.setup(Database::Sqlite).await.start();
    let list = |first| call("update_checklist", json!({"steps": [first, {"step": "Pair again"}]}));
    model.will([list(json!({"step": "Charge the lamp"})), say("Charge it first.")]);
    let (ticket, _) = server.api.ask("My lamp will not pair").await;
    model.will([
        list(json!({"step": "Charge the lamp", "done": true, "evidence": "fully charged"})),
        say("Now pair it."),
    ]);
    ticket.say("It is fully charged").await;
    assert!(model.last_prompt().contains("- [ ] Charge the lamp"), "it is read on every resume");

    model.will([say("Did pairing work?")]);
    let (next, _) = server.api.ask("Me again").await;
    assert!(model.last_prompt().contains("- [x] Charge the lamp\n- [ ] Pair again"));
    next.post("/escalate", json!({})).await.expect(202);
    let steps =
        json!([{"step": "Charge the lamp", "done": true}, {"step": "Pair again", "done": false}]);
    assert_eq!(next.card().await["checklist"], steps);
}
