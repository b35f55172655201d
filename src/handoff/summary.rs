//! The card's summary: the model's if there is one, and by extraction whatever that does not cover.

use crate::{
    ticket::{Event, Logged},
    wording::{ENGLISH, excerpt},
};

const QUOTE_CHARS: usize = 240;
const FIRST_LINES: usize = 3;
const LAST_LINES: usize = 5;

pub fn of(log: &[Logged]) -> String {
    let written = log.iter().rev().find_map(|logged| match &logged.event {
        Event::Summarised { text, upto } => Some((text.trim(), *upto)),
        _ => None,
    });
    let Some((text, upto)) = written else { return extract(log, true) };
    let since = extract(&log[log.partition_point(|logged| logged.seq <= upto)..], false);
    format!("{text}\n{since}").trim_end().to_owned()
}

/// How the events began, and their latest steps.
fn extract(log: &[Logged], from_the_start: bool) -> String {
    let (mut lines, mut settled) = (vec![], 0);
    for Logged { event, .. } in log {
        if matches!(event, Event::BotReplied { small_talk: true, .. }) {
            // Neither the greeting nor its reply tells an agent anything.
            lines.truncate(settled);
        }
        lines.extend(line(event, from_the_start && lines.is_empty()));
        if event.customer_text().is_none() {
            settled = lines.len();
        }
    }
    if lines.len() > FIRST_LINES + LAST_LINES + 1 {
        let middle = FIRST_LINES..lines.len() - LAST_LINES;
        let gap = ENGLISH.fill("summary-omitted", [("count", middle.len().into())]);
        lines.splice(middle, [gap]);
    }
    lines.join("\n")
}

fn line(event: &Event, opening: bool) -> Option<String> {
    let quoted = |id, text: &str| ENGLISH.fill(id, [("text", excerpt(text, QUOTE_CHARS).into())]);
    Some(match event {
        Event::CustomerWrote { text, corrects: Some(_), .. } => quoted("summary-corrected", text),
        Event::CustomerWrote { text, .. } if opening => quoted("summary-asked", text),
        Event::CustomerWrote { text, .. } => quoted("summary-added", text),
        Event::CustomerChose { .. } => quoted("summary-chose", &event.customer_text()?),
        // Answers, offers and actions are listed apart, with what came of them.
        Event::BotReplied { reply, small_talk: false, .. }
            if reply.sources.is_empty() && reply.questions.is_empty() =>
        {
            quoted("summary-said", &reply.text)
        }
        Event::AgentReplied { agent, text, .. } => ENGLISH.fill(
            "summary-agent",
            [("agent", agent.name.as_str().into()), ("text", excerpt(text, QUOTE_CHARS).into())],
        ),
        _ => return None,
    })
}
