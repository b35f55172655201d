//! `baton demo`: serves a simulated month from a database of its own.

use anstream::println;
use jiff::Timestamp;

use super::{database, serve};
use crate::{config::Settings, demo, knowledge};

const TICKETS: usize = 1800;
const DAYS: i64 = 30;

/// Of the team's settings it takes only where to listen and how to search, so it can reach nothing of theirs.
pub async fn demo(given: Settings) -> anyhow::Result<()> {
    let folder = tempfile::Builder::new().prefix("baton-demo").tempdir()?;
    let mut settings = Settings {
        listen: given.listen,
        public_url: given.public_url,
        data_dir: folder.path().into(),
        ..demo::settings()?
    };
    let knowledge::Settings { search, model, model_dir, .. } = given.knowledge;
    settings.knowledge = knowledge::Settings { search, model, model_dir, ..settings.knowledge };
    let store = database::open_or_create(&settings).await?;
    let month =
        demo::Simulation { tickets: TICKETS, days: DAYS, until: Timestamp::now(), with_logs: true };
    month.fill(&store).await?;
    drop(store);
    println!(
        "This is a simulated month, and is deleted when Baton stops. Sign in, and open the dashboard.\n"
    );
    serve(settings).await
}
