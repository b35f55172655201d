//! The weekly digest, and other news for staff that is about no one ticket.

use jiff::{Timestamp, ToSpan};

use crate::{
    runtime::{News, Runtime},
    stats::Filter,
    store::Changes,
    wording::ENGLISH,
};

const DIGEST: &str = "last digest";
const DIGEST_HOUR: i8 = 9;

impl Runtime {
    /// For the week that has ended, from Monday morning on. A week without tickets has none.
    pub(in crate::runtime) async fn send_digest(&self, now: Timestamp) -> anyhow::Result<()> {
        let local =
            self.settings.stats.zone.to_datetime(now).saturating_sub(DIGEST_HOUR.hours()).date();
        let sunday = local.saturating_sub(local.weekday().to_monday_one_offset().days());
        if !self.settings.stats.digest
            || self.couriers.is_empty()
            || self.store.note(DIGEST).await? >= Some(sunday)
        {
            return Ok(());
        }
        let report = self.report(Filter::last_days(7, sunday)).await?;
        if report.counts().tickets > 0 {
            self.tell_staff(News {
                key: format!("digest {sunday}"),
                title: ENGLISH.say("digest-title"),
                text: report.to_text(),
                link: self.settings.link("/desk/dashboard"),
                is_urgent: false,
            })
            .await?;
        }
        let mut changes = Changes::default();
        changes.note(DIGEST, &sunday)?;
        self.store.commit(changes).await.map(drop)
    }

    pub(in crate::runtime) async fn tell_staff(&self, news: News) -> anyhow::Result<()> {
        for courier in self.couriers.values() {
            courier.post_news(&news).await?;
        }
        Ok(())
    }
}
