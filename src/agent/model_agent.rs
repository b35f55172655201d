//! What all of a model's turns share: the client, the prompts, the tools and the limits.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use sha2::{Digest, Sha256};

use super::{Meter, business::Business, tools::Toolbox};
use crate::{
    model::{Client, Completion, Prompt, Request, Usage},
    peers::Limiter,
};

const SYSTEM: &str = include_str!("../../config/prompts/system.md");
const PRIVATE: &str = include_str!("../../config/prompts/private.md");
const PUBLIC: &str = include_str!("../../config/prompts/public.md");

pub struct Limits {
    pub calls_per_turn: u32,
    pub turn_timeout: Duration,
    pub calls: Option<Limiter>,
}

pub struct ModelAgent {
    pub business: Business,
    pub client: Client,
    pub(super) limits: Limits,
    pub(super) toolbox: Toolbox,
    private: Frozen,
    public: Frozen,
}

/// A prompt and the name under which it is stored, so that a ticket keeps it through any change.
#[derive(Clone)]
pub struct Frozen {
    pub hash: String,
    pub prompt: Arc<Prompt>,
}

impl ModelAgent {
    /// `queues` has what belongs in each.
    pub fn new(
        client: Client,
        business: Business,
        queues: &BTreeMap<String, String>,
        limits: Limits,
    ) -> anyhow::Result<Self> {
        let toolbox = Toolbox::new(&business, queues)?;
        let freeze = |audience, public| {
            let parts =
                [SYSTEM, audience].into_iter().chain(client.settings.instructions.as_deref());
            let prompt = Prompt {
                system: parts.collect::<Vec<_>>().join("\n"),
                tools: toolbox.offered(public),
            };
            anyhow::Ok(Frozen {
                hash: hex::encode(Sha256::digest(serde_json::to_vec(&prompt)?)),
                prompt: Arc::new(prompt),
            })
        };
        Ok(Self {
            private: freeze(PRIVATE, false)?,
            public: freeze(PUBLIC, true)?,
            business,
            client,
            limits,
            toolbox,
        })
    }

    /// The prompts that new tickets get. They must be stored before the first turn.
    pub fn prompts(&self) -> [&Frozen; 2] {
        [&self.private, &self.public]
    }

    /// Within the rate and the budget. `tokens` is what it is billed as if no count comes back.
    pub(super) async fn call(
        &self,
        request: &Request<'_>,
        meter: &Meter,
        tokens: u64,
    ) -> anyhow::Result<Completion> {
        while let Some(calls) = &self.limits.calls
            && let Err(wait) = calls.take(String::new()).await
        {
            tokio::time::sleep(wait).await;
        }
        let prices = &self.client.settings;
        meter.begin_call(
            self.limits.calls_per_turn,
            prices.cost(Usage { input: tokens, ..Usage::default() }),
        )?;
        let completion = self.client.complete(request).await;
        meter.end_call(completion.as_ref().ok(), prices);
        Ok(completion?)
    }

    pub(super) fn prompt_for(&self, public: bool) -> &Frozen {
        if public { &self.public } else { &self.private }
    }
}
