//! One turn: from what has happened since the last reply to what the bot does about it.
//!
//! A turn writes nothing. It returns a [`Thought`], which is committed whole or dropped whole.

pub mod business;
mod citations;
mod compaction;
mod conversation;
mod follow_up;
mod gist;
mod human_request;
pub mod intent;
mod job;
mod local;
mod meter;
mod model_agent;
mod narration;
mod opening;
mod session;
mod small_talk;
mod suggestion;
mod tools;
mod trial;

use std::sync::Arc;

use conversation::Conversation;
pub use follow_up::{only_asks_for_news, separate_matters, verdict};
pub use gist::gist;
pub use human_request::asks_for_a_human;
pub use job::{ContextChange, Job, Records, Thought};
pub use local::chosen_entry;
pub use meter::Meter;
pub use model_agent::{Limits, ModelAgent};
use parking_lot::RwLock;
use session::History;

use crate::{
    knowledge::{Index, Library},
    ticket::{Logged, Reason, TurnResult},
    wording::Wording,
};

pub struct Engine {
    pub library: Library,
    model: RwLock<Option<Arc<ModelAgent>>>,
}

impl Engine {
    pub fn new(library: Library, model: Option<ModelAgent>) -> Self {
        Self { library, model: RwLock::new(model.map(Arc::new)) }
    }

    pub fn model(&self) -> Option<Arc<ModelAgent>> {
        self.model.read().clone()
    }

    /// Turns that are under way go on with the one that they began with.
    pub fn replace_model(&self, agent: ModelAgent) {
        *self.model.write() = Some(Arc::new(agent));
    }

    /// Fails only if the records cannot be read. Any other fault ends in a reply or a hand-off.
    pub async fn turn(&self, job: &Job<'_>) -> anyhow::Result<Thought> {
        let ticket = job.ticket;
        if ticket.bot().is_some_and(|bot| bot.needs_a_person) {
            return Ok(TurnResult::hand_off(Reason::Topic).into());
        }
        let (index, model) = (self.library.index(), self.model());
        let history = match &model {
            Some(agent) if ticket.introduced => History::load(agent, job).await?,
            _ => None,
        };
        let read_to = match (&model, &history) {
            (None, _) => ticket.handled,
            (_, Some(history)) => history.session.read_to,
            (_, None) => 0,
        };
        let news = job.events_after(read_to).await?;
        let unanswered = job.unanswered(&news);

        if let Some(result) = local::settle(&index, ticket, unanswered) {
            return Ok(result.into());
        }
        let Some(agent) = &model else {
            return Ok(without_a_model(&index, job, unanswered).await?.into());
        };
        let conversation = Conversation::new(agent, &index, job, history);
        let error = match tokio::time::timeout(agent.limits.turn_timeout, conversation.reply(&news))
            .await
        {
            Ok(Ok(thought)) => return Ok(thought),
            Ok(Err(error)) => error,
            Err(_) => anyhow::anyhow!("the turn took longer than limits.turn_timeout"),
        };
        tracing::warn!(ticket = %ticket.id, "the local engine takes over: {error:#}");
        metrics::counter!("baton_model_fallbacks_total").increment(1);
        let result = match without_a_model(&index, job, unanswered).await? {
            // The model might have known, so this says nothing about the knowledge base.
            TurnResult::HandOff {
                reason: Reason::NoAnswer | Reason::NeedsStaff,
                reply: None,
                ..
            } => TurnResult::hand_off(Reason::Failure),
            result => result,
        };
        Ok(Thought { is_a_fallback: true, ..result.into() })
    }

    /// The model's summary for the card, if the model has had a part in this ticket.
    pub async fn summarise(&self, job: &Job<'_>) -> anyhow::Result<Option<String>> {
        let Some(agent) = &self.model() else { return Ok(None) };
        let Some(history) = History::load(agent, job).await? else { return Ok(None) };
        let news = job.events_after(history.session.read_to).await?;
        let index = self.library.index();
        let conversation = Conversation::new(agent, &index, job, Some(history));
        tokio::time::timeout(agent.limits.turn_timeout, conversation.summarise_for_staff(&news))
            .await?
    }
}

async fn without_a_model(
    index: &Index,
    job: &Job<'_>,
    unanswered: &[Logged],
) -> anyhow::Result<TurnResult> {
    const RECALLED_EVENTS: i64 = 24;
    let (ticket, mut earlier) = (job.ticket, vec![]);
    if ticket.handled > 0 {
        earlier = job
            .records
            .events(
                ticket.id,
                (ticket.handled - RECALLED_EVENTS).max(0),
                ticket.handled.min(RECALLED_EVENTS),
            )
            .await?;
    }
    let turn = local::Turn {
        index,
        wording: Wording::of(ticket),
        standing: ticket.standing,
        earlier: &earlier,
    };
    Ok(turn.reply_to(unanswered).await.unwrap_or_else(|error| {
        tracing::error!("search failed: {error:#}");
        TurnResult::hand_off(Reason::Failure)
    }))
}
