//! The engine that needs no language model: it quotes, offers choices, or hands off.

use super::{
    human_request::asks_for_a_human,
    small_talk::{self, SmallTalk},
};
use crate::{
    knowledge::{Hit, Index, Verdict},
    ticket::{Choice, Event, Logged, Meaning, Question, Reason, Reply, Source, TurnResult},
    wording::{Wording, excerpt},
};

const DESCRIPTION_CHARS: usize = 100;

pub async fn turn(
    index: &Index,
    wording: &Wording,
    unanswered: &[Logged],
) -> anyhow::Result<TurnResult> {
    let mut texts: Vec<String> = vec![];
    let mut chosen = None;
    for Logged { event, .. } in unanswered {
        match chosen_entry(event) {
            Some((id, position)) => chosen = Some(index.find(id, position)),
            None => texts.extend(event.customer_text()),
        }
    }
    if texts.iter().any(|text| asks_for_a_human(text)) {
        return Ok(TurnResult::hand_off(Reason::Requested));
    }
    let mut small_talk = SmallTalk::Acknowledged;
    texts.retain(|text| small_talk::recognise(text).map(|kind| small_talk = kind).is_none());

    let verdict = match chosen {
        Some(Some(hit)) => Verdict::Answer(hit),
        Some(None) => Verdict::Unknown,
        None if texts.is_empty() => {
            return Ok(TurnResult::SmallTalk(wording.say(small_talk.into())));
        }
        None => index.judge(index.search(&texts.join("\n")).await?),
    };
    Ok(match verdict {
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

fn quote(hit: &Hit) -> Reply {
    let entry = hit.entry;
    let source =
        Source { id: entry.id.clone(), title: entry.title.clone(), url: entry.url.clone() };
    let passage = hit.passage();
    let text = match &passage.heading {
        Some(heading) => format!("**{heading}**\n\n{}", passage.text),
        None => passage.text.clone(),
    };
    Reply { sources: vec![source], ..Reply::plain(text) }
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
