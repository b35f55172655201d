//! Made-up tickets of the sample shop, played through the real ticket rules on a simulated clock.

mod story;

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use crate::{
    config::Settings,
    knowledge,
    store::{Changes, Store, Uncounted},
};
use story::Story;

const SETTINGS: &str = include_str!("../../config/demo.toml");
const BATCH: usize = 2000;

pub fn settings() -> anyhow::Result<Settings> {
    let file = config::File::from_str(SETTINGS, config::FileFormat::Toml);
    Ok(Settings {
        is_a_demo: true,
        ..config::Config::builder().add_source(file).build()?.try_deserialize()?
    })
}

pub struct Simulation {
    pub tickets: usize,
    pub days: i64,
    pub until: Timestamp,
    /// Without their logs, a million tickets are quick to store, and count the same.
    pub with_logs: bool,
}

impl Simulation {
    pub async fn fill(&self, store: &Store) -> anyhow::Result<()> {
        let (settings, mut random) = (settings()?, fastrand::Rng::with_seed(1));
        let (rules, mut entries) =
            (settings.rules(Arc::new(settings.routing()?)), knowledge::sample()?);
        entries.retain(|entry| !entry.is_an_article());
        let length = SignedDuration::from_hours(24 * self.days);
        for first in (0..self.tickets).step_by(BATCH) {
            let (mut changes, mut batch) = (Changes::default(), vec![]);
            for number in first..self.tickets.min(first + BATCH) {
                // Busier in some weeks than others, and better as the month goes on.
                let progress = number as f64 / self.tickets as f64;
                let opened = self.until
                    - length.mul_f64(
                        1.0 - progress - 0.008 * (progress * 27.0).sin() * (1.0 - progress),
                    );
                let mut story = Story::open(&rules, random.fork(), opened, self.until);
                story.play(&entries, progress);
                changes.insert_ticket(&story.ticket)?;
                if self.with_logs {
                    changes.append(story.ticket.id, &story.log)?;
                }
                batch.push(Uncounted::new(story.ticket));
            }
            store.count(&batch, &settings.stats.zone, &mut changes).await?;
            let _ = store.commit(changes).await?;
        }
        Ok(())
    }
}
