//! One turn: from what the customer has said since the last reply to what the bot does about it.

mod human_request;
mod local;
mod small_talk;

use crate::{
    knowledge::Index,
    ticket::{Logged, TurnResult},
    wording::ENGLISH,
};

pub struct Engine {
    knowledge: Index,
}

impl Engine {
    pub fn new(knowledge: Index) -> Self {
        Self { knowledge }
    }

    pub async fn turn(&self, unanswered: &[Logged]) -> anyhow::Result<TurnResult> {
        local::turn(&self.knowledge, &ENGLISH, unanswered).await
    }
}
