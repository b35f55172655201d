//! The engine that needs no language model: it quotes, offers choices, or hands off.

use super::{
    follow_up::{self, Recalled},
    human_request::asks_for_a_human,
    intent::{Intent, Offer},
    small_talk::{self, SmallTalk},
};
use crate::{
    knowledge::{Hit, Index, Query, Verdict},
    ticket::{
        Choice, Event, Logged, Meaning, Question, Reason, Reply, Route, Source, Standing, Ticket,
        TurnResult,
    },
    wording::{Wording, excerpt},
};

const DESCRIPTION_CHARS: usize = 100;
const WORTH_QUOTING_NEXT: f32 = 0.1;

/// What is decided the same way whichever engine is in use.
pub fn settle(index: &Index, ticket: &Ticket, unanswered: &[Logged]) -> Option<TurnResult> {
    let clicked = |event: &Event| match event {
        Event::CustomerChose { answers, .. } => answers.iter().all(|one| one.meaning.is_some()),
        _ => false,
    };
    let typed: Vec<_> = unanswered
        .iter()
        .filter(|logged| !clicked(&logged.event))
        .filter_map(|logged| logged.event.customer_text())
        .collect();
    if typed.iter().any(|text| asks_for_a_human(text)) {
        return Some(TurnResult::hand_off(Reason::Requested));
    }
    // After an answer that ends in a question of its own, "yes" is for that.
    let was_asked_if_solved = matches!(ticket.standing, Standing::Answered(_))
        && !ticket.left_with_a_question
        && ticket.approvals.is_empty();
    if let ([only], true) = (&typed[..], was_asked_if_solved)
        && let Some(solved) = follow_up::verdict(only)
    {
        return Some(TurnResult::Verdict { solved });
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

pub struct Turn<'a> {
    pub index: &'a Index,
    pub wording: Wording,
    pub standing: Standing,
    /// The last of what has been answered already.
    pub earlier: &'a [Logged],
}

impl<'a> Turn<'a> {
    pub async fn reply_to(&self, unanswered: &[Logged]) -> anyhow::Result<TurnResult> {
        if unanswered.iter().any(|logged| matches!(logged.event, Event::ToolFinished { .. })) {
            return Ok(TurnResult::hand_off(Reason::NeedsStaff));
        }
        let texts: Vec<_> =
            unanswered.iter().filter_map(|logged| logged.event.customer_words()).collect();
        let (asked, chat): (Vec<_>, Vec<_>) =
            texts.into_iter().partition(|text| small_talk::recognise(text).is_none());
        let sent_a_file = unanswered.iter().any(|logged| !logged.event.files().is_empty());
        // Only a person can look at it. Before any question, the greeting asks what it is for.
        if asked.is_empty() && sent_a_file && self.standing != Standing::Nothing {
            return Ok(TurnResult::hand_off(Reason::NeedsStaff));
        } else if asked.is_empty() {
            return self.small_talk(chat.last().map_or("", String::as_str)).await;
        }
        let text = asked.join("\n");
        if matches!(self.standing, Standing::Answered(_))
            && follow_up::only_says_it_did_not_help(&text)
        {
            return Ok(TurnResult::Verdict { solved: false });
        }
        let query = self.index.query(&text).await?;
        let verdict = self.judge(&query).await?;
        if let Some(reason) = self.needs_a_person(&query, &verdict) {
            return Ok(TurnResult::hand_off(reason));
        }
        let mut parts = vec![];
        for part in follow_up::separate_questions(&text) {
            parts.push(self.index.thresholds.judge(self.index.search(part).await?));
        }
        Ok(self.say(if parts.iter().any(|part| matches!(part, Verdict::Answer(_))) {
            parts
        } else {
            vec![verdict]
        }))
    }

    /// The team's own entry for it wins.
    async fn small_talk(&self, text: &str) -> anyhow::Result<TurnResult> {
        let kind = small_talk::recognise(text).unwrap_or(SmallTalk::Acknowledged);
        Ok(match self.index.thresholds.judge(self.index.search(text).await?) {
            Verdict::Answer(hit) if !hit.entry.is_an_article() => TurnResult::Reply(quote(&hit)),
            _ => kind.answered_with(self.wording.say(kind.into())),
        })
    }

    fn needs_a_person(&self, query: &Query, verdict: &Verdict) -> Option<Reason> {
        Intent::of(&query.text, self.index.familiar_meaning(query).as_deref()).outweighs(
            match verdict {
                Verdict::Answer(_) => Offer::Answer,
                Verdict::Ask(_) => Offer::Guess,
                Verdict::Unknown => Offer::Nothing,
            },
        )
    }

    async fn judge(&self, query: &Query) -> anyhow::Result<Verdict<'a>> {
        let (index, recalled) = (self.index, Recalled::from(self.earlier));
        let alone = index.rank(query);
        let verdict = index.thresholds.judge(alone.clone());
        let was_rejected =
            |hit: &Hit| self.standing == Standing::Unhelped && recalled.has_given(hit.passage());
        let goes_on = self.standing == Standing::Unhelped
            || recalled.asked_back
            || follow_up::refers_back(&query.text);
        let stands_alone = matches!(&verdict, Verdict::Answer(hit) if !was_rejected(hit));
        let Some(question) = recalled.question.as_ref().filter(|_| goes_on && !stands_alone) else {
            return Ok(verdict);
        };

        // What was quoted already gives way to the same article's next passage, or else to other entries.
        let together = index.query(&format!("{question}\n{}", query.text)).await?;
        let afresh = |hit: Hit<'a>| match recalled.has_given(hit.passage()) {
            true => index
                .within(&hit.entry.id, query, |passage| recalled.has_given(passage))
                .filter(|next| next.score > WORTH_QUOTING_NEXT)
                .map(|next| Hit { score: hit.score, ..next }),
            false => Some(hit),
        };
        let hits: Vec<_> = index.rank(&together).into_iter().filter_map(afresh).collect();
        // The earlier question alone could carry a match, so an answer must fit the new words too.
        let fits = |hit: &Hit| {
            alone
                .iter()
                .any(|own| own.entry.id == hit.entry.id && own.score >= index.thresholds.ask)
        };
        Ok(match (index.thresholds.judge(hits.clone()), verdict) {
            (Verdict::Answer(hit), _) if !fits(&hit) => Verdict::Ask(hits),
            (Verdict::Unknown, Verdict::Ask(mut own)) => {
                own.retain(|hit| !was_rejected(hit));
                if own.is_empty() { Verdict::Unknown } else { Verdict::Ask(own) }
            }
            (together, _) => together,
        })
    }

    /// One message for all of the customer's questions: the answers, and then buttons or a hand-off for the rest.
    fn say(&self, verdicts: Vec<Verdict>) -> TurnResult {
        let (mut answers, mut unsure, mut unknown) = (Vec::<Reply>::new(), vec![], false);
        for verdict in verdicts {
            match verdict {
                Verdict::Answer(hit) if !answers.contains(&quote(&hit)) => {
                    answers.push(quote(&hit))
                }
                Verdict::Ask(hits) if unsure.is_empty() => unsure = hits,
                Verdict::Unknown => unknown = true,
                Verdict::Answer(_) | Verdict::Ask(_) => {}
            }
        }
        let is_answered =
            |hit: &Hit| answers.iter().any(|answer| answer.sources[0].id == hit.entry.id);
        let rest = match unknown {
            true => (!answers.is_empty()).then(|| Reply::plain(self.wording.say("rest-unknown"))),
            false => unsure
                .first()
                .filter(|best| !is_answered(best))
                .map(|_| offer(&unsure, &self.wording)),
        };
        let reply = answers.into_iter().chain(rest).reduce(|all, next| Reply {
            text: format!("{}\n\n{}", all.text, next.text),
            sources: [all.sources, next.sources].concat(),
            questions: next.questions,
        });
        match reply {
            Some(reply) if !unknown => TurnResult::Reply(reply),
            reply => {
                TurnResult::HandOff { reason: Reason::NoAnswer, reply, route: Route::default() }
            }
        }
    }
}

pub fn chosen_entry(event: &Event) -> Option<(&str, usize)> {
    let Event::CustomerChose { answers, .. } = event else { return None };
    match answers.first()?.meaning.as_ref()? {
        Meaning::Entry { id, passage } => Some((id, *passage)),
        Meaning::NoneOfThese | Meaning::Label => None,
    }
}

pub fn source(hit: &Hit) -> Source {
    let entry = hit.entry;
    Source { id: entry.id.clone(), title: entry.title.clone(), url: entry.link_to(hit.passage()) }
}

fn quote(hit: &Hit) -> Reply {
    Reply { sources: vec![source(hit)], ..Reply::plain(hit.passage().with_heading()) }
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
