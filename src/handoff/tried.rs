//! What the bot tried and what came of it, so that the agent does not try it again.

use crate::{
    ticket::{Event, Logged, Meaning, Ticket},
    wording::{ENGLISH, excerpt},
};

const QUOTE_CHARS: usize = 240;
const LATEST: usize = 6;

pub fn so_far(log: &[Logged]) -> Vec<String> {
    // Each with the id of the words for its result.
    let mut tried: Vec<(String, Option<&str>)> = vec![];
    for Logged { event, .. } in log {
        let quoted =
            |id, text: &str| ENGLISH.fill(id, [("text", excerpt(text, QUOTE_CHARS).into())]);
        let result = match event {
            Event::BotReplied { reply, .. } if reply.is_answer() => {
                tried
                    .push((quoted("tried-answer", &reply.sources[0].title), Some("tried-unrated")));
                continue;
            }
            Event::BotReplied { reply, .. } if !reply.questions.is_empty() => {
                let choices = reply.questions.iter().flat_map(|question| &question.choices);
                let labels = choices
                    .filter(|choice| choice.meaning != Meaning::NoneOfThese)
                    .map(|choice| choice.label.as_str());
                tried.push((
                    quoted("tried-offer", &labels.collect::<Vec<_>>().join(" / ")),
                    Some("tried-unpicked"),
                ));
                continue;
            }
            Event::LookedUp { call, result } | Event::ToolFinished { call, result, .. } => {
                tried.push((excerpt(&ENGLISH.action(call, result), 2 * QUOTE_CHARS), None));
                continue;
            }
            Event::CustomerChose { answers, .. }
                if answers.iter().any(|a| a.meaning == Some(Meaning::NoneOfThese)) =>
            {
                "tried-none-fitted"
            }
            Event::CustomerChose { .. } => "tried-picked",
            Event::Rated { solved: true } => "tried-solved",
            Event::Rated { solved: false } => "tried-unhelpful",
            _ => continue,
        };
        if let Some(last) = tried.iter_mut().rev().find_map(|(_, result)| result.as_mut()) {
            *last = result;
        }
    }
    let lines = tried.drain(tried.len().saturating_sub(LATEST)..);
    lines
        .map(|(what, result)| {
            result.map_or(what.clone(), |id| format!("{what} {}", ENGLISH.say(id)))
        })
        .collect()
}

pub fn still_open(ticket: &Ticket, log: &[Logged]) -> Vec<String> {
    let since_a_person_wrote =
        log.iter().rev().take_while(|logged| !matches!(logged.event, Event::AgentReplied { .. }));
    let (mut last_words, mut undelivered) = (None, None);
    for Logged { event, .. } in since_a_person_wrote.filter(|_| ticket.is_with_staff()) {
        match event {
            Event::CustomerWrote { text, .. } => last_words = last_words.or(Some(text)),
            Event::Undelivered { .. } => {
                undelivered = undelivered.or_else(|| ENGLISH.remark(event))
            }
            _ => {}
        }
    }
    let unanswered = last_words
        .map(|text| ENGLISH.fill("open-message", [("text", excerpt(text, QUOTE_CHARS).into())]));
    let approvals = ticket.waiting_approvals().map(|approval| {
        ENGLISH.fill("approval-title", [("tool", approval.call.tool.as_str().into())])
    });
    undelivered
        .map(|cause| excerpt(&cause, QUOTE_CHARS))
        .into_iter()
        .chain(unanswered)
        .chain(approvals)
        .collect()
}
