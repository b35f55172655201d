//! Seeded histories of messages, clicks, claims, timers, crashes and failed sends, held to the promises.

mod promises;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use jiff::SignedDuration;

use super::{
    tests::{Story, agent, answer, ask, pick, refund, review},
    *,
};

const HISTORIES: u64 = 3000;
const CARD: &str = "4111 1111 1111 1111";
const MARKUP: &str = "<script>";
const NOTE: &str = "for staff only";

/// An input that was accepted.
struct Move {
    input: Input,
    before: Ticket,
    decision: Decision,
}

impl Move {
    fn logs(&self, wanted: impl Fn(&Event) -> bool) -> bool {
        self.decision.events.iter().any(|logged| wanted(&logged.event))
    }
}

struct History {
    moves: Vec<Move>,
    story: Story,
}

fn one_of<T: Clone>(random: &mut Rng, all: &[T]) -> T {
    all[random.usize(..all.len())].clone()
}

fn by_staff(random: &mut Rng, approval: Seq) -> Input {
    let (agent, text) = (agent(one_of(random, &["a", "b"])), |text| Text::new(text).unwrap());
    match random.u8(..14) {
        0 | 1 => Input::Claim(agent),
        2 => Input::Reply { agent, text: text(MARKUP), in_thread: false },
        3 => Input::Note { agent, text: text(NOTE) },
        4 => Input::Release(agent),
        5 | 6 => Input::Resolve(agent),
        7 => Input::Assign(agent),
        8 => Input::HandBack(agent),
        9 => Input::Move { agent, queue: "support".into() },
        10 => Input::Reopen(agent),
        11 => Input::Spam(agent),
        _ => review(approval, random.bool()),
    }
}

fn next_input(random: &mut Rng, story: &mut Story, messages: &[Said]) -> Input {
    let ticket = &story.ticket;
    let approval = ticket.approvals.first().map_or(0, |approval| approval.seq);
    let (id, notice) = ("i".to_owned(), "Down".to_owned());
    match random.u8(..24) {
        0..5 => Input::Message(one_of(random, messages)),
        5..11 => {
            let results = [
                answer(MARKUP),
                answer("b"),
                ask(),
                TurnResult::Reply(Reply::plain("A guess")),
                TurnResult::SmallTalk("Hi".into()),
                TurnResult::hand_off(Reason::NoAnswer),
                TurnResult::Incident { id, notice },
            ];
            Input::TurnDone(
                ticket.epoch - random.u32(..3) / 2,
                one_of(random, &results),
                Vec::from_iter((random.u8(..4) == 0).then(refund)),
            )
        }
        11 | 12 => {
            pick(ticket.seq - random.i64(0..2), one_of(random, &["Refunds", "None", "free text"]))
        }
        13 | 14 => {
            story.now += SignedDuration::from_secs(one_of(random, &[1, 9, 100_000, 200_000]));
            Input::Tick
        }
        15..18 => by_staff(random, approval),
        18 => Input::ToolDone(approval, ToolResult::Done(NOTE.into())),
        19 => Input::Feedback { solved: random.bool(), about: None },
        20 => one_of(random, &[Input::Escalate, Input::Close, Input::Score(4)]),
        21 => one_of(
            random,
            &[
                Input::Incident { id, notice: notice.clone(), says_more: ticket.seq % 2 == 0 },
                Input::IncidentOver(notice),
                Input::CameBack(ticket.id, Outcome::Escalated),
            ],
        ),
        22 => {
            one_of(random, &[Input::Undelivered { seq: 1, cause: NOTE.into() }, Input::ThreadGone])
        }
        // A crash: all that is left is what was stored.
        _ => {
            story.ticket = serde_json::from_str(&serde_json::to_string(ticket).unwrap()).unwrap();
            Input::LeasesLost
        }
    }
}

fn play(mut random: Rng, messages: &[Said]) -> History {
    let (mut story, mut moves) = (Story::new(), vec![]);
    story.ticket.thread =
        random.bool().then(|| Thread { channel: "c".into(), id: "t".into(), public: true });
    for _ in 0..random.usize(..50) {
        let (before, input) = (story.ticket.clone(), next_input(&mut random, &mut story, messages));
        moves.extend(story.attempt(input.clone()).ok().map(|decision| Move {
            input,
            before,
            decision,
        }));
    }
    History { moves, story }
}

#[test]
fn thousands_of_histories_keep_the_promises() {
    let messages =
        ["help", "order 12345", CARD, MARKUP].map(|text| crate::memory::hear(text).unwrap());
    let chosen = std::env::var("BATON_TEST_SEED").ok().map(|seed| seed.parse().unwrap());
    for seed in chosen.map_or(0..HISTORIES, |seed| seed..seed + 1) {
        let history = play(Rng::with_seed(seed), &messages);
        if catch_unwind(AssertUnwindSafe(|| {
            promises::ALL.iter().for_each(|promise| promise(&history))
        }))
        .is_err()
        {
            history.moves.iter().for_each(|step| println!("{:?}", step.input));
            panic!("a promise was broken; BATON_TEST_SEED={seed} plays only this history");
        }
    }
}
