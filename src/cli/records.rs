//! `baton stats`, `baton export` and `baton erase`. They work beside a running server, or without one.

use std::io::Write;

use anstream::println;

use super::{ACTOR, database};
use crate::{
    agent::Engine,
    config::Settings,
    knowledge::Library,
    runtime::{Error, Runtime},
    stats::Filter,
    ticket::{Customer, Platform},
    web,
};

#[derive(clap::Args)]
pub struct Stats {
    #[command(flatten)]
    filter: Filter,
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Whom {
    /// Their id, as the API gives it, and the desk under "Export or erase this customer"
    customer: String,
    /// api, web, discord or slack
    #[arg(long, default_value = "api")]
    channel: Platform,
}

/// It starts no background work. What it puts in the outbox, the server sends.
async fn runtime(settings: Settings) -> anyhow::Result<Runtime> {
    let store = database::open_existing(&settings).await?;
    let library = Library::open(&settings.knowledge, Some(&settings.data_dir)).await?;
    Runtime::new(
        settings,
        store,
        Default::default(),
        Engine::new(library, None),
        Default::default(),
    )
    .await
}

pub async fn stats(settings: Settings, Stats { filter, csv, json }: Stats) -> anyhow::Result<()> {
    let report = runtime(settings).await?.report(filter).await?;
    let printed = match (csv, json) {
        (true, _) => report.to_csv()?,
        (_, true) => {
            format!("{}\n", serde_json::to_string_pretty(&web::Stats::from(report))?).into()
        }
        _ => format!("{}\n", report.to_text()).into(),
    };
    Ok(std::io::stdout().write_all(&printed)?)
}

impl Whom {
    fn customer(&self) -> Result<Customer, Error> {
        Ok(Customer::new(self.channel, &self.customer)?)
    }

    fn is_unknown(&self) -> String {
        format!(
            "nothing is stored about {:?} on the channel {}. --channel names another",
            self.customer, self.channel
        )
    }
}

pub async fn export(settings: Settings, whom: Whom) -> anyhow::Result<()> {
    let all = runtime(settings).await?.export(ACTOR, &whom.customer()?).await?;
    anyhow::ensure!(
        all["tickets"][0].is_object() || all["memory"][0].is_object(),
        whom.is_unknown()
    );
    Ok(writeln!(std::io::stdout(), "{all:#}")?)
}

pub async fn erase(settings: Settings, whom: Whom) -> anyhow::Result<()> {
    let (runtime, customer) = (runtime(settings).await?, whom.customer()?);
    let had_memory = !runtime.store.memory(&customer).await?.is_empty();
    let tickets = runtime.erase(ACTOR, &customer).await?;
    anyhow::ensure!(tickets > 0 || had_memory, whom.is_unknown());
    println!("Erased their memory, and tickets: {tickets}.");
    Ok(())
}
