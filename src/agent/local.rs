//! The engine that needs no language model: it quotes, offers choices, or hands off.

use super::{
    human_request::asks_for_a_human,
    small_talk::{self, SmallTalk},
};
use crate::{
    knowledge::{Entry, Hit, Index, Verdict},
    ticket::{Choice, Event, Logged, Meaning, Question, Reason, Reply, Source, TurnResult},
    wording::{Wording, excerpt},
};

const DESCRIPTION_CHARS: usize = 100;

/// What is decided the same way whichever engine is in use.
pub fn settle(index: &Index, unanswered: &[Logged]) -> Option<TurnResult> {
    let clicked = |event: &Event| matches!(event, Event::CustomerChose { answers, .. } if answers.iter().all(|a| a.meaning.is_some()));
    let typed: Vec<_> = unanswered
        .iter()
        .filter(|logged| !clicked(&logged.event))
        .filter_map(|logged| logged.event.customer_text())
        .collect();
    if typed.iter().any(|text| asks_for_a_human(text)) {
        return Some(TurnResult::hand_off(Reason::Requested));
    }
    let (id, position) = unanswered.iter().find_map(|logged| chosen_entry(&logged.event))?;
    // A new question on the heels of a click is searched for together with it.
    typed.iter().all(|text| small_talk::recognise(text).is_some()).then(|| {
        match index.find(id, position) {
            Some(hit) => TurnResult::Reply(quote(&hit)),
            None => TurnResult::hand_off(Reason::NoAnswer),
        }
    })
}

pub async fn turn(
    index: &Index,
    wording: &Wording,
    unanswered: &[Logged],
) -> anyhow::Result<TurnResult> {
    if unanswered.iter().any(|logged| matches!(logged.event, Event::ToolFinished { .. })) {
        return Ok(TurnResult::hand_off(Reason::NeedsStaff));
    }
    let mut texts: Vec<_> =
        unanswered.iter().filter_map(|logged| logged.event.customer_text()).collect();
    let mut small_talk = SmallTalk::Acknowledged;
    texts.retain(|text| small_talk::recognise(text).map(|kind| small_talk = kind).is_none());
    if texts.is_empty() {
        return Ok(small_talk.answered_with(wording.say(small_talk.into())));
    }
    Ok(match index.judge(index.search(&texts.join("\n")).await?) {
        Verdict::Answer(hit) => TurnResult::Reply(quote(&hit)),
        Verdict::Ask(hits) => TurnResult::Reply(offer(&hits, wording)),
        Verdict::Unknown => TurnResult::hand_off(Reason::NoAnswer),
    })
}

fn chosen_entry(event: &Event) -> Option<(&str, usize)> {
    let Event::CustomerChose { answers, .. } = event else { return None };
    match answers.first()?.meaning.as_ref()? {
        Meaning::Entry { id, passage } => Some((id, *passage)),
        Meaning::NoneOfThese | Meaning::Label => None,
    }
}

pub fn source(entry: &Entry) -> Source {
    Source { id: entry.id.clone(), title: entry.title.clone(), url: entry.url.clone() }
}

fn quote(hit: &Hit) -> Reply {
    Reply { sources: vec![source(hit.entry)], ..Reply::plain(hit.passage().with_heading()) }
}

fn offer(hits: &[Hit], wording: &Wording) -> Reply {
    let none_of_these = Choice {
        label: wording.say("none-of-these"),
        description: wording.say("none-of-these-description"),
        meaning: Meaning::NoneOfThese,
    };
    let choice = |hit: &Hit| {
        let (id, title) = (&hit.entry.id, hit.entry.title.trim());
        // An answer names its choice by label, so labels must differ.
        let shared = hits.iter().filter(|other| other.entry.title.trim() == title).count() > 1;
        let passage = hit.passage();
        Choice {
            label: if shared { format!("{title} ({id})") } else { title.to_owned() },
            description: excerpt(&passage.preview(), DESCRIPTION_CHARS),
            meaning: Meaning::Entry { id: id.clone(), passage: hit.position },
        }
    };
    let question = Question {
        text: wording.say("which-entry"),
        header: wording.say("which-entry-header"),
        multi_select: false,
        choices: hits.iter().map(choice).chain([none_of_these]).collect(),
    };
    Reply { questions: vec![question], ..Reply::plain(wording.say("not-sure")) }
}
