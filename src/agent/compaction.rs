//! Keeps the model's history within its budget. The ticket's own log is never cut.

use super::{conversation::Conversation, narration};
use crate::{
    model::{Block, Purpose, Role, clear_tool_uses},
    ticket::Logged,
};

pub const COMPACT: &str = include_str!("../../config/prompts/compact.md");
const FOR_STAFF: &str = include_str!("../../config/prompts/hand_off.md");

impl Conversation<'_> {
    /// Does before a turn whatever the server will not do during it.
    pub async fn make_room(&mut self, results: &mut Vec<Block>) -> anyhow::Result<()> {
        let client = &self.agent.client;
        let mut size = self.history.session.context_tokens;
        if !client.edits_on_server()
            && let Some(edit) =
                self.history.edit(|messages| clear_tool_uses(messages, size, &client.context))
        {
            size = size.saturating_sub(edit["cleared_input_tokens"].as_u64().unwrap_or(0));
            self.job.meter.note_edit(edit);
        }
        let due =
            size >= client.context.compact_at.max(self.history.session.compact_again_at).max(1);
        if !due || client.compacts_on_server(self.history.messages()) {
            return Ok(());
        }
        // A summary cannot be asked for while a call is unanswered.
        let mut closing = std::mem::take(results);
        closing.push(Block::text("<baton>The ticket goes on after this summary.</baton>"));
        self.history.push(Role::User, closing);
        match self.summary(COMPACT).await {
            Ok(Some(summary)) => self.history.restart_from(vec![summary]),
            failed => {
                let cause =
                    failed.err().map_or("it was empty".into(), |error| format!("{error:#}"));
                tracing::warn!(ticket = %self.job.ticket.id, "no summary, so the history stays: {cause}");
                self.history.session.compact_again_at = size + size / 4;
            }
        }
        Ok(())
    }

    /// A side request: nothing of it is kept in the history.
    pub async fn summarise_for_staff(mut self, news: &[Logged]) -> anyhow::Result<Option<String>> {
        let mut blocks = self.settle_calls(news);
        blocks.push(Block::text(&narration::events(news, self.history.session.read_to)));
        self.history.push(Role::User, blocks);
        Ok(self.summary(FOR_STAFF).await?.and_then(|block| block.summary()))
    }

    async fn summary(&self, instructions: &str) -> anyhow::Result<Option<Block>> {
        let completion = self.call(Purpose::Summary(instructions)).await?;
        Ok(completion.blocks.into_iter().find(|block| block.summary().is_some()))
    }
}
