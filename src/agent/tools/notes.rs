//! What the model may write down for the ticket: pinned facts and the checklist.
//! Both are held to what was really said.

use serde::Deserialize;
use unicode_segmentation::UnicodeSegmentation;

use super::Fault;
use crate::{
    agent::conversation::Conversation,
    memory,
    ticket::{ChecklistStep, Event, FactKind, Finding, Logged, Seq, ToolResult},
};

#[derive(Deserialize)]
pub struct Pin {
    kind: FactKind,
    quote: String,
    message: Option<Seq>,
    replaces: Option<String>,
}

#[derive(Deserialize)]
pub struct Checklist {
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    step: String,
    #[serde(default)]
    done: bool,
    #[serde(default)]
    evidence: String,
}

impl Conversation<'_> {
    pub(super) async fn pin(
        &mut self,
        Pin { kind, quote, message, replaces }: Pin,
    ) -> Result<String, Fault> {
        let (text, log) = (quote.trim().to_owned(), self.job.events_after(0).await?);
        let words = |event: &Event| match event {
            Event::AgentReplied { text, .. } => Some(text.clone()),
            _ => event.customer_text().or_else(|| Some(event.bot_reply()?.text.clone())),
        };
        let found = match message {
            Some(seq) => log
                .iter()
                .find(|logged| logged.seq == seq)
                .and_then(|l| words(&l.event))
                .is_some_and(|said| said.contains(&text)),
            None => kind == FactKind::Promise,
        };
        if !found || text.is_empty() {
            return Err(
                "Not pinned: give the id of a message, and a quote that is in it word for word."
                    .to_owned()
                    .into(),
            );
        }
        if let Some(old) = &replaces
            && memory::pinned(&log).iter().all(|pinned| pinned.fact.text != *old)
        {
            return Err(format!("Not pinned: no pinned fact reads {old:?}.").into());
        }
        self.findings.push(Finding::Pin { kind, text, seq: message, replaces });
        Ok(if message.is_some() {
            "Pinned."
        } else {
            "It will be pinned if your reply has it word for word."
        }
        .into())
    }

    pub(super) async fn update_checklist(
        &mut self,
        Checklist { steps }: Checklist,
    ) -> Result<String, Fault> {
        let was_done =
            |step: &Step| self.checklist().iter().any(|old| old.done && old.step == step.step);
        let newly_done: Vec<_> = steps.iter().filter(|step| step.done && !was_done(step)).collect();
        if !newly_done.is_empty() {
            let log = self.job.events_after(0).await?;
            if let Some(Step { step, .. }) =
                newly_done.into_iter().find(|step| !self.confirms(&log, step))
            {
                return Err(format!(
                    "Not updated: to mark {step:?} done, put in `evidence` the exact words with which the customer or a tool result confirmed it."
                )
                .into());
            }
        }
        let steps = steps.into_iter().map(|Step { step, done, .. }| ChecklistStep { step, done });
        self.findings.push(Finding::Checklist(steps.collect()));
        Ok("Updated.".into())
    }

    pub fn checklist(&self) -> &[ChecklistStep] {
        let changed = self.findings.iter().rev().find_map(|finding| match finding {
            Finding::Checklist(steps) => Some(steps),
            _ => None,
        });
        changed.unwrap_or(&self.job.ticket.checklist)
    }

    /// Whether the evidence is whole words from the customer or a business tool, and came after
    /// the step was listed as open.
    fn confirms(&self, log: &[Logged], Step { step, evidence, .. }: &Step) -> bool {
        let lists_it = |logged: &Logged| match &logged.event {
            Event::ChecklistChanged { steps } => steps.iter().any(|listed| listed.step == *step),
            _ => false,
        };
        let since = &log[log.iter().position(lists_it).unwrap_or(0)..];
        let logged = since.iter().filter_map(|logged| match &logged.event {
            Event::LookedUp { result: ToolResult::Done(text), .. }
            | Event::ToolFinished { result: ToolResult::Done(text), .. } => Some(text.clone()),
            other => other.customer_text(),
        });
        let new = self.findings.iter().filter_map(|finding| match finding {
            Finding::LookedUp(_, ToolResult::Done(text)) => Some(text.clone()),
            _ => None,
        });
        let quote: Vec<_> = evidence.unicode_words().collect();
        let holds_quote = |said: String| {
            said.unicode_words()
                .collect::<Vec<_>>()
                .windows(quote.len())
                .any(|words| words == quote)
        };
        !quote.is_empty() && logged.chain(new).any(holds_quote)
    }
}
