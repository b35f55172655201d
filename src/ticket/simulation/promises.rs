use std::collections::HashSet;

use jiff::tz::TimeZone;

use super::*;
use crate::{
    html::Audience,
    memory,
    stats::{Counts, Measure},
    wording::{ENGLISH, Sender},
};

pub const ALL: [fn(&History); 11] = [
    nothing_is_lost_or_doubled,
    an_action_runs_once_and_only_when_approved,
    it_does_not_guess,
    a_human_is_always_reachable,
    a_hand_off_is_stored_and_told,
    it_never_talks_over_a_human,
    pinned_facts_survive,
    waiting_costs_nothing,
    nothing_leaks,
    text_stays_text,
    the_numbers_are_honest,
];

fn nothing_is_lost_or_doubled(History { moves, story }: &History) {
    assert!(story.log.iter().map(|logged| logged.seq).eq(1..=story.ticket.seq));
    let mut unanswered = true;
    for Move { before, decision, input } in moves {
        for logged @ Logged { event, seq, .. } in &decision.events {
            assert_eq!(
                *event,
                serde_json::from_str(&serde_json::to_string(event).unwrap()).unwrap()
            );
            match event {
                Event::CustomerWrote { .. }
                | Event::CustomerChose { .. }
                | Event::ToolFinished { .. } => unanswered = true,
                Event::BotReplied { .. } => assert!(std::mem::take(&mut unanswered), "doubled"),
                Event::Bulletin { .. }
                    if matches!(input, Input::IncidentOver(_))
                        || decision.ticket.is_with_staff() => {}
                Event::Resolved { .. }
                | Event::HandedOff { .. }
                | Event::AgentReplied { .. }
                | Event::Bulletin { .. } => unanswered = false,
                _ => {}
            }
            let in_a_thread = before.thread.is_some() && decision.ticket.thread.is_some();
            if in_a_thread
                && ENGLISH.message(logged).is_some_and(|message| message.from != Sender::Customer)
            {
                assert_eq!(
                    decision
                        .effects
                        .iter()
                        .filter(|effect| **effect == Effect::Deliver(*seq))
                        .count(),
                    1
                );
            }
        }
        if let Some(bot) = decision.ticket.bot() {
            assert_eq!(bot.turn.is_some(), unanswered);
        }
    }
}

fn an_action_runs_once_and_only_when_approved(history: &History) {
    let mut ran = HashSet::new();
    for step in &history.moves {
        for effect in &step.decision.effects {
            if let Effect::RunTool(seq) = effect {
                assert!(
                    ran.insert(*seq)
                        && step
                            .logs(|event| matches!(event, Event::Reviewed { approved: true, .. }))
                );
            }
        }
        assert!(
            step.before.approvals.is_empty()
                || !step
                    .logs(|event| matches!(event, Event::Resolved { by: Closer::Idleness, .. }))
        );
    }
}

fn it_does_not_guess(History { story, .. }: &History) {
    let last_reply = story.log.iter().rev().find_map(|logged| match &logged.event {
        Event::BotReplied { reply, small_talk: false, .. } => Some(reply),
        _ => None,
    });
    assert!(
        story.ticket.own_outcome() != Outcome::Assumed
            || last_reply.is_some_and(|reply| !reply.sources.is_empty())
    );
}

fn a_human_is_always_reachable(History { story, .. }: &History) {
    assert!(
        decide(&story.ticket, Input::Escalate, &story.rules, story.now)
            .unwrap()
            .ticket
            .is_with_staff()
    );
}

fn a_hand_off_is_stored_and_told(history: &History) {
    for step in history.moves.iter().filter(|step| {
        step.decision.ticket.status == Status::Queued && step.before.status != Status::Queued
    }) {
        assert!(
            step.logs(|event| matches!(event, Event::HandedOff { .. } | Event::Released { .. }))
        );
        assert!(
            step.decision.ticket.handoff.is_some()
                && step.decision.effects.contains(&Effect::RefreshCard)
        );
    }
}

fn it_never_talks_over_a_human(history: &History) {
    for step @ Move { before, decision, .. } in
        history.moves.iter().filter(|step| step.before.is_with_staff())
    {
        assert!(!step.logs(|event| matches!(
            event,
            Event::BotReplied { .. } | Event::InvitedDetails | Event::HandedOff { .. }
        )));
        assert!(
            !decision.effects.contains(&Effect::RunTurn)
                || matches!(step.input, Input::HandBack(_))
        );
        assert!(
            before
                .assignee()
                .zip(decision.ticket.assignee())
                .is_none_or(|(owner, next)| owner == next)
        );
    }
}

fn pinned_facts_survive(History { moves, story }: &History) {
    let pinned = memory::pinned(&story.log);
    for memory::PinnedFact { fact, .. } in &pinned {
        assert!(
            story.log[fact.seq as usize - 1].event.customer_text().unwrap().contains(&fact.text)
        );
    }
    let was_said = moves
        .iter()
        .any(|step| matches!(&step.input, Input::Message(said) if said.text.contains("12345")));
    assert_eq!(pinned.iter().any(|pinned| pinned.fact.text == "12345"), was_said);
}

/// All that a ticket waits for is in its row, and a deadline that has fired does not fire again.
fn waiting_costs_nothing(History { moves, story }: &History) {
    for ticket in
        moves.iter().map(|step| &step.decision.ticket).filter(|ticket| ticket.bot().is_some())
    {
        assert!(
            ticket.wake_at().is_some() || !ticket.approvals.is_empty() || ticket.incident.is_some()
        );
    }
    assert_eq!(
        story.ticket,
        serde_json::from_str(&serde_json::to_string(&story.ticket).unwrap()).unwrap()
    );
    let now = story.ticket.wake_at().map_or(story.now, |deadline| deadline.max(story.now));
    assert!(
        decide(&story.ticket, Input::Tick, &story.rules, now)
            .unwrap()
            .ticket
            .wake_at()
            .is_none_or(|next| next > now)
    );
}

fn nothing_leaks(History { story, .. }: &History) {
    assert!(
        story
            .log
            .iter()
            .filter_map(|logged| ENGLISH.message(logged))
            .all(|message| !message.text.contains(NOTE))
    );
    assert!(!format!("{:?} {:?}", story.log, story.ticket).contains(CARD));
}

fn text_stays_text(History { story, .. }: &History) {
    assert!(
        Audience::Staff
            .bubbles(&story.ticket, &story.log)
            .iter()
            .all(|bubble| !bubble.to_string().contains(MARKUP))
    );
}

fn the_numbers_are_honest(History { moves, story }: &History) {
    let last_rating = story.log.iter().rev().find_map(|logged| {
        if let Event::Rated { solved } = logged.event { Some(solved) } else { None }
    });
    assert!(story.ticket.outcome() != Outcome::Confirmed || last_rating == Some(true));
    for Move { before, decision: Decision { ticket, .. }, .. } in moves {
        let was_escalated = before.own_outcome() == Outcome::Escalated || ticket.is_with_staff();
        assert!(!was_escalated || ticket.record.excused || ticket.outcome() == Outcome::Escalated);
    }
    let counts = Counts::of(&Measure::of(&story.ticket, &TimeZone::UTC).counters);
    assert_eq!([counts.tickets, counts.classes().iter().map(|(_, tickets)| tickets).sum()], [1, 1]);
}
