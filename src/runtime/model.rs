//! Sets up the model's agent from the settings, and again when an MCP server that was down is back.

use super::Runtime;
use crate::{
    agent::{Limits, ModelAgent, business::Business},
    config::Settings,
    model::Client,
    peers::{Limiter, Peers},
};

pub async fn connect_tools(settings: &Settings) -> anyhow::Result<Business> {
    Business::connect(&settings.tools, &settings.mcp, &settings.accounts).await
}

/// `None` for the local engine. The team's tools are those that `tools_from` declares.
pub async fn model_agent(
    settings: &Settings,
    tools_from: &Settings,
    peers: &Peers,
) -> anyhow::Result<Option<ModelAgent>> {
    let Some(client) = Client::new(&settings.model, &settings.context)? else { return Ok(None) };
    if !settings.model.price_is_known() {
        tracing::warn!("costs and spending limits assume Sonnet's prices. Set model.prices.");
    }
    let business = connect_tools(tools_from).await?;
    for cause in business.unreached.values() {
        tracing::error!("going on without these tools for now: {cause}");
    }
    assemble(client, business, settings, peers).map(Some)
}

fn assemble(
    client: Client,
    business: Business,
    settings: &Settings,
    peers: &Peers,
) -> anyhow::Result<ModelAgent> {
    let queues = settings.routing()?.queues.into_iter();
    let queues = queues.map(|(name, queue)| (name, queue.description)).collect();
    let limits = &settings.limits;
    let calls =
        limits.enabled.then(|| Limiter::new("model", limits.model_calls_per_minute, peers.clone()));
    let limits = Limits {
        calls_per_turn: limits.calls_per_turn,
        turn_timeout: limits.turn_timeout.get(),
        calls,
    };
    ModelAgent::new(client, business, &queues, limits)
}

impl Runtime {
    pub(super) async fn keep_prompts(&self, agent: &ModelAgent) -> anyhow::Result<()> {
        for frozen in agent.prompts() {
            self.store.keep_prompt(&frozen.hash, &serde_json::to_string(&frozen.prompt)?).await?;
        }
        Ok(())
    }

    pub(super) async fn reach_missing_tools(&self) -> anyhow::Result<()> {
        let lacking = self.engine.model().filter(|agent| !agent.business.unreached.is_empty());
        let Some(old) = lacking else { return Ok(()) };
        let business = connect_tools(&self.settings).await?;
        let (before, now) = (&old.business.unreached, &business.unreached);
        if now.len() < before.len() && now.keys().all(|name| before.contains_key(name)) {
            let agent = assemble(old.client.clone(), business, &self.settings, &self.peers)?;
            self.keep_prompts(&agent).await?;
            self.engine.replace_model(agent);
            tracing::info!("reached an MCP server that was down");
        }
        Ok(())
    }
}
