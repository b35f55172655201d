//! `baton check`: tries everything that is configured, and says how to fix what fails.

use anyhow::{Context, ensure};

use super::database;
use crate::{
    agent::business::Business,
    channel::{discord::Discord, slack::Slack},
    config::Settings,
    knowledge,
    model::{self, Block, Message, Prompt, Purpose, Request, Role},
};

/// Each fault, with its fix. An error is one that kept the rest from being tried.
type Faults = anyhow::Result<Vec<String>>;

pub async fn check(settings: &Settings) -> anyhow::Result<()> {
    let mut failures = report("database", database::check(settings).await.map(|()| vec![]));
    failures += report(
        "knowledge",
        knowledge::load(&settings.knowledge).await.map(|(_, problems)| problems),
    );
    if let Some(client) = model::Client::new(&settings.model, &settings.context)? {
        failures += report("model", try_model(&client).await);
        failures += report(
            "tools",
            Business::connect(&settings.tools, &settings.mcp, &settings.accounts)
                .await
                .map(|business| business.problems),
        );
    }
    if let Some(config) = &settings.discord {
        failures += report(
            "discord",
            async { Discord::sign_in(config, settings).await?.faults().await }.await,
        );
    }
    if let Some(config) = &settings.slack {
        failures +=
            report("slack", async { Slack::sign_in(config, settings).await?.faults().await }.await);
    }
    ensure!(failures == 0, "{failures} to fix");
    Ok(())
}

fn report(part: &str, faults: Faults) -> usize {
    let faults = faults.unwrap_or_else(|error| vec![format!("{error:#}")]);
    if faults.is_empty() {
        println!("ok    {part}");
    }
    faults.iter().for_each(|fault| println!("FAIL  {part}: {fault}"));
    faults.len()
}

async fn try_model(client: &model::Client) -> Faults {
    let prompt = Prompt { system: "This is a connection test.".into(), tools: vec![] };
    let messages = [Message { role: Role::User, content: vec![Block::text("Say OK.")] }];
    let request =
        Request { prompt: &prompt, messages: &messages, purpose: Purpose::Reply { compact: None } };
    let call = tokio::time::timeout(std::time::Duration::from_secs(60), client.complete(&request));
    call.await
        .context("it did not answer in a minute")?
        .context("check model.api_key, model.name and model.base_url")?;
    Ok(vec![])
}
