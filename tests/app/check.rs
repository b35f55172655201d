//! `baton init` and `baton check`.

use reqwest::Method;
use serde_json::json;

use crate::support::{
    Database::Sqlite,
    Setup,
    api::text,
    model::{Model, Provider, Step, say},
    simcord::Simcord,
    slack::Slack,
};

on_both_providers!(the_model_is_really_called);

fn output(setup: &Setup, arguments: &[&str]) -> (Option<i32>, String) {
    let output = setup.run(arguments);
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn fails_with(setup: &Setup, wanted: &[&str]) {
    let (code, printed) = output(setup, &["check"]);
    assert!(code == Some(1) && wanted.iter().all(|part| printed.contains(part)), "{printed}");
}

#[tokio::test]
async fn init_writes_settings_that_pass_and_overwrites_nothing() {
    let setup = Setup::new(Sqlite).await;
    assert!(
        output(&setup, &["init", "discord", "42"])
            .1
            .contains("client_id=42&scope=bot+applications.commands&permissions=395137108992")
    );
    let (code, printed) = output(&setup, &["--config", "baton.toml", "check"]);
    assert!(
        code == Some(0)
            && printed.ends_with("ok    knowledge\n")
            && printed.contains("Reset your password"),
        "{printed}"
    );
    assert!(setup.failure(&["init", "slack"]).contains("could not create baton.toml"));
}

#[tokio::test]
async fn an_unreadable_document_is_a_fault() {
    let setup = Setup::new(Sqlite).await.set("BATON_KNOWLEDGE__PATH", ".");
    std::fs::write(setup.path("good.md"), "Text.").unwrap();
    std::fs::write(setup.path("faq.jsonl"), "{").unwrap();
    fails_with(&setup, &["FAIL  knowledge: faq.jsonl: line 1"]);
}

async fn the_model_is_really_called(provider: Provider) {
    let model = Model::start(provider);
    let setup = model.setup(Sqlite).await;
    model.will([say("OK"), Step::Fail(401, "bad key")]);
    assert_eq!(output(&setup, &["check"]).0, Some(0));
    fails_with(&setup, &["model.api_key", "HTTP 401"]);
}

#[tokio::test]
async fn slack_faults_are_all_named() {
    let slack = Slack::start();
    let setup = slack.configure(Setup::new(Sqlite).await);
    assert_eq!(output(&setup, &["check"]).0, Some(0));
    fails_with(
        &setup.clone().set("BATON_SLACK__QUEUE_CHANNEL", "CGUESTS"),
        &["guest can read the cards"],
    );
    let wrong = [
        ("QUEUE_CHANNEL", "CPUBLIC"),
        ("SUPPORT_CHANNEL", "CMISSING"),
        ("STAFF_GROUP", "S2"),
        ("APP_TOKEN", "x"),
    ];
    let setup = wrong
        .into_iter()
        .fold(setup, |setup, (name, value)| setup.set(&format!("BATON_SLACK__{name}"), value));
    fails_with(
        &setup,
        &[
            "customers can read the cards in #CPUBLIC",
            "CMISSING",
            "slack.staff_group",
            "slack.app_token",
        ],
    );
}

#[tokio::test]
#[ignore = "needs the Discord simulator; see docs/development.md"]
async fn a_discord_queue_that_customers_can_read_is_a_fault() {
    let discord = Simcord::start();
    let setup = discord.configure(Setup::new(Sqlite).await);
    fails_with(&setup, &["customers can read the cards in #queue"]);
    fails_with(&setup.clone().set("BATON_DISCORD__SUPPORT_CHANNEL", 5), &["5 is not a channel"]);

    let overwrite = async |id: &str, body| {
        let path = format!("/api/v10/channels/{}/permissions/{id}", discord.channel("queue"));
        discord.call(Method::PUT, &path, Some(body)).await.expect(204);
    };
    overwrite(text(&discord.state["bot"]), json!({"type": 1, "allow": 1024, "deny": 0})).await;
    overwrite(text(&discord.state["guild"]), json!({"type": 0, "allow": 0, "deny": 1024})).await;
    assert!(!output(&setup, &["check"]).1.contains("can read"));
    overwrite(discord.user("alice"), json!({"type": 1, "allow": 1024, "deny": 0})).await;
    fails_with(&setup, &["alice can read the cards"]);
}
