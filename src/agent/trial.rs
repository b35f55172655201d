//! Puts one question to the engine as a new ticket would, and keeps nothing.

use async_trait::async_trait;
use jiff::Timestamp;

use super::{Engine, Job, Meter, Records};
use crate::{
    memory,
    ticket::{
        Customer, Input, Logged, Platform, Rules, Seq, Spend, Ticket, TicketId, TurnResult, decide,
    },
};

struct OnlyTheLog(Vec<Logged>);

impl Engine {
    pub async fn try_question(
        &self,
        text: &str,
        rules: &Rules,
    ) -> anyhow::Result<(TurnResult, Option<Spend>)> {
        let (now, customer) =
            (Timestamp::now(), Customer { platform: Platform::Api, id: "trial".into() });
        let ticket = Ticket::new(TicketId(uuid::Uuid::now_v7()), customer, now);
        let opened =
            memory::hear(text).and_then(|said| decide(&ticket, Input::Message(said), rules, now));
        let opened = opened
            .map_err(|rejection| anyhow::anyhow!(crate::wording::ENGLISH.refusal(&rejection)))?;
        let meter = Meter::new(None);
        let thought = self
            .turn(&Job {
                ticket: &opened.ticket,
                records: &OnlyTheLog(opened.events),
                meter: &meter,
            })
            .await?;
        anyhow::ensure!(
            !thought.is_a_fallback,
            "the model gave no reply, so its figures would be the local engine's. `baton check` tests it"
        );
        Ok((thought.result, meter.total()))
    }
}

#[async_trait]
impl Records for OnlyTheLog {
    async fn events(&self, _: TicketId, after: Seq, limit: i64) -> anyhow::Result<Vec<Logged>> {
        Ok(self
            .0
            .iter()
            .filter(|logged| logged.seq > after)
            .take(limit as usize)
            .cloned()
            .collect())
    }

    async fn context(&self, _: TicketId) -> anyhow::Result<Vec<String>> {
        Ok(vec![])
    }

    async fn prompt(&self, _: &str) -> anyhow::Result<Option<String>> {
        Ok(None)
    }

    async fn memory(&self, _: &Customer) -> anyhow::Result<Vec<(String, String)>> {
        Ok(vec![])
    }

    async fn tickets_of(&self, _: &Customer, _: i64) -> anyhow::Result<Vec<Ticket>> {
        Ok(vec![])
    }

    async fn attachment(&self, _: TicketId, _: &str) -> anyhow::Result<Option<String>> {
        Ok(None)
    }
}
