//! Stories that a ticket goes through, on a simulated clock.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::*;

pub struct Story {
    pub ticket: Ticket,
    pub log: Vec<Logged>,
    pub now: Timestamp,
    pub rules: Rules,
}

fn rules() -> Rules {
    Rules {
        idle_close: SignedDuration::from_hours(48),
        idle_notice: SignedDuration::from_hours(24),
        lease: SignedDuration::from_secs(8),
        hand_off_on_loop: true,
        policy: std::sync::Arc::new(
            crate::handoff::Routing::new(&Default::default(), &Default::default()).unwrap(),
        ),
    }
}

pub fn said(text: &str) -> Said {
    Said::label(text)
}

pub fn agent(name: &str) -> Agent {
    Agent::named(name).unwrap()
}

pub fn answer(text: &str) -> TurnResult {
    let source = Source { id: "refunds".into(), title: "Refunds".into(), url: None };
    TurnResult::Reply(Reply { sources: vec![source], ..Reply::plain(text) })
}

pub fn ask() -> TurnResult {
    let choice =
        |label: &str, meaning| Choice { label: label.into(), description: "".into(), meaning };
    let question = Question {
        text: "Which?".into(),
        header: "Topic".into(),
        multi_select: false,
        choices: vec![choice("Refunds", Meaning::Label), choice("None", Meaning::NoneOfThese)],
    };
    TurnResult::Reply(Reply { questions: vec![question], ..Reply::plain("Not sure.") })
}

pub fn pick(seq: Seq, label: &str) -> Input {
    Input::Answers {
        seq,
        answers: BTreeMap::from([("Which?".into(), said(label))]),
        partial: false,
    }
}

pub fn refund() -> Finding {
    Finding::NeedsApproval(ToolCall { tool: "refund".into(), arguments: serde_json::json!({}) })
}

pub fn review(seq: Seq, approved: bool) -> Input {
    Input::Review { agent: agent("a"), seq, approved }
}

impl Story {
    pub fn new() -> Self {
        let now = Timestamp::UNIX_EPOCH;
        let customer = Customer::new(Platform::Api, "c").unwrap();
        let mut story = Self {
            ticket: Ticket::new(TicketId(uuid::Uuid::nil()), customer, now),
            log: vec![],
            rules: rules(),
            now,
        };
        story.then(Input::Message(said("Where is my refund?")));
        story
    }

    pub fn attempt(&mut self, input: Input) -> Result<Decision, Rejection> {
        let decision = decide(&self.ticket, input, &self.rules, self.now)?;
        self.ticket = decision.ticket.clone();
        self.log.extend(decision.events.clone());
        Ok(decision)
    }

    pub fn then(&mut self, input: Input) -> &mut Self {
        self.attempt(input).unwrap();
        self
    }

    pub fn bot(&mut self, result: TurnResult) -> &mut Self {
        self.then(Input::TurnDone(self.ticket.epoch, result, vec![]))
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.then(Input::Message(said(text)))
    }

    fn rate(&mut self, solved: bool) -> &mut Self {
        self.then(Input::Feedback { solved, about: None })
    }

    pub fn wait_hours(&mut self, hours: i64) -> &mut Self {
        self.now += SignedDuration::from_hours(hours);
        self.then(Input::Tick)
    }

    pub fn refused(&mut self, input: Input) -> Rejection {
        self.attempt(input).unwrap_err()
    }

    pub fn reason(&self) -> Option<Reason> {
        self.ticket.handoff.as_ref().map(|handoff| handoff.reason)
    }
}

#[test]
fn silence_is_not_success() {
    let ends = |story: &mut Story| story.wait_hours(48).ticket.outcome();
    assert_eq!(ends(Story::new().bot(answer("a"))), Outcome::Assumed);
    assert_eq!(ends(Story::new().bot(ask())), Outcome::Abandoned);
    assert_eq!(ends(Story::new().bot(answer("a")).rate(false)), Outcome::Abandoned);
    assert_eq!(ends(Story::new().bot(TurnResult::Reply(Reply::plain("a")))), Outcome::Abandoned);
    assert_eq!(ends(Story::new().bot(TurnResult::SmallTalk("Hi".into()))), Outcome::Uncounted);
    assert_eq!(ends(Story::new().bot(answer("a")).rate(true)), Outcome::Confirmed);
    assert_eq!(Story::new().bot(answer("a")).wait_hours(47).ticket.outcome(), Outcome::Open);
}

#[test]
fn a_queued_ticket_never_closes_for_idleness() {
    assert_eq!(Story::new().then(Input::Escalate).wait_hours(9000).ticket.status, Status::Queued);
}

#[test]
fn a_handed_off_ticket_counts_as_escalated_however_it_ends() {
    let mut story = Story::new();
    story.then(Input::Escalate).then(Input::Resolve(agent("a")));
    assert_eq!(story.ticket.outcome(), Outcome::Escalated);
    story.write("One more thing").bot(answer("a")).rate(true);
    assert_eq!(story.ticket.outcome(), Outcome::Escalated);
}

#[test]
fn a_second_message_overtakes_the_running_turn() {
    let mut story = Story::new();
    story.write("Order 12345");
    assert_eq!(story.refused(Input::TurnDone(1, answer("late"), vec![])), Rejection::StaleTurn);
    assert_eq!(story.ticket.handled, 0);
    assert_eq!(story.bot(answer("both")).ticket.handled, 3);
}

#[test]
fn a_staff_reply_takes_over_and_drops_the_pending_answer() {
    let mut story = Story::new();
    let text = Text::new("On it").unwrap();
    story.then(Input::Reply { agent: agent("a"), text, in_thread: false }).write("Thanks");
    assert_eq!(story.refused(Input::TurnDone(1, answer("late"), vec![])), Rejection::StaleTurn);
    assert_eq!(story.ticket.assignee(), Some(&agent("a")));
    assert_eq!(story.reason(), Some(Reason::TakenOver));
}

#[test]
fn a_note_starts_no_turn_and_takes_nothing_over() {
    let mut story = Story::new();
    let note = Input::Note { agent: agent("a"), text: Text::new("VIP").unwrap() };
    assert_eq!(story.bot(answer("a")).attempt(note).unwrap().effects, []);
    assert!(story.ticket.bot().is_some());
}

#[test]
fn a_question_takes_one_answer() {
    let mut story = Story::new();
    story.bot(ask());
    let empty = Input::Answers { seq: 2, answers: BTreeMap::new(), partial: false };
    assert_eq!(story.refused(empty), Rejection::MissingAnswer { question: "Which?".into() });
    assert_eq!(story.then(pick(2, "Refunds")).refused(pick(2, "None")), Rejection::StaleQuestion);
}

#[test]
fn none_of_these_hands_off_whether_clicked_or_typed() {
    assert_eq!(Story::new().bot(ask()).then(pick(2, "None")).reason(), Some(Reason::NoneOfThese));
    assert_eq!(Story::new().bot(ask()).write(" none ").reason(), Some(Reason::NoneOfThese));
}

#[test]
fn two_unhelpful_answers_hand_off_but_one_rated_twice_does_not() {
    let mut story = Story::new();
    story.bot(answer("a")).rate(false);
    let again = Input::Feedback { solved: false, about: None };
    assert_eq!(story.refused(again), Rejection::StaleFeedback);
    assert_eq!(story.write("x").bot(answer("b")).rate(false).reason(), Some(Reason::Unhelpful));
}

#[test]
fn the_same_reply_a_third_time_hands_off() {
    let mut story = Story::new();
    assert_eq!(story.bot(answer("a")).write("x").bot(answer("a")).reason(), None);
    assert_eq!(story.write("x").bot(answer("a")).reason(), Some(Reason::Loop));
}

#[test]
fn thanks_leaves_a_resolved_ticket_as_it_ended_and_a_question_reopens_it() {
    let mut story = Story::new();
    story.bot(answer("a")).rate(true).write("Thanks").bot(TurnResult::SmallTalk("Welcome".into()));
    assert_eq!(story.ticket.outcome(), Outcome::Confirmed);
    assert_eq!(story.write("It broke again").bot(ask()).ticket.outcome(), Outcome::Open);
}

#[test]
fn a_lapsed_lease_fences_out_its_holder_and_a_dying_turn_ends_with_a_human() {
    let mut story = Story::new();
    assert_eq!(story.wait_hours(1).refused(Input::TurnAlive(1)), Rejection::StaleTurn);
    assert_eq!(story.ticket.running_turn(), Some(2));
    for _ in 0..8 {
        story.wait_hours(1);
    }
    assert_eq!(story.reason(), Some(Reason::Failure));
}

#[test]
fn only_the_owner_can_release() {
    let mut story = Story::new();
    assert_eq!(story.refused(Input::Release(agent("a"))), Rejection::NotClaimed);
    let taken = Rejection::ClaimedByOther { agent: "a".into() };
    assert_eq!(story.then(Input::Claim(agent("a"))).refused(Input::Release(agent("b"))), taken);
    assert_eq!(story.then(Input::Release(agent("a"))).ticket.status, Status::Queued);
}

#[test]
fn a_ticket_that_waits_for_approval_stays_open_and_resumes_with_the_result() {
    let mut story = Story::new();
    story.then(Input::TurnDone(1, answer("a"), vec![refund()])).wait_hours(9000);
    assert_eq!(story.attempt(review(3, true)).unwrap().effects, [Effect::RunTool(3)]);
    assert_eq!(story.refused(review(3, true)), Rejection::StaleApproval);
    story.then(Input::ToolDone(3, ToolResult::Done("ok".into())));
    assert_eq!(story.bot(answer("b")).wait_hours(48).ticket.outcome(), Outcome::Assumed);
}

#[test]
fn an_action_whose_runner_died_goes_to_a_human() {
    let mut story = Story::new();
    story.then(Input::TurnDone(1, answer("a"), vec![refund()])).then(review(3, true));
    assert_eq!(story.wait_hours(1).reason(), Some(Reason::UnconfirmedAction));
}

#[test]
fn a_promise_is_pinned_only_if_the_reply_makes_it() {
    let pin = |text: &str| Finding::Pin {
        kind: FactKind::Promise,
        text: text.into(),
        seq: None,
        replaces: None,
    };
    let done =
        Input::TurnDone(1, answer("It ships by Friday."), vec![pin("by Friday"), pin("for free")]);
    let events = Story::new().attempt(done).unwrap().events;
    let fact = Fact { kind: FactKind::Promise, text: "by Friday".into(), seq: 2, replaces: None };
    assert_eq!(events[1..].iter().map(|e| &e.event).collect::<Vec<_>>(), [&Event::Pinned(fact)]);
}

#[test]
fn calling_for_attention_after_an_answer_is_not_a_success() {
    let hello = || TurnResult::Greeting("Hello".into());
    assert_eq!(Story::new().bot(hello()).wait_hours(48).ticket.outcome(), Outcome::Uncounted);
    let mut story = Story::new();
    story.bot(answer("a")).write("anyone there?").bot(hello());
    assert_eq!(story.wait_hours(48).ticket.outcome(), Outcome::Abandoned);
}

#[test]
fn an_answer_that_did_not_help_is_not_given_again() {
    assert_eq!(
        Story::new().bot(answer("a")).rate(false).write("x").bot(answer("a")).reason(),
        Some(Reason::Loop)
    );
}

#[test]
fn staff_who_write_after_closing_get_the_answer() {
    let reply = Input::Reply {
        agent: agent("a"),
        text: Text::new("Which card?").unwrap(),
        in_thread: false,
    };
    let mut story = Story::new();
    story.then(Input::Resolve(agent("a"))).then(reply);
    assert!(story.ticket.is_resolved());
    assert_eq!(story.write("The blue one").ticket.assignee(), Some(&agent("a")));
}

#[test]
fn a_change_of_audience_drops_what_the_model_was_working_from() {
    let mut story = Story::new();
    story.ticket.thread = Some(Thread::private_in("channel".into()));
    assert_eq!(story.refused(Input::GoPrivate), Rejection::AlreadyPrivate);
    let effects = story.attempt(Input::ThreadShared).unwrap().effects;
    assert_eq!(effects, [Effect::ForgetContext, Effect::RunTurn]);
    assert!(story.ticket.is_public());
    assert!(!story.then(Input::GoPrivate).ticket.is_public());
}

#[test]
fn a_transfer_passes_the_claim_on_and_closing_is_no_confirmation() {
    let mut story = Story::new();
    story
        .then(Input::Claim(agent("a")))
        .then(Input::Transfer { agent: agent("a"), to: agent("b") });
    assert_eq!(story.ticket.assignee(), Some(&agent("b")));
    assert_eq!(Story::new().bot(answer("a")).then(Input::Close).ticket.outcome(), Outcome::Assumed);
}

#[test]
fn one_reminder_comes_before_an_idle_close_and_none_after_a_mere_greeting() {
    let reminders = |story: &mut Story| {
        story.wait_hours(23).wait_hours(1).wait_hours(1).wait_hours(23);
        assert!(story.ticket.is_resolved());
        story.log.iter().filter(|logged| logged.event == Event::Reminded).count()
    };
    assert_eq!(reminders(Story::new().bot(answer("a"))), 1);
    assert_eq!(reminders(Story::new().bot(TurnResult::Greeting("Hi".into()))), 0);
}

#[test]
fn a_resolved_ticket_takes_one_score() {
    let mut story = Story::new();
    assert_eq!(story.bot(answer("a")).refused(Input::Score(5)), Rejection::StaleFeedback);
    assert_eq!(story.rate(true).refused(Input::Score(6)), Rejection::BadScore);
    assert_eq!(story.then(Input::Score(4)).refused(Input::Score(5)), Rejection::StaleFeedback);
    assert_eq!(story.ticket.score, Some(4));
}

#[test]
fn a_hand_back_leaves_no_question_unanswered() {
    let reply =
        || Input::Reply { agent: agent("a"), text: Text::new("Done").unwrap(), in_thread: false };
    let mut story = Story::new();
    assert_eq!(story.then(reply()).then(Input::HandBack(agent("a"))).ticket.running_turn(), None);
    assert!(
        story
            .then(reply())
            .write("And shipping?")
            .then(Input::HandBack(agent("a")))
            .ticket
            .running_turn()
            .is_some()
    );
}

#[test]
fn nothing_but_the_bots_own_fix_counts_as_confirmed() {
    let came_back = Input::CameBack(TicketId(uuid::Uuid::max()), Outcome::Confirmed);
    assert_eq!(
        Story::new().bot(answer("a")).wait_hours(48).then(came_back).ticket.outcome(),
        Outcome::Assumed
    );
    assert_eq!(
        Story::new().bot(TurnResult::Greeting("Hi".into())).rate(true).ticket.outcome(),
        Outcome::Uncounted
    );
}

#[test]
fn a_ticket_counts_again_once_its_incident_is_over() {
    let mut story = Story::new();
    story
        .bot(TurnResult::Incident { id: "i".into(), notice: "Down".into() })
        .wait_hours(900)
        .then(Input::IncidentOver("Up".into()));
    assert_eq!((story.ticket.is_resolved(), story.ticket.outcome()), (true, Outcome::Uncounted));
    assert_eq!(
        story.write("Other").bot(answer("a")).rate(false).wait_hours(48).ticket.outcome(),
        Outcome::Abandoned
    );
}

#[test]
fn staff_who_reopen_go_on_with_the_same_hand_off() {
    let mut story = Story::new();
    story
        .bot(TurnResult::hand_off(Reason::NoAnswer))
        .then(Input::Resolve(agent("a")))
        .wait_hours(99);
    let effects = story.attempt(Input::Reopen(agent("a"))).unwrap().effects;
    assert_eq!(effects, [Effect::RefreshCard]);
    let handoff = story.ticket.handoff.clone().unwrap();
    assert_eq!((handoff.reason, handoff.waited), (Reason::NoAnswer, Some(SignedDuration::ZERO)));
    assert_eq!(story.ticket.assignee(), Some(&agent("a")));
}

#[test]
fn a_third_notice_of_an_incident_is_a_loop() {
    let notice = || TurnResult::Incident { id: "i".into(), notice: "We are on it.".into() };
    let mut story = Story::new();
    assert_eq!(story.bot(notice()).write("Any news?").bot(notice()).reason(), None);
    assert_eq!(story.write("Any news?").bot(notice()).reason(), Some(Reason::Loop));
}

#[test]
fn an_open_question_is_asked_again_in_private() {
    let mut story = Story::new();
    let public = Thread { channel: "c".into(), id: "t".into(), public: true };
    story.then(Input::ThreadOpened(public)).bot(ask()).then(Input::GoPrivate);
    let asked_again = story.ticket.seq;
    assert_eq!(story.then(pick(asked_again, "None")).reason(), Some(Reason::NoneOfThese));
}

#[test]
fn the_bot_tells_of_an_action_that_ended_before_it_got_the_ticket_back() {
    let mut story = Story::new();
    story.then(Input::TurnDone(story.ticket.epoch, answer("a"), vec![refund()]));
    let seq = story.ticket.approvals[0].seq;
    story.then(Input::Claim(agent("a"))).then(review(seq, false)).then(Input::HandBack(agent("a")));
    assert!(story.ticket.running_turn().is_some());
}
