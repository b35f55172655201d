//! The team's own tools, and the approvals that guard them.

use std::sync::atomic::Ordering::SeqCst;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{
    Database,
    Database::Sqlite,
    Server,
    api::{Ticket, seq, text},
    eventually,
    model::{Model, Provider, call, calls, say},
    shop::{HANGS, Shop},
};

on_both_databases!(an_action_waits_for_approval_and_runs_once, a_crash_never_runs_an_action_again);

async fn start(database: Database) -> (Model, Shop, Server) {
    let (model, (shop, tools)) = (Model::start(Provider::Anthropic), Shop::start());
    let server = model.setup(database).await.with_file(&tools).start();
    (model, shop, server)
}

async fn review(ticket: &Ticket, approval: &Value, approved: bool) -> u16 {
    ticket
        .post("/approvals", json!({"agent": "Ann", "seq": approval["seq"], "approved": approved}))
        .await
        .status
}

#[tokio::test]
async fn baton_not_the_model_says_who_the_customer_is() {
    let (model, shop, server) = start(Sqlite).await;
    let looks = [
        ("order_status", json!({"orderId": "A 1"})),
        ("invoices", json!({"owner": "someone-else"})),
        ("order_status", json!({"orderId": "1", "admin": true})),
        ("order_status", json!({"orderId": "../refunds"})),
    ];
    model.will([calls(looks), say("It shipped. [order_status]")]);
    let answer = server.api.open("jö", "Where is it?").await.reply_after(0).await;

    assert_eq!(
        shop.calls(),
        ["j%C3%B6 acct-7 /orders/A%201", r#"j%C3%B6 acct-7 invoices {"owner":"acct-7"}"#]
    );
    assert_eq!(answer["sources"][0]["title"], "order status");
    let results = &model.results()[2..];
    assert!(results[0].contains("Shipped on Monday") && results[1].contains("Two invoices"));
    assert!(results[2..].iter().all(|result| result.starts_with("Error")));
    assert!(!model.last_request()["tools"].to_string().contains("owner"));

    model.will([
        call("refund", json!({"amount": 5, "account": "acct-7"})),
        say("I cannot find your account."),
    ]);
    let stranger = server.api.open("stranger", "Refund me").await;
    stranger.reply_after(0).await;
    assert_eq!(stranger.state().await["approvals"], json!([]));
}

async fn an_action_waits_for_approval_and_runs_once(database: Database) {
    let (model, shop, mut server) = start(database).await;
    server.setup = server.setup.clone().set("BATON_TICKETS__IDLE_CLOSE", "1s");
    server.crash_and_restart();
    let refund = || ("refund", json!({"amount": 20}));
    model.will([
        calls([refund(), refund(), ("cancel_plan", json!({}))]),
        say("A colleague will get back to you on that. [refund]"),
    ]);
    let (ticket, pending) = server.api.ask("Refund me and cancel").await;
    assert!(pending["sources"].is_null(), "what has not run cannot be cited");
    assert!(model.results().last().unwrap().starts_with("pending"));
    model.will([say("It is still waiting.")]);
    let waiting = ticket.say("Any news?").await;

    model.will([say("Hello.")]);
    server.api.open("other", "hi").await.until_resolved().await;
    server.crash_and_restart();
    let ticket = ticket.on(&server.api);
    let state = ticket.state().await;
    let [refund, cancel] = &state["approvals"].as_array().unwrap()[..] else { panic!("{state}") };
    assert_eq!(
        (&state["state"], &refund["arguments"]),
        (&json!("bot"), &json!({"account": "acct-7", "amount": 20}))
    );
    assert_eq!(shop.calls(), [""; 0]);

    model.will([say("Refunded. [refund]")]);
    let verdicts = join_all([(); 10].map(|()| review(&ticket, refund, true))).await;
    assert_eq!(verdicts.iter().filter(|status| **status == 202).count(), 1);
    let done = ticket.reply_after(seq(&waiting)).await;
    assert_eq!(done["sources"][0]["id"], "refund");
    assert!(model.last_prompt().contains("Refund R-55 issued"));

    model.will([say("That was declined.")]);
    assert_eq!(review(&ticket, cancel, false).await, 202);
    ticket.reply_after(seq(&done)).await;
    assert!(model.last_prompt().contains("Staff declined cancel_plan"));
    assert_eq!(shop.calls(), [r#"customer acct-7 refund {"account":"acct-7","amount":20}"#]);
}

async fn a_crash_never_runs_an_action_again(database: Database) {
    let (model, shop, mut server) = start(database).await;
    model.will([call("refund", json!({"amount": HANGS})), say("I have asked for that.")]);
    model.will_summarise(crate::support::model::Step::Fail(400, "no summary"));
    let (ticket, asked) = server.api.ask("Refund me").await;
    assert_eq!(review(&ticket, &ticket.state().await["approvals"][0], true).await, 202);
    eventually("the refund to start", async || shop.calls().pop()).await;

    server.crash_and_restart();
    let ticket = ticket.on(&server.api);
    assert!(text(&ticket.reply_after(seq(&asked)).await["text"]).starts_with("I couldn't confirm"));
    let card = ticket.card().await;
    assert_eq!(card["reason"], "unconfirmed_action");
    assert!(card["tried"].to_string().contains("Check whether it happened."));
    assert_eq!(shop.calls().len(), 1);
}

#[tokio::test]
async fn whoever_has_left_an_account_loses_its_tools_in_an_old_ticket_too() {
    let (model, shop, server) = start(Sqlite).await;
    let look = || call("invoices", json!({}));
    model.will([look(), say("Two."), look(), say("I cannot see them.")]);
    let ticket = server.api.open("leaver", "My invoices?").await;
    ticket.reply_after(0).await;
    ticket.say("And again?").await;
    assert!(model.results().last().unwrap().contains("no known account"));
    assert_eq!(shop.calls().len(), 1);
}

#[tokio::test]
async fn an_approved_action_runs_on_a_process_that_started_while_its_server_was_down() {
    let (model, shop, mut server) = start(Sqlite).await;
    model.will([call("cancel_plan", json!({})), say("I have asked for that."), say("Cancelled.")]);
    let (ticket, asked) = server.api.ask("Cancel my plan").await;
    shop.is_down.store(true, SeqCst);
    server.crash_and_restart();
    shop.is_down.store(false, SeqCst);
    let ticket = ticket.on(&server.api);
    assert_eq!(review(&ticket, &ticket.state().await["approvals"][0], true).await, 202);
    ticket.reply_after(seq(&asked)).await;
    assert_eq!(shop.calls().len(), 1);
}

#[tokio::test]
async fn a_server_that_was_down_at_the_start_has_its_tools_offered_once_it_is_back() {
    let (model, (shop, tools)) = (Model::start(Provider::Anthropic), Shop::start());
    shop.is_down.store(true, SeqCst);
    let setup = model.setup(Sqlite).await.with_file(&tools).set("BATON_LIMITS__ENABLED", false);
    let server = setup.start();
    let is_offered = async || {
        model.will([say("Let me see.")]);
        server.api.ask("My invoices?").await;
        model.last_request()["tools"].to_string().contains("cancel_plan")
    };
    assert!(!is_offered().await);
    shop.is_down.store(false, SeqCst);
    eventually("the tools", async || is_offered().await.then_some(())).await;
    model.will([call("invoices", json!({})), say("Two.")]);
    server.api.ask("My invoices?").await;
    assert_eq!(shop.calls().len(), 1);
}

#[tokio::test]
async fn a_key_in_the_address_of_an_mcp_server_is_not_printed() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let settings = format!("mcp.billing.url = 'http://{closed}/mcp?key=otter'");
    let model = Model::start(Provider::Anthropic);
    model.will([say("Hello.")]);
    let output = model.setup(Sqlite).await.with_file(&settings).run(&["check"]);
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(printed.contains("mcp.billing.url") && !printed.contains("otter"), "{printed}");
}
