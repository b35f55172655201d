//! `baton check`: tries everything that is configured, and says how to fix what fails.

use anstream::println;
use anyhow::{Context, ensure};

use super::database;
use crate::{
    channel::{discord::Discord, slack::Slack},
    config::Settings,
    knowledge::{Library, Sync},
    model::{self, Block, Message, Prompt, Purpose, Request, Role},
    runtime::{Curator, connect_tools},
    store::Store,
};

/// Each fault, with its fix. An error is one that kept the rest from being tried.
type Faults = anyhow::Result<Vec<String>>;

const LISTED: usize = 20;

pub async fn check(settings: &Settings, list_all: bool) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut failures = match database::open_or_borrow(settings, scratch.path()).await {
        Ok(store) => {
            report("database", Ok(vec![]))
                + report("knowledge", try_knowledge(settings, &store, list_all).await)
        }
        Err(error) => report("database", Err(error)),
    };
    if settings.redis_url.is_some() {
        failures += report(
            "redis",
            settings.peers()?.ping().await.map(|()| vec![]).context("check redis_url"),
        );
    }
    if let Some(client) = model::Client::new(&settings.model, &settings.context)? {
        failures += report("model", try_model(&client).await);
        failures += report(
            "tools",
            connect_tools(settings)
                .await
                .map(|business| business.unreached.into_values().collect()),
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

/// Also lists what customers can be shown.
async fn try_knowledge(settings: &Settings, store: &Store, list_all: bool) -> Faults {
    let library = Library::open(
        &settings.knowledge,
        Some(settings.data_dir.as_path()).filter(|folder| folder.is_dir()),
    )
    .await?;
    Curator { library: &library, store, settings }.prepare(Sync::Checking).await?;
    let index = library.index();
    let (entries, shown) =
        (index.public.entries().len(), if list_all { usize::MAX } else { LISTED });
    println!(
        "      Customers can be shown {entries} entries, and {} more are for staff only:",
        index.for_staff.entries().len()
    );
    index
        .public
        .entries()
        .take(shown)
        .for_each(|entry| println!("        {}  {}", entry.id, entry.title));
    if entries > shown {
        println!("        … `baton check --all` lists the rest");
    }
    Ok(library
        .failure()
        .into_iter()
        .chain(index.public.problems().chain(index.for_staff.problems()).cloned())
        .collect())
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
