//! A reply for an agent to check and send. It is stored nowhere, and sent by nobody but them.

use anyhow::Context;

use super::{Engine, Job, ModelAgent, gist, local, narration};
use crate::{
    knowledge::{Hit, worth_reading},
    memory,
    model::{Block, Message, Part, Prompt, Purpose, Request, Role, Stop},
    ticket::{Gist, Logged, Reply},
};

const PROMPT: &str = include_str!("../../config/prompts/suggest.md");
const LAST_MESSAGES: usize = 3;

impl Engine {
    /// The model's draft, or else the passage that fits best. `None` if there is neither.
    pub async fn suggest(&self, job: &Job<'_>) -> anyhow::Result<Option<Reply>> {
        let log = job.events_after(0).await?;
        let says_what_for =
            |text: &String| memory::hear(text).is_ok_and(|said| gist(&said) >= Gist::FollowUp);
        let typed = log.iter().rev().filter_map(|logged| logged.event.customer_words());
        let asked = typed.filter(says_what_for).take(LAST_MESSAGES).collect::<Vec<_>>().join("\n");
        let index = self.library.index();
        let query = if asked.is_empty() { &job.ticket.subject } else { &asked };
        let hits = worth_reading(index.search_for_staff(query).await?);
        let sources = |hits: &[Hit]| hits.iter().map(local::source).collect();
        if let Some(agent) = &self.model() {
            match tokio::time::timeout(agent.limits.turn_timeout, draft(agent, job, &log, &hits))
                .await
                .unwrap_or_else(|late| Err(late.into()))
            {
                Ok(text) => {
                    return Ok(Some(Reply { sources: sources(&hits), ..Reply::plain(text) }));
                }
                Err(error) => {
                    tracing::warn!(ticket = %job.ticket.id, "the model suggested nothing: {error:#}")
                }
            }
        }
        Ok(hits.first().filter(|best| best.score >= index.thresholds.ask).map(|best| Reply {
            sources: sources(&hits[..1]),
            ..Reply::plain(best.passage().plain_text())
        }))
    }
}

async fn draft(
    agent: &ModelAgent,
    job: &Job<'_>,
    log: &[Logged],
    hits: &[Hit<'_>],
) -> anyhow::Result<String> {
    let passages = hits.iter().map(|hit| {
        narration::source(&hit.entry.id, &hit.entry.title, &hit.passage().with_heading())
    });
    let told =
        [narration::events(log, 0)].into_iter().chain(passages).collect::<Vec<_>>().join("\n");
    let prompt = Prompt { system: PROMPT.into(), tools: vec![] };
    let messages = [Message { role: Role::User, content: vec![Block::text(&told)] }];
    let request =
        Request { prompt: &prompt, messages: &messages, purpose: Purpose::Reply { compact: None } };
    let completion = agent.call(&request, job.meter, told.len() as u64 / 4).await?;
    let text = completion
        .blocks
        .iter()
        .find_map(|block| if let Part::Text { text } = block.part() { Some(text) } else { None });
    text.filter(|_| completion.stop == Stop::Done).context("it gave no whole reply")
}
