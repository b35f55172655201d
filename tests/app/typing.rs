//! What customers type to the local engine, where a button was meant or nothing was asked.

use crate::support::{CLEAR, Database::Sqlite, Server, Setup, UNKNOWN, VAGUE, api::text};

#[tokio::test]
async fn buttons_can_be_answered_in_words() {
    let server = Server::start(Sqlite).await;
    let (ticket, asked) = server.api.ask(VAGUE).await;
    let second = &asked["questions"][0]["options"][1]["label"];
    assert_eq!(&ticket.say("the second one").await["sources"][0]["title"], second);
    ticket.write("yes that worked").await;
    assert_eq!(ticket.until_resolved().await["outcome"], "confirmed");

    let (ticket, _) = server.api.ask(VAGUE).await;
    ticket.say("no").await;
    assert_eq!(ticket.card().await["reason"], "none_of_these");
}

#[tokio::test]
async fn a_new_question_in_place_of_a_button_is_the_one_that_went_unanswered() {
    let server = Server::start(Sqlite).await;
    let (ticket, _) = server.api.ask(VAGUE).await;
    ticket.say(UNKNOWN).await;
    let gaps = server.desk_page("/gaps").await;
    assert!(gaps.contains(UNKNOWN) && !gaps.contains(VAGUE), "{gaps}");
}

#[tokio::test]
async fn whoever_asks_is_told_that_it_is_a_bot_and_can_go_on() {
    let server = Server::start(Sqlite).await;
    let (ticket, told) = server.api.ask("Are you a human?").await;
    assert!(text(&told["text"]).contains("talking to a bot"));
    assert_eq!(ticket.say(CLEAR).await["sources"][0]["id"], "password-reset");
}

#[tokio::test]
async fn a_short_follow_up_is_not_taken_for_anger() {
    let setup = Setup::new(Sqlite).await.set("BATON_KNOWLEDGE__SEARCH", "hybrid");
    let server = setup.set("BATON_LIMITS__ENABLED", false).start();
    for follow_up in
        ["What about Germany?", "And Mexico?", "How about Australia", "what about Mondays?"]
    {
        let (ticket, _) = server.api.ask("Do you ship internationally?").await;
        ticket.say(follow_up).await;
        assert_ne!(ticket.get("/handoff").await.body["reason"], "upset", "{follow_up}");
    }
}
