//! How a turn opens: the news, then the calls that the model would make first, already answered.
//! That is what lets the common turn take one model call.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{conversation::Conversation, narration, small_talk, tools};
use crate::{
    memory::{self, ROOT},
    model::{Block, Call, Role},
    ticket::{Event, Finding, Logged, Outcome, ToolResult},
    wording::{clip, excerpt},
};

/// Memory files are shown unasked while they fit in this, smallest first.
const MEMORY_BYTES: usize = 8_000;
const MEMORY_FILES: usize = 8;
const SHOWN_QUERY_CHARS: usize = 80;
/// Messages with files that the model has not seen, as when its history begins again.
const EARLIER_UPLOADS: usize = 2;
const TEXT_FILE_CHARS: usize = 20_000;

impl Conversation<'_> {
    /// The results that the last reply's calls are still owed.
    pub fn settle_calls(&mut self, news: &[Logged]) -> Vec<Block> {
        let session = &mut self.history.session;
        let mut results = std::mem::take(&mut session.owed);
        results.extend(
            session.asking.take().map(|call| Block::result(&call, Ok(narration::answers(news)))),
        );
        results
    }

    pub async fn open(
        &mut self,
        mut blocks: Vec<Block>,
        news: &[Logged],
        with_files: bool,
    ) -> anyhow::Result<()> {
        let briefed = std::mem::replace(&mut self.history.session.briefed, true);
        let starts_anew = self.history.messages().is_empty();
        if !briefed && (!starts_anew || self.job.ticket.handled > 0) {
            blocks.extend(self.pinned_facts().await?.as_deref().map(Block::text));
        }
        if starts_anew {
            self.carry_checklist_over().await?;
        }
        blocks.extend(
            narration::open_work(
                self.checklist(),
                self.pending_approvals().filter(|_| !self.job.ticket.is_public()),
            )
            .as_deref()
            .map(Block::text),
        );
        blocks.push(Block::text(&narration::events(news, self.history.session.read_to)));
        self.history.session.shown.extend(news.iter().filter_map(|logged| match &logged.event {
            Event::ToolFinished { call, result: ToolResult::Done(_), .. } => {
                Some(call.tool.clone())
            }
            _ => None,
        }));
        if with_files {
            let unanswered = self.job.unanswered(news);
            let has_files = |logged: &&Logged| !logged.event.files().is_empty();
            let answered = news[..news.len() - unanswered.len()].iter().filter(has_files);
            let mut earlier: Vec<_> = answered.rev().take(EARLIER_UPLOADS).collect();
            earlier.reverse();
            for logged in earlier.into_iter().chain(unanswered) {
                blocks.extend(self.files(&logged.event).await?);
            }
        }
        self.history.push(Role::User, blocks);

        let mut made = vec![];
        if !briefed && !self.job.ticket.is_public() {
            made.extend(self.view_memory().await?);
        }
        made.extend(self.search_for(self.job.unanswered(news)).await?);
        let (mut calls, mut results) = (vec![], vec![]);
        for (name, input, result) in made {
            let id = format!("baton_{}_{}", self.job.ticket.epoch, calls.len());
            results.push(Block::result(&id, result));
            calls.push(Block::call(&Call { id, name: name.into(), input }));
        }
        self.history.push(Role::Assistant, calls);
        self.history.push(Role::User, results);
        Ok(())
    }

    async fn pinned_facts(&self) -> anyhow::Result<Option<String>> {
        let stored = memory::pinned(&self.job.events_after(0).await?);
        Ok(narration::facts(&stored, &self.findings))
    }

    /// From the customer's last ticket, unless that was solved, or this one is public.
    async fn carry_checklist_over(&mut self) -> anyhow::Result<()> {
        let ticket = self.job.ticket;
        if ticket.is_public() || !self.checklist().is_empty() {
            return Ok(());
        }
        let earlier = self.job.records.tickets_of(&ticket.customer, 2).await?;
        let last = earlier.into_iter().find(|other| other.id != ticket.id);
        let unfinished = last.filter(|last| {
            last.outcome() != Outcome::Confirmed && last.checklist.iter().any(|step| !step.done)
        });
        self.findings.extend(unfinished.map(|last| Finding::Checklist(last.checklist)));
        Ok(())
    }

    async fn files(&self, event: &Event) -> anyhow::Result<Vec<Block>> {
        let mut blocks = vec![];
        for (id, file) in event.files().iter().filter_map(|file| Some((file.id.as_ref()?, file))) {
            let Some(data) = self.job.records.attachment(self.job.ticket.id, id).await? else {
                continue;
            };
            if file.media_type.starts_with("text/") {
                let bytes = BASE64_STANDARD.decode(data)?;
                // Masked a little past the cut, so that half a secret is not left standing.
                let start =
                    memory::mask(&clip(&String::from_utf8_lossy(&bytes), 2 * TEXT_FILE_CHARS));
                blocks.push(Block::text(&narration::file(
                    &file.name,
                    &clip(&start, TEXT_FILE_CHARS),
                )));
            } else {
                blocks.extend(Block::file(&file.media_type, &data));
            }
        }
        Ok(blocks)
    }

    async fn view_memory(&mut self) -> anyhow::Result<Vec<Made>> {
        let files = self.memory().await?;
        let mut sizes: Vec<_> = files.sizes().map(|(path, size)| (size, path.to_owned())).collect();
        sizes.sort();
        let mut room = MEMORY_BYTES;
        let fitting = sizes.into_iter().take(MEMORY_FILES).map_while(|(size, path)| {
            room = room.checked_sub(size)?;
            Some(path)
        });
        let view = |path| {
            let input = json!({"command": "view", "path": path});
            (
                tools::MEMORY,
                input.clone(),
                tools::parse(input).and_then(|command| files.run(command)),
            )
        };
        Ok([ROOT.to_owned()].into_iter().chain(fitting).map(view).collect())
    }

    async fn search_for(&mut self, unanswered: &[Logged]) -> anyhow::Result<Option<Made>> {
        let texts = unanswered.iter().filter_map(|logged| logged.event.customer_text());
        let query = texts
            .filter(|text| small_talk::recognise(text).is_none())
            .collect::<Vec<_>>()
            .join("\n");
        if query.is_empty() {
            return Ok(None);
        }
        let input = json!({"query": excerpt(&query, SHOWN_QUERY_CHARS)});
        Ok(Some((
            tools::SEARCH,
            input,
            Ok(self.show(self.knowledge.search_quickly(&query).await?)),
        )))
    }
}

/// A tool's name, its input and its result.
type Made = (&'static str, Value, Result<String, String>);
