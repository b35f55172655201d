//! Routing, hours and targets together with the ticket rules, on a simulated clock.

use std::sync::Arc;

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::*;
use crate::{
    ticket::{
        tests::{Story, agent},
        *,
    },
    wording::ENGLISH,
};

fn routing(handoff: Value, queues: Value) -> anyhow::Result<Routing> {
    Routing::new(&serde_json::from_value(handoff)?, &serde_json::from_value(queues)?)
}

/// It begins on a Friday, at 16:30 in New York.
fn story() -> Story {
    let handoff = json!({
        "quiet_claim": "2h",
        "hours": {"zone": "America/New_York", "open": ["Mon-Fri 09:00-17:00"]},
        "topics": {"chargebacks": {"hand_off": true}, "invoices": {"words": ["invoice", "VAT number"]}},
        "rules": [
            {"topic": ["chargebacks", "invoices"], "queue": "billing"},
            {"tier": "Gold", "reason": "requested", "priority": "urgent"},
        ],
    });
    let queues = json!({
        "support": {"respond_within": "1h", "next_tier": "leads"},
        "leads": {"respond_within": "4h"},
        "billing": {},
    });
    let mut story = Story::new();
    story.rules.policy = Arc::new(routing(handoff, queues).unwrap());
    story.now = "2027-01-08T16:30-05:00".parse().unwrap();
    story
}

fn place(story: &Story) -> (&str, Priority, &str) {
    let handoff = story.ticket.handoff.as_ref().unwrap();
    (&handoff.queue, handoff.priority, story.ticket.status.name())
}

/// Goes to the next deadline. Returns its time in New York, and what it logged.
fn next_deadline(story: &mut Story) -> String {
    story.now = story.ticket.wake_at().unwrap();
    let kinds: Vec<&str> = story
        .attempt(Input::Tick)
        .unwrap()
        .events
        .iter()
        .map(|logged| (&logged.event).into())
        .collect();
    format!(
        "{} {}",
        story.now.in_tz("America/New_York").unwrap().strftime("%a %R"),
        kinds.join(" ")
    )
}

fn reply(name: &str) -> Input {
    Input::Reply { agent: agent(name), text: Text::new("On it").unwrap(), in_thread: false }
}

#[test]
fn the_first_rule_that_applies_decides() {
    assert_eq!(place(story().then(Input::Escalate)), ("support", Priority::Normal, "queued"));
    let gold = || Input::Identified(Account { id: None, tier: Some("gold".into()) });
    assert_eq!(
        place(story().then(gold()).then(Input::Escalate)),
        ("support", Priority::Urgent, "queued")
    );
    assert_eq!(
        place(story().then(gold()).write("My vat numbers are wrong").then(Input::Escalate)),
        ("billing", Priority::Normal, "queued")
    );
}

#[test]
fn a_topic_that_comes_up_in_the_queue_routes_the_ticket_again() {
    assert_eq!(
        place(story().then(Input::Escalate).write("About my invoice")),
        ("billing", Priority::Normal, "queued")
    );
}

#[test]
fn a_listed_topic_hands_off_once() {
    let mut story = story();
    let needs_a_person = |story: &mut Story| {
        story.write("I will file a chargeback").ticket.bot().unwrap().needs_a_person
    };
    assert!(needs_a_person(&mut story));
    assert!(!needs_a_person(
        story.bot(TurnResult::hand_off(Reason::Topic)).then(Input::HandBack(agent("a")))
    ));
}

#[test]
fn a_target_counts_working_time_then_reminds_then_goes_up_a_tier() {
    let mut story = story();
    story.then(Input::Escalate);
    let deadlines = [(); 4].map(|()| next_deadline(&mut story));
    assert_eq!(
        deadlines,
        [
            "Mon 09:15 nearly_due",
            "Mon 09:30 missed_target moved",
            "Mon 12:30 nearly_due",
            "Mon 13:30 missed_target"
        ]
    );
    assert_eq!(
        (place(&story), story.ticket.wake_at()),
        (("leads", Priority::High, "queued"), None)
    );
}

#[test]
fn a_reply_meets_the_target_and_a_claim_that_goes_quiet_returns() {
    let mut story = story();
    assert_eq!(story.then(Input::Escalate).then(reply("a")).ticket.wake_at(), None);
    story.write("Any news?").wait_hours(1).write("Hello?");
    assert_eq!(next_deadline(&mut story), "Mon 10:30 released");
    assert_eq!(story.ticket.handoff.as_ref().unwrap().passed_by, ["a"]);
    assert_eq!(next_deadline(&mut story), "Mon 11:15 nearly_due");
}

#[test]
fn the_wait_counts_from_the_hand_off_and_only_while_open() {
    let mut story = story();
    story.then(Input::Escalate).now = "2027-01-11T09:05-05:00".parse().unwrap();
    assert_eq!(
        story.then(Input::Claim(agent("a"))).ticket.handoff.as_ref().unwrap().waited,
        Some(SignedDuration::from_mins(35))
    );
}

#[test]
fn after_hours_the_customer_is_told_the_next_opening() {
    let mut story = story();
    story.now += SignedDuration::from_hours(1);
    let told = ENGLISH.message(story.then(Input::Escalate).log.last().unwrap()).unwrap().text;
    assert!(
        told.ends_with("The team is back in about 3 days, at 09:00 EST on 2027-01-11."),
        "{told}"
    );
}

#[test]
fn a_move_releases_the_claim_and_an_assignment_takes_none() {
    let mut story = story();
    let to = |queue: &str| Input::Move { agent: agent("a"), queue: queue.into() };
    assert_eq!(
        story.then(Input::Claim(agent("a"))).refused(Input::Assign(agent("b"))),
        Rejection::NotQueued
    );
    assert_eq!(story.refused(to("sales")), Rejection::UnknownQueue { queue: "sales".into() });
    assert_eq!(place(story.then(to("billing"))), ("billing", Priority::Normal, "queued"));
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let tier = |next| json!({"respond_within": "1h", "next_tier": next});
    let cases = [
        (json!({"rules": [{"queue": "sales"}]}), json!({}), "[queues.sales]"),
        (
            json!({"rules": [{"topic": "law", "priority": "high"}]}),
            json!({}),
            "[handoff.topics.law]",
        ),
        (json!({"rules": [{"reason": "angry", "priority": "high"}]}), json!({}), "unknown reason"),
        (json!({"hours": {"zone": "Mars/Base", "open": []}}), json!({}), "Mars/Base"),
        (json!({}), json!({"a": tier("b"), "b": tier("a")}), "circle"),
    ];
    for (handoff, queues, cause) in cases {
        assert!(routing(handoff, queues).err().unwrap().to_string().contains(cause), "{cause}");
    }
}
