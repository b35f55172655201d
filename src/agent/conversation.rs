//! A model's turn: call it, run the tools that it asks for, and call again until it has a result.

use std::collections::HashMap;

use anyhow::bail;

use super::{
    Job, ModelAgent, Thought, citations, compaction::COMPACT, human_request, session::History,
    small_talk, tools::Ending,
};
use crate::{
    knowledge::Index,
    memory::Files,
    model::{Block, Completion, ModelError, Part, Purpose, Request, Role, Stop},
    ticket::{Event, Finding, Logged, Reason, Reply, Route, TurnResult},
};

pub struct Conversation<'a> {
    pub agent: &'a ModelAgent,
    pub knowledge: &'a Index,
    pub job: &'a Job<'a>,
    pub history: History,
    pub findings: Vec<Finding>,
    /// For each entry that this turn has shown, the passage, which a citation links to.
    pub last_shown: HashMap<String, usize>,
    /// Read when first needed.
    pub memory: Option<Files>,
    /// A cited answer that the model wrote beside a tool call, and may not write again.
    answered_early: Option<String>,
}

impl<'a> Conversation<'a> {
    pub fn new(
        agent: &'a ModelAgent,
        knowledge: &'a Index,
        job: &'a Job<'a>,
        history: Option<History>,
    ) -> Self {
        let history = history.unwrap_or_else(|| History::new(agent, job));
        Self {
            agent,
            knowledge,
            job,
            history,
            findings: vec![],
            last_shown: HashMap::new(),
            memory: None,
            answered_early: None,
        }
    }

    /// `news` is every event that the model has not been shown.
    pub async fn reply(mut self, news: &[Logged]) -> anyhow::Result<Thought> {
        let result = match self.work_out(news, true).await {
            Err(error) if matches!(error.downcast_ref(), Some(ModelError::BadHistory(_))) => {
                tracing::warn!(ticket = %self.job.ticket.id, "starting the model's history anew: {error}");
                self.history = History::new(self.agent, self.job);
                self.work_out(&self.job.events_after(0).await?, false).await?
            }
            result => result?,
        };
        self.history.session.read_to = self.job.ticket.seq;
        Ok(Thought {
            result: self.classify(result, news),
            context: Some(self.history.change()?),
            memory: self.memory.map(Files::into_changes).unwrap_or_default(),
            is_a_fallback: false,
            findings: self.findings,
        })
    }

    async fn work_out(&mut self, news: &[Logged], with_files: bool) -> anyhow::Result<TurnResult> {
        let mut results = self.settle_calls(news);
        self.make_room(&mut results).await?;
        self.open(results, news, with_files).await?;
        let mut may_compact = self.agent.client.compacts_on_server(self.history.messages());
        loop {
            let completion =
                self.call(Purpose::Reply { compact: may_compact.then_some(COMPACT) }).await?;
            let Completion { blocks, stop, context_tokens, .. } = completion;
            match stop {
                Stop::Done | Stop::Paused | Stop::Compacted => {}
                Stop::ContextFull => {
                    bail!(ModelError::BadHistory("the context window is full".into()))
                }
                Stop::CutOff => bail!("the reply was cut off at model.max_tokens"),
                Stop::Refused => bail!("the model refused"),
                Stop::Failed => bail!("the model stopped without a reply"),
            }
            let parts: Vec<_> = blocks.iter().map(Block::part).collect();
            let summarised = blocks.first().is_some_and(|block| block.summary().is_some());
            match (summarised, stop) {
                (true, _) => self.history.restart_from(blocks),
                (false, Stop::Compacted) => {}
                (false, _) => self.history.push(Role::Assistant, blocks),
            }
            if stop == Stop::Compacted {
                may_compact = false;
                if summarised {
                    self.open(vec![], self.job.unanswered(news), with_files).await?;
                }
                continue;
            }
            self.history.session.context_tokens = match context_tokens {
                0 => self.history.estimated_tokens(),
                counted => counted,
            };
            if let Some(result) = self.act_on(parts, stop).await? {
                return Ok(result);
            }
        }
    }

    /// `None` if the model must be called again.
    async fn act_on(&mut self, parts: Vec<Part>, stop: Stop) -> anyhow::Result<Option<TurnResult>> {
        let (mut said, mut results, mut ending) = (vec![], vec![], None);
        for part in parts {
            match part {
                Part::Text { text } => said.push(text),
                Part::ToolUse(call) => results.extend(self.run_tool(call, &mut ending).await?),
                _ => {}
            }
        }
        let mut said = said.join("\n\n");
        let cites = !self.cited(&said).sources.is_empty();
        if ending.is_none() && (!results.is_empty() || stop == Stop::Paused) {
            let go_on = if results.is_empty() {
                vec![Block::text("<baton>Go on.</baton>")]
            } else {
                results
            };
            self.history.push(Role::User, go_on);
            self.answered_early = cites.then_some(said).or(self.answered_early.take());
            return Ok(None);
        }
        self.history.session.owed = results;
        if let Some(early) = self.answered_early.take().filter(|_| !cites && ending.is_none()) {
            said = format!("{early}\n\n{said}");
        }
        Ok(Some(match ending {
            Some(Ending::Ask(questions)) => {
                TurnResult::Reply(Reply { questions, ..self.cited(&said) })
            }
            Some(Ending::HandOff { reason, route, message }) => {
                let reply = self.cited(&message.unwrap_or(said));
                TurnResult::HandOff {
                    reason,
                    route,
                    reply: Some(reply).filter(|reply| !reply.text.is_empty()),
                }
            }
            None => match self.cited(&said) {
                reply if reply.text.is_empty() => bail!("the model said nothing"),
                reply => TurnResult::Reply(reply),
            },
        }))
    }

    pub async fn call(&self, purpose: Purpose<'_>) -> anyhow::Result<Completion> {
        let request =
            Request { prompt: &self.history.prompt, messages: self.history.messages(), purpose };
        self.agent.call(&request, self.job.meter, self.history.estimated_tokens()).await
    }

    fn cited(&self, text: &str) -> Reply {
        citations::check(
            text,
            |id| self.source(id).filter(|_| self.history.session.shown.contains(id)),
            |id| self.source(id).is_some(),
        )
    }

    /// Holds a plain reply to what it says, and to what it answers.
    fn classify(&self, result: TurnResult, news: &[Logged]) -> TurnResult {
        let TurnResult::Reply(reply) = result else { return result };
        let with_staff_anyway = self.pending_approvals().next().is_some();
        if !with_staff_anyway && human_request::promises_a_human(&reply.text) {
            return TurnResult::HandOff {
                reason: Reason::NeedsStaff,
                reply: Some(reply),
                route: Route::default(),
            };
        }
        let kinds = self.job.unanswered(news).iter().filter_map(|logged| match &logged.event {
            Event::CustomerWrote { text, files, .. } => {
                Some(small_talk::recognise(text).filter(|_| files.is_empty()))
            }
            Event::CustomerChose { .. } | Event::ToolFinished { .. } => Some(None),
            _ => None,
        });
        match kinds.collect::<Option<Vec<_>>>().and_then(|mut kinds| kinds.pop()) {
            Some(kind) if reply.sources.is_empty() && reply.questions.is_empty() => {
                kind.answered_with(reply.text)
            }
            _ => TurnResult::Reply(reply),
        }
    }
}
