//! Long tickets: clearing, compaction, and what must survive them.

use std::time::Duration;

use baton::ticket::Event;
use serde_json::{Value, json};

use crate::support::{
    CLEAR,
    Database::Sqlite,
    Server,
    api::{Ticket, text},
    model::{Model, Provider, SUMMARY, Step, call, calls, say},
};

on_both_providers!(
    facts_from_turn_three_outlive_a_hundred_turns,
    a_failed_summary_keeps_the_history,
    old_tool_results_are_cleared
);

async fn start(provider: Provider, context: &str) -> (Model, Server) {
    let model = Model::start(provider);
    let settings = format!("limits.enabled = false\nhandoff.on_loop = false\n[context]\n{context}");
    let server = model.setup(Sqlite).await.with_file(&settings).start();
    model.otherwise(Duration::ZERO, |_| say("Here you are. [password-reset]"));
    (model, server)
}

fn is_summary_request(request: &Value) -> bool {
    request["compaction"].is_object() || request["tool_choice"] == "none"
}

async fn spends(server: &Server, ticket: &Ticket) -> Vec<baton::ticket::Spend> {
    let store = server.setup.store().await;
    let log = store.log(ticket.id.parse().unwrap()).await.unwrap();
    log.into_iter()
        .filter_map(
            |logged| if let Event::Spent(spend) = logged.event { Some(spend) } else { None },
        )
        .collect()
}

async fn a_hundred_turns(model: &Model, server: &Server, padding: usize) {
    let (ticket, _) = server.api.ask(CLEAR).await;
    ticket.say(CLEAR).await;
    let pin = json!({"kind": "constraint", "quote": "do not call me", "message": 7});
    let steps = json!({"steps": [{"step": "Check the spam folder"}]});
    model.will([calls([("pin_fact", pin), ("update_checklist", steps)]), say("Noted.")]);
    ticket.say("It is order #A-10442, and do not call me").await;
    for turn in 4..=100 {
        let reply = ticket.say(&format!("{CLEAR} Turn {turn}. {}", "la ".repeat(padding))).await;
        assert_eq!(reply["text"], "Here you are.");
    }

    let prompt = model.last_prompt();
    assert!(
        prompt.contains(SUMMARY) && !prompt.contains("Turn 4.") && prompt.contains("Turn 100.")
    );
    for kept in [
        "\"A-10442\"",
        "\"do not call me\"",
        "- [ ] Check the spam folder",
        "2 levels deep in /memories",
    ] {
        assert!(prompt.contains(kept), "{kept}");
    }
    let spends = spends(server, &ticket).await;
    let compactions: u32 = spends.iter().map(|spend| spend.compactions).sum();
    assert!(compactions >= 2);
    assert_eq!(model.requests().len() as u32, 101 + compactions);
    assert_eq!(
        spends.iter().map(|spend| spend.output_tokens).sum::<u64>(),
        50 * model.requests().len() as u64,
        "summaries are billed"
    );

    ticket.post("/escalate", json!({})).await.expect(202);
    let card = ticket.card().await;
    assert_eq!(
        card["facts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|fact| text(&fact["text"]))
            .collect::<Vec<_>>(),
        ["A-10442", "do not call me"]
    );
    assert_eq!(ticket.messages().await.len(), 201, "the transcript is never cut");
}

async fn facts_from_turn_three_outlive_a_hundred_turns(provider: Provider) {
    let (model, server) = start(provider, "compact_at = 4000").await;
    a_hundred_turns(&model, &server, 0).await;
}

#[tokio::test]
async fn facts_go_back_in_when_the_server_pauses_after_compacting() {
    let (model, server) = start(Provider::Anthropic, "compact_at = 50000").await;
    model.will_summarise(Step::Reply(vec![], "failed"));
    let (ticket, _) = server.api.ask(&format!("Order #A-10442. {}", "la ".repeat(10_000))).await;
    while !model.last_prompt().contains(SUMMARY) {
        assert_eq!(
            ticket.say(&format!("{CLEAR} {}", "la ".repeat(10_000))).await["text"],
            "Here you are."
        );
    }
    let requests = model.requests();
    assert!(!requests.iter().any(is_summary_request));
    assert_eq!(requests[0]["context_management"]["edits"][2]["pause_after_compaction"], true);
    let after_failure = requests
        .iter()
        .find(|request| request["context_management"]["edits"][2].is_null())
        .unwrap();
    assert!(
        after_failure.to_string().contains("Order #A-10442."),
        "a failed compaction keeps the history"
    );
    let resumed = model.last_prompt();
    assert!(
        resumed.contains("\"A-10442\"")
            && resumed.contains(CLEAR)
            && !resumed.contains("Order #A-10442.")
    );
}

async fn a_failed_summary_keeps_the_history(provider: Provider) {
    let (model, server) = start(provider, "compact_at = 1").await;
    model.will([crate::agent::two_questions()]);
    let (ticket, _) = server.api.ask("The very first words").await;
    for failure in [Step::Reply(vec![], "end_turn"), Step::Fail(400, "no")] {
        model.will_summarise(failure);
        assert_eq!(ticket.say(&"la ".repeat(3000)).await["from"], "bot");
        assert!(model.last_prompt().contains("The very first words"));
    }
    ticket.say(CLEAR).await;
    assert!(!model.last_prompt().contains("The very first words"));
    assert_eq!(model.requests().iter().filter(|request| is_summary_request(request)).count(), 3);
}

async fn old_tool_results_are_cleared(provider: Provider) {
    let context = "clear_at = 500\nkeep_tool_uses = 1\nclear_at_least = 20\nclear_tool_inputs = true\nkeep_thinking_turns = 2";
    let (model, server) = start(provider, context).await;
    model.will([call("search_knowledge", json!({"query": "customs duties"})), say("Included.")]);
    let (ticket, _) = server.api.ask("Do gift cards expire?").await;
    for _ in 0..3 {
        ticket.say(CLEAR).await;
    }
    let edits: Vec<_> =
        spends(&server, &ticket).await.into_iter().flat_map(|spend| spend.applied_edits).collect();
    assert_eq!(edits[0]["type"], "clear_tool_uses_20250919");
    match provider {
        Provider::Anthropic => {
            insta::assert_json_snapshot!("edits", model.last_request()["context_management"])
        }
        Provider::OpenAi => {
            let prompt = model.last_prompt();
            assert!(!prompt.contains("never expire") && !prompt.contains("customs duties"));
            assert!(prompt.contains("2 levels deep") && prompt.contains("works for one hour"));
        }
    }
}
