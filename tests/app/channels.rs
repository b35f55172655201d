//! The same scenarios in web chat, Slack and Discord.

use std::sync::Arc;

use serde_json::json;
use tokio::sync::Notify;

use crate::support::{
    CLEAR,
    Database::Sqlite,
    Setup, UNKNOWN, VAGUE,
    api::{Response, text},
    chat::{Channel, Chat, PDF},
    eventually,
    model::{Model, Provider, Step, call, say},
};

on_every_channel!(
    buttons_work_after_a_restart,
    staff_who_write_take_over_from_a_slow_model,
    a_second_message_joins_the_first,
    a_long_reply_arrives_whole_and_pings_nobody,
    a_huge_card_can_be_claimed_and_closed,
    the_wording_follows_the_customers_language,
    a_promise_of_a_person_is_kept_whatever_the_summary_looks_like,
    one_of_two_claims_wins,
    a_repeated_delivery_gets_one_reply,
    nothing_that_anyone_writes_pings,
    a_private_fact_reaches_no_other_customer,
    a_note_starts_no_turn_and_is_never_shown,
    the_transcript_is_whole_and_holds_the_file,
    erasing_leaves_nothing,
    silence_is_not_a_success,
);

async fn buttons_work_after_a_restart(channel: Channel) {
    let mut chat = Chat::open(channel, None, VAGUE).await;
    chat.sees("Which of these").await;
    chat.restart().await;
    chat.press("Refund for a damaged item").await;
    chat.sees("you need not send it back").await;
    chat.press("Not yet").await;
    chat.write(CLEAR).await;
    chat.sees("works for one hour").await;
    chat.press("Yes, solved").await;
    chat.counts("confirmed").await;
    chat.sees("How did we do?").await;
    chat.press("4 ★").await;
    chat.server.api.until_metric("baton_events_total{kind=\"scored\"} 1").await;
    assert_eq!(
        chat.sees("Glad that solved it").await.matches("you need not send it back").count(),
        1
    );
}

async fn staff_who_write_take_over_from_a_slow_model(channel: Channel) {
    let (model, slow) = (Model::start(Provider::Anthropic), Arc::new(Notify::new()));
    model.will([Step::Held(slow.clone(), Box::new(say("Too late.")))]);
    let chat = Chat::open(channel, Some(&model), VAGUE).await;
    model.until_asked(1).await;
    chat.staff_write("I have this").await;
    chat.sees("has joined").await;
    slow.notify_one();
    chat.write(CLEAR).await;
    chat.card_shows(CLEAR).await;
    chat.staff_press("Resolve").await;
    assert!(!chat.sees("as resolved").await.contains("Too late."));
    assert_eq!(model.requests().len(), 1);
    chat.counts("escalated").await;
}

async fn a_second_message_joins_the_first(channel: Channel) {
    let model = Model::start(Provider::Anthropic);
    model.will([Step::Held(Arc::default(), Box::new(say("Too early."))), say("One reply.")]);
    let chat = Chat::open(channel, Some(&model), VAGUE).await;
    model.until_asked(1).await;
    chat.write("It is order 55120 & it is late").await;
    assert!(!chat.sees("One reply.").await.contains("Too early."));
    assert!(model.last_prompt().contains(VAGUE) && model.last_prompt().contains("55120 & it"));
}

async fn a_long_reply_arrives_whole_and_pings_nobody(channel: Channel) {
    let model = Model::start(Provider::Anthropic);
    let lines: Vec<_> = (0..600).map(|n| format!("line{n:03}")).collect();
    model.will([say(&format!(
        "@everyone <!channel> <@&1>\n\n```\n{}\n```\n\nThe end.",
        lines.join("\n")
    ))]);
    let asked = format!("{}the last word", "many words ".repeat(180));
    let shown = Chat::open(channel, Some(&model), &asked).await.sees("The end.").await;
    assert!(model.last_prompt().contains(&asked));
    assert_eq!(
        shown
            .match_indices("line")
            .filter_map(|(at, _)| shown.get(at..at + 7))
            .filter(|l| l.ends_with(char::is_numeric))
            .collect::<Vec<_>>(),
        lines
    );
}

async fn a_huge_card_can_be_claimed_and_closed(channel: Channel) {
    let model = Model::start(Provider::Anthropic);
    model.will([call("hand_off", json!({"reason": "requested"}))]);
    model.will_summarise(say(&"A very *long* <summary> & more. ".repeat(400)));
    let facts: Vec<_> = (0..50).map(|n| format!("someone_{n}@example.com")).collect();
    let chat = Chat::open(channel, Some(&model), &format!("{UNKNOWN} {}", facts.join(" "))).await;
    model.until_asked(2).await;
    chat.staff_press("Claim").await;
    chat.sees("has joined").await;
    chat.staff_press("Resolve").await;
    let shown = chat.sees("as resolved").await;
    assert!(shown.matches("passed this conversation").count() == 1 && !shown.contains("A very"));
    chat.counts("escalated").await;
}

async fn the_wording_follows_the_customers_language(channel: Channel) {
    let chat = Chat::open(channel, None, "Quisiera saber cuándo llegará el pedido que hice la semana pasada, porque todavía estoy esperando").await;
    chat.sees("Soy un asistente automático").await;
    chat.staff_press("Claim").await;
    chat.sees("se ha unido a la conversación").await;
}

async fn a_promise_of_a_person_is_kept_whatever_the_summary_looks_like(channel: Channel) {
    let model = Model::start(Provider::Anthropic);
    model.will([say("I have escalated this.")]);
    model.will_summarise(say("```json\n{\"summary\": \"Wants a refund\"}\n```"));
    let chat = Chat::open(channel, Some(&model), VAGUE).await;
    chat.sees("passed this conversation").await;
    chat.card_shows("Wants a refund").await;
    chat.staff_press("Resolve").await;
    chat.sees("as resolved").await;
    chat.counts("escalated").await;
}

async fn one_of_two_claims_wins(channel: Channel) {
    let chat = Chat::open(channel, None, UNKNOWN).await;
    chat.sees("passed this conversation").await;
    assert_eq!(chat.race_to_claim().await.matches("has already claimed").count(), 1);
    chat.staff_press("Resolve").await;
    assert_eq!(chat.sees("as resolved").await.matches("has joined").count(), 1);
}

async fn a_repeated_delivery_gets_one_reply(channel: Channel) {
    let (model, slow) = (Model::start(Provider::Anthropic), Arc::new(Notify::new()));
    model.will([say("First."), Step::Held(slow.clone(), Box::new(say("Second."))), say("Third.")]);
    let mut chat = Chat::open(channel, Some(&model), VAGUE).await;
    chat.sees("First.").await;
    chat.write_thrice("It is late").await;
    model.until_asked(2).await;
    slow.notify_one();
    chat.sees("Second.").await;
    chat.write("And wet").await;
    assert_eq!(chat.sees("Third.").await.matches("Second.").count(), 1);
    assert_eq!(model.requests().len(), 3);
}

/// The test servers refuse a post that would ping.
async fn nothing_that_anyone_writes_pings(channel: Channel) {
    let (model, ping) = (Model::start(Provider::Anthropic), "@everyone <!here> <@&1>");
    let options = json!([{"label": "@everyone", "description": ping}, {"label": "Neither"}]);
    let question = json!({"questions": [{"question": ping, "header": "Who", "options": options}]});
    model.will([
        call("ask_user_question", question),
        call("hand_off", json!({"reason": "needs_staff", "message": ping})),
    ]);
    model.will_summarise(say(&format!("{ping} in short")));
    let chat = Chat::open(channel, Some(&model), ping).await;
    chat.press("@everyone").await;
    chat.card_shows("in short").await;
    chat.ticket()
        .await
        .post("/replies", json!({"agent": ping, "text": format!("{ping} hello")}))
        .await
        .expect(202);
    chat.sees("hello").await;
}

async fn a_private_fact_reaches_no_other_customer(channel: Channel) {
    let model = Model::start(Provider::Anthropic);
    let remember =
        json!({"command": "create", "path": "/memories/home", "file_text": "Lives in Oslo"});
    model.will([say("First."), call("memory", remember), say("Noted."), say("Hello.")]);
    let mut chat = Chat::open(channel, Some(&model), VAGUE).await;
    chat.sees("First.").await;
    chat.go_private().await;
    chat.write("I live in Oslo").await;
    chat.sees("Noted.").await;
    assert!(model.results().last().unwrap().contains("created"));
    chat.server.api.ask(VAGUE).await;
    assert!(!model.last_prompt().contains("Oslo"));
    assert_eq!(
        chat.server.api.get("/api/v1/customers/customer/memory").await.body,
        json!({"files": []})
    );
}

async fn a_note_starts_no_turn_and_is_never_shown(channel: Channel) {
    let chat = Chat::open(channel, None, UNKNOWN).await;
    let ticket = chat.ticket().await;
    chat.staff_press("Resolve").await;
    chat.sees("as resolved").await;
    chat.write(CLEAR).await;
    chat.sees("works for one hour").await;
    ticket.post("/notes", json!({"agent": "Ann", "text": "staff-only words"})).await.expect(202);
    let state = ticket.state().await;
    assert_eq!([&state["state"], &state["typing"]], [&json!("bot"), &json!(false)]);
    chat.press("Yes, solved").await;
    let all = chat.sees("Glad that").await + &chat.transcript().await;
    assert!(!all.contains("staff-only") && !all.contains("Asked:"));
}

async fn the_transcript_is_whole_and_holds_the_file(channel: Channel) {
    let chat = Chat::open_on(
        channel,
        Setup::new(Sqlite).await.set("BATON_LIMITS__ENABLED", false),
        UNKNOWN,
    )
    .await;
    chat.sees("passed this conversation").await;
    let lines: Vec<_> = (0..250).map(|n| format!("line{n:03}")).collect();
    for line in &lines {
        chat.write(line).await;
    }
    chat.attach("bill.pdf").await;
    chat.card_shows("bill.pdf").await;
    chat.staff_press("Resolve").await;
    chat.sees("as resolved").await;
    let html = chat.transcript().await;
    let kept = regex::Regex::new(r"line\d{3}")
        .unwrap()
        .find_iter(&html)
        .map(|line| line.as_str())
        .collect::<Vec<_>>();
    assert_eq!(kept, lines);
    assert!(html.contains(&format!("base64,{PDF}\" download=\"bill.pdf\"")));
}

async fn erasing_leaves_nothing(channel: Channel) {
    let chat = Chat::open(channel, None, &format!("{UNKNOWN} jo@example.com")).await;
    chat.attach("bill.pdf").await;
    chat.card_shows("bill.pdf").await;
    let ticket = chat.ticket().await.state().await;
    let path = format!(
        "/api/v1/customers/{}?channel={}",
        text(&ticket["customer"]),
        text(&ticket["channel"])
    );
    Response::of(chat.server.api.request(reqwest::Method::DELETE, &path)).await.expect(204);
    for file in ["baton.db", "baton.db-wal"] {
        let stored = String::from_utf8_lossy(
            &std::fs::read(chat.server.setup.path("baton-data").join(file)).unwrap(),
        )
        .into_owned();
        assert!(
            [UNKNOWN, "jo@example.com", "bill.pdf", PDF]
                .iter()
                .all(|trace| !stored.contains(trace))
        );
    }
    eventually("a blank card", async || chat.server.api.outbox_is_empty().await).await;
    chat.counts("escalated").await;
}

async fn silence_is_not_a_success(channel: Channel) {
    for (first, class) in [("Hello", "uncounted"), (VAGUE, "abandoned"), (CLEAR, "assumed")] {
        let chat = Chat::open_on(
            channel,
            Setup::new(Sqlite).await.set("BATON_TICKETS__IDLE_CLOSE", "1s"),
            first,
        )
        .await;
        chat.sees("went quiet").await;
        chat.counts(class).await;
    }
}
