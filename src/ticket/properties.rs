//! Invariants that hold over any history of inputs.

use jiff::SignedDuration;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    tests::{Story, agent, answer, ask, pick, refund, review, said},
    *,
};

/// An input, less the parts that depend on the ticket's state when it arrives.
#[derive(Clone, Debug)]
enum Move {
    Plain(Input),
    Finish { epochs_behind: Epoch, result: TurnResult, findings: Vec<Finding> },
    Review(bool),
    ToolDone,
    Pick { seqs_behind: Seq, label: &'static str },
    Wait(SignedDuration),
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let text = || Text::new("text").unwrap();
    let staff = prop::sample::select(vec![agent("a"), agent("b")]).prop_flat_map(move |agent| {
        prop::sample::select(vec![
            Input::Claim(agent.clone()),
            Input::Reply { agent: agent.clone(), text: text(), in_thread: false },
            Input::Note { agent: agent.clone(), text: text() },
            Input::Release(agent.clone()),
            Input::Resolve(agent.clone()),
            Input::Assign(agent.clone()),
            Input::HandBack(agent.clone()),
            Input::Move { agent: agent.clone(), queue: "support".into() },
            Input::Resolve(agent),
        ])
    });
    let with_fact = Said {
        facts: vec![Found { kind: FactKind::Order, text: "12345".into() }],
        ..said("order 12345")
    };
    let message = prop::sample::select(vec![said("help"), with_fact]).prop_map(Input::Message);
    let other = prop::sample::select(vec![
        Input::Feedback { solved: true, about: None },
        Input::Feedback { solved: false, about: None },
        Input::Escalate,
        Input::Close,
        Input::Reopen(agent("a")),
        Input::LeasesLost,
        Input::Undelivered { seq: 1, cause: "refused".into() },
        Input::ThreadGone,
    ]);
    let result = prop::sample::select(vec![
        answer("a"),
        answer("b"),
        ask(),
        TurnResult::SmallTalk("hi".into()),
        TurnResult::hand_off(Reason::NoAnswer),
    ]);
    let label = prop::sample::select(vec!["Refunds", "None", "free text"]);
    let seconds = prop::sample::select(vec![1, 9, 100_000, 200_000]);
    let one = prop_oneof![
        4 => message.prop_map(Move::Plain),
        6 => (0..2u32, result, prop::sample::subsequence(vec![refund()], 0..=1))
            .prop_map(|(epochs_behind, result, findings)| Move::Finish { epochs_behind, result, findings }),
        2 => prop::sample::select(vec![Move::Review(true), Move::Review(false), Move::ToolDone]),
        2 => (0..2i64, label).prop_map(|(seqs_behind, label)| Move::Pick { seqs_behind, label }),
        2 => seconds.prop_map(|seconds| Move::Wait(SignedDuration::from_secs(seconds))),
        2 => staff.prop_map(Move::Plain),
        2 => other.prop_map(Move::Plain),
    ];
    prop::collection::vec(one, 0..60)
}

/// Plays the moves, and shows `check` the ticket before each accepted one and the decision.
fn play(moves: Vec<Move>, mut check: impl FnMut(&Ticket, &Decision)) -> Story {
    let mut story = Story::new();
    for next in moves {
        let before = story.ticket.clone();
        let oldest_approval = before.approvals.first().map_or(0, |approval| approval.seq);
        let input = match next {
            Move::Plain(input) => input,
            Move::Finish { epochs_behind, result, findings } => {
                Input::TurnDone(before.epoch - epochs_behind, result, findings)
            }
            Move::Review(approved) => review(oldest_approval, approved),
            Move::ToolDone => Input::ToolDone(oldest_approval, ToolResult::Done("ok".into())),
            Move::Pick { seqs_behind, label } => pick(before.seq - seqs_behind, label),
            Move::Wait(time) => {
                story.now += time;
                Input::Tick
            }
        };
        if let Ok(decision) = story.attempt(input) {
            check(&before, &decision);
        }
    }
    story
}

fn logs(decision: &Decision, wanted: impl Fn(&Event) -> bool) -> bool {
    decision.events.iter().any(|logged| wanted(&logged.event))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn the_log_has_no_gaps_and_everything_survives_storage(moves in moves()) {
        let story = play(moves, |_, _| {});
        prop_assert!(story.log.iter().map(|logged| logged.seq).eq(1..=story.ticket.seq));
        let stored = serde_json::to_string(&story.ticket).unwrap();
        prop_assert_eq!(serde_json::from_str::<Ticket>(&stored).unwrap(), story.ticket);
        for Logged { event, .. } in story.log {
            let stored = serde_json::to_string(&event).unwrap();
            prop_assert_eq!(serde_json::from_str::<Event>(&stored).unwrap(), event);
        }
    }

    #[test]
    fn the_bot_never_talks_over_a_human(moves in moves()) {
        play(moves, |before, decision| {
            if matches!(before.status, Status::Queued | Status::Claimed { .. }) {
                assert!(!logs(decision, |event| matches!(
                    event,
                    Event::BotReplied { .. } | Event::InvitedDetails | Event::HandedOff { .. }
                )));
                assert!(!decision.effects.contains(&Effect::RunTurn));
            }
        });
    }

    #[test]
    fn a_claim_never_passes_straight_to_someone_else(moves in moves()) {
        play(moves, |before, decision| {
            if let (Some(owner), Some(next)) = (before.assignee(), decision.ticket.assignee()) {
                assert_eq!(owner, next);
            }
        });
    }

    #[test]
    fn no_message_is_left_without_a_turn_or_a_human(moves in moves()) {
        let mut unanswered = true;
        play(moves, |_, decision| {
            for Logged { event, .. } in &decision.events {
                match event {
                    Event::CustomerWrote { .. } | Event::CustomerChose { .. } | Event::ToolFinished { .. } => unanswered = true,
                    Event::BotReplied { .. } => assert!(std::mem::take(&mut unanswered), "doubled"),
                    Event::Resolved { .. } | Event::HandedBack { .. } => unanswered = false,
                    _ => {}
                }
            }
            if let Some(bot) = decision.ticket.bot() {
                assert_eq!(bot.turn.is_some(), unanswered);
                assert!(decision.ticket.wake_at().is_some() || !decision.ticket.approvals.is_empty());
            }
        });
    }

    #[test]
    fn a_hand_off_is_stored_told_and_counted_for_good(moves in moves()) {
        play(moves, |before, decision| {
            let after = &decision.ticket;
            if after.status == Status::Queued && before.status != Status::Queued {
                assert!(logs(decision, |e| matches!(e, Event::HandedOff { .. } | Event::Released { .. })));
                assert!(decision.effects.contains(&Effect::RefreshCard));
            }
            if before.outcome() == Outcome::Escalated || after.bot().is_none() && !after.is_resolved() {
                assert_eq!(after.outcome(), Outcome::Escalated);
            }
        });
    }

    #[test]
    fn an_action_runs_once_and_only_when_approved(moves in moves()) {
        let mut ran = std::collections::HashSet::new();
        play(moves, |before, decision| {
            for effect in &decision.effects {
                if let Effect::RunTool(seq) = effect {
                    assert!(ran.insert(*seq));
                    assert!(logs(decision, |e| matches!(e, Event::Reviewed { approved: true, .. })));
                }
            }
            if !before.approvals.is_empty() {
                assert!(!logs(decision, |e| matches!(e, Event::Resolved { by: Closer::Idleness, .. })));
            }
        });
    }

    #[test]
    fn a_deadline_that_has_fired_does_not_fire_again(moves in moves()) {
        let mut story = play(moves, |_, _| {});
        if let Some(deadline) = story.ticket.wake_at() {
            story.now = story.now.max(deadline);
            story.attempt(Input::Tick).unwrap();
            prop_assert!(story.ticket.wake_at().is_none_or(|next| next > story.now));
        }
    }

    #[test]
    fn a_human_is_always_reachable(moves in moves()) {
        let mut story = play(moves, |_, _| {});
        story.attempt(Input::Escalate).unwrap();
        let with_staff = matches!(story.ticket.status, Status::Queued | Status::Claimed { .. });
        prop_assert!(with_staff);
    }

    #[test]
    fn facts_quote_the_message_that_they_point_at(moves in moves()) {
        let story = play(moves, |_, _| {});
        for logged in &story.log {
            if let Event::Pinned(fact) = &logged.event {
                let said = story.log[fact.seq as usize - 1].event.customer_text().unwrap();
                prop_assert!(said.contains(&fact.text));
            }
        }
    }

    #[test]
    fn only_the_customer_can_confirm(moves in moves()) {
        let story = play(moves, |_, _| {});
        let last_rating = story.log.iter().rev().find_map(|logged| match logged.event {
            Event::Rated { solved } => Some(solved),
            _ => None,
        });
        prop_assert!(story.ticket.outcome() != Outcome::Confirmed || last_rating == Some(true));
    }
}
