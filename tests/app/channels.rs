//! The same scenarios in web chat, Slack and Discord.

use std::sync::Arc;

use serde_json::json;
use tokio::sync::Notify;

use crate::support::{
    CLEAR, UNKNOWN, VAGUE,
    chat::{Channel, Chat},
    model::{Model, Provider, Step, call, say},
};

on_every_channel!(
    buttons_work_after_a_restart,
    staff_who_write_take_over_from_a_slow_model,
    a_second_message_joins_the_first,
    a_long_reply_arrives_whole_and_pings_nobody,
    a_huge_card_can_be_claimed_and_closed,
    the_wording_follows_the_customers_language,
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
    let scored = "baton_events_total{kind=\"scored\"} 1";
    assert!(chat.server.api.get("/metrics").await.body.as_str().unwrap().contains(scored));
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
    let shown = Chat::open(channel, Some(&model), VAGUE).await.sees("The end.").await;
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
