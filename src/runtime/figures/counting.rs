//! Keeps the totals current, apart from the turns, and withdraws successes that did not last.

use jiff::{SignedDuration, Timestamp, civil::Date};

use crate::{
    knowledge,
    runtime::{Error, Runtime},
    stats::{Filter, Report},
    store::{Changes, Commit},
    ticket::{Input, Outcome, Standing, Ticket},
};

const BATCH: usize = 200;
/// A reader waits for this much counting, which after a change of time zone is not all.
const BATCHES_BEFORE_A_READ: usize = 25;
const COMES_BACK_WITHIN: SignedDuration = SignedDuration::from_hours(7 * 24);
const EARLIER_TICKETS: i64 = 8;
const ZONE: &str = "counted in";

impl Runtime {
    pub fn today(&self) -> Date {
        self.settings.stats.zone.to_datetime(Timestamp::now()).date()
    }

    /// It includes all that was stored before it was asked for.
    pub async fn report(&self, filter: Filter) -> anyhow::Result<Report> {
        self.count_tickets(BATCHES_BEFORE_A_READ).await?;
        self.store.report(filter).await
    }

    /// Days are counted in the team's time zone, so a new one moves tickets between them.
    pub(in crate::runtime) async fn follow_the_zone(&self) -> anyhow::Result<()> {
        let zone = format!("{:?}", self.settings.stats.zone.iana_name());
        let before = self.store.note::<String>(ZONE).await?;
        let mut changes = Changes::default();
        if before.as_ref() != Some(&zone) {
            before.iter().for_each(|_| changes.recount_everything());
            changes.note(ZONE, &zone)?;
        }
        self.store.commit(changes).await.map(drop)
    }

    pub(in crate::runtime) async fn count_tickets(
        &self,
        most_batches: usize,
    ) -> anyhow::Result<()> {
        for _ in 0..most_batches {
            let _alone = self.counting.lock().await;
            let batch = self.store.uncounted(BATCH as i64).await?;
            let mut changed_others = false;
            for uncounted in &batch {
                let ticket = &uncounted.stored.ticket;
                // What it is about may come only after the request for a person.
                let awaits_its_subject =
                    ticket.standing == Standing::Nothing && ticket.is_with_staff();
                let is_news = !uncounted.was(&format!("outcome:{}", ticket.outcome()))
                    || !uncounted.was("asked")
                    || awaits_its_subject;
                if is_news
                    && !ticket.erased
                    && (ticket.standing != Standing::Nothing || ticket.handoff.is_some())
                {
                    changed_others |= self.withdraw_earlier_successes(ticket).await?;
                }
            }
            let mut changes = Changes::default();
            self.store.count(&batch, &self.settings.stats.zone, &mut changes).await?;
            let conflict = self.store.commit(changes).await? == Commit::Conflict;
            if batch.len() < BATCH && !changed_others && !conflict {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether it changed any.
    async fn withdraw_earlier_successes(&self, later: &Ticket) -> anyhow::Result<bool> {
        let mut changed = false;
        for earlier in self.store.tickets_before(later, EARLIER_TICKETS).await? {
            let follows = match earlier.record.came_back {
                Some((id, outcome)) if id == later.id => outcome != later.outcome(),
                Some((_, outcome)) if outcome != Outcome::Uncounted => false,
                _ => {
                    later.outcome() != Outcome::Uncounted
                        && self.is_the_same_problem(&earlier, later).await?
                }
            };
            if follows {
                match self
                    .submit(earlier.id, Input::CameBack(later.id, later.outcome()), None)
                    .await
                {
                    Err(Error::Internal(error)) => return Err(error),
                    result => changed |= result.is_ok(),
                }
            }
        }
        Ok(changed)
    }

    async fn is_the_same_problem(&self, earlier: &Ticket, later: &Ticket) -> anyhow::Result<bool> {
        // An idle close comes long after the customer was last there.
        let last_there = earlier
            .record
            .resolved_at
            .filter(|_| earlier.own_outcome() == Outcome::Confirmed)
            .unwrap_or(earlier.heard_at);
        let is_a_success = earlier.own_outcome() == Outcome::Confirmed
            || earlier.handoff.is_none() && matches!(earlier.standing, Standing::Answered(_));
        if !is_a_success || later.opened_at.duration_since(last_there) > COMES_BACK_WITHIN {
            return Ok(false);
        }
        if later.record.answered_from.is_some()
            && later.record.answered_from == earlier.record.answered_from
        {
            return Ok(true);
        }
        let index = self.library().index();
        let [before, now] =
            [index.query(&earlier.subject).await?, index.query(&later.subject).await?];
        let entry_for = |query| {
            let best = index.rank(query).first().copied();
            best.filter(|hit| hit.score >= index.thresholds.answer).map(|hit| &hit.entry.id)
        };
        Ok(match (entry_for(&before), entry_for(&now)) {
            (_, Some(entry)) if earlier.record.answered_from.as_ref() == Some(entry) => true,
            // Pausing and cancelling sound alike, and each has its own entry.
            (Some(one), Some(other)) if one != other => false,
            _ => knowledge::is_the_same_matter(&before, &now),
        })
    }
}
