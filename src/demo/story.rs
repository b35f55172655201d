//! One made-up ticket.

use jiff::{SignedDuration, Timestamp};
use uuid::Builder;

use crate::{
    knowledge::Entry,
    ticket::{
        Agent, Customer, Finding, Input, Logged, Platform, Reason, Reply, Rules, Said, Source,
        Spend, Text, Ticket, TicketId, TurnResult, decide,
    },
};

/// What the sample shop has no entry for: ways to ask, and what staff answer.
const GAPS: [(&[&str], &str); 4] = [
    (
        &[
            "Can I rent a tent for a weekend?",
            "Do you rent out tents?",
            "How much is it to rent a tent?",
        ],
        "Yes, we rent tents from our Leeds shop, for £15 a night with a £50 deposit.",
    ),
    (
        &["Do you buy back used gear?", "Can I trade in my used gear?"],
        "We buy back gear of our own brand that is under five years old, for store credit.",
    ),
    (
        &["Can you print our club's logo on jackets?", "Do you print a logo on jackets for teams?"],
        "We print logos on orders of ten or more. It takes about three weeks.",
    ),
    (
        &["My refund invoice shows the wrong company name"],
        "I have issued a corrected invoice, and you will have it within the hour.",
    ),
];
const STAFF: [&str; 4] = ["Agent A", "Agent B", "Agent C", "Agent D"];

pub struct Story<'a> {
    pub ticket: Ticket,
    pub log: Vec<Logged>,
    rules: &'a Rules,
    random: fastrand::Rng,
    now: Timestamp,
    /// What would happen after this has not happened yet.
    until: Timestamp,
}

impl<'a> Story<'a> {
    pub fn open(
        rules: &'a Rules,
        mut random: fastrand::Rng,
        now: Timestamp,
        until: Timestamp,
    ) -> Self {
        let id = TicketId(
            Builder::from_unix_timestamp_millis(
                now.as_millisecond() as u64,
                &std::array::from_fn(|_| random.u8(..)),
            )
            .into_uuid(),
        );
        let platform =
            [Platform::Web, Platform::Web, Platform::Discord, Platform::Slack][random.usize(..4)];
        let ticket = Ticket::new(id, Customer { platform, id: id.short().to_lowercase() }, now);
        Self { ticket, log: vec![], rules, random, now, until }
    }

    /// `progress` runs from 0 to 1 over the month.
    pub fn play(&mut self, entries: &[Entry], progress: f64) {
        let needed_a_human = match self.random.f64() {
            ..0.05 => {
                self.ask("Hello", TurnResult::Greeting("Hello! What can I help you with?".into()));
                false
            }
            luck if luck < 0.27 - 0.12 * progress => {
                let (questions, answer) =
                    GAPS[self.random.usize(..GAPS.len()).min(self.random.usize(..GAPS.len()))];
                let question = questions[self.random.usize(..questions.len())];
                self.ask(question, TurnResult::hand_off(Reason::NoAnswer));
                self.staff_answer(answer);
                self.chance(0.93)
            }
            _ => {
                let entry = &entries[self.random.usize(..entries.len())];
                self.answer_from(entry)
            }
        };
        self.pass(SignedDuration::from_hours(49));
        if self.chance(0.4) {
            let score = 5 - self.random.u8(..5).min(self.random.u8(..5)).min(self.random.u8(..4));
            self.then(Input::Score(score));
        }
        if self.chance(0.14) {
            self.then(Input::Judge { agent: Self::agent(STAFF[0]), needed_a_human });
        }
    }

    /// Returns whether it needed a human.
    fn answer_from(&mut self, entry: &Entry) -> bool {
        let source = Source { id: entry.id.clone(), title: entry.title.clone(), url: None };
        let question = &entry.questions[self.random.usize(..entry.questions.len())];
        self.ask(
            question,
            TurnResult::Reply(Reply {
                sources: vec![source],
                ..Reply::plain(&entry.passages[0].text)
            }),
        );
        self.wait(20..400);
        match self.random.f64() {
            ..0.72 => self.then(Input::Feedback { solved: true, about: None }),
            ..0.88 => return self.chance(0.04),
            luck => {
                self.then(Input::Feedback { solved: false, about: None });
                if luck < 0.93 {
                    return self.chance(0.15);
                }
                self.then(Input::Escalate);
                self.staff_answer("I have sorted that out for you.");
                return self.chance(0.75);
            }
        }
        false
    }

    fn ask(&mut self, text: &str, result: TurnResult) {
        self.then(Input::Message(Said::label(text)));
        // The reply is given even at the very end, since nothing would run a turn that was left open.
        self.now =
            self.until.min(self.now + SignedDuration::from_millis(self.random.i64(900..3500)));
        let (input_tokens, cache_read_tokens, output_tokens) =
            (self.random.u64(300..900), self.random.u64(1200..2600), self.random.u64(60..240));
        let micros = (3 * input_tokens + cache_read_tokens * 3 / 10 + 15 * output_tokens) as i64;
        let compacted_tokens = if self.chance(0.01) { self.random.u64(20_000..28_000) } else { 0 };
        let applied_edits = Vec::from_iter(
            self.chance(0.03).then(|| serde_json::json!({"cleared_input_tokens": 6000})),
        );
        let spend = Spend {
            calls: 1,
            input_tokens,
            cache_read_tokens,
            output_tokens,
            micros,
            compacted_tokens,
            applied_edits,
            ..Spend::default()
        };
        self.then(Input::TurnDone(self.ticket.epoch, result, vec![Finding::Spent(spend)]));
    }

    fn staff_answer(&mut self, text: &str) {
        let agent = Self::agent(
            STAFF[self.random.usize(..STAFF.len()).min(self.random.usize(..STAFF.len()))],
        );
        let longest = if self.chance(0.15) { 4 * 3600 } else { 3000 };
        self.wait(120..longest);
        if let Ok(text) = Text::new(text) {
            self.then(Input::Reply { agent: agent.clone(), text, in_thread: false });
        }
        self.wait(60..5000);
        self.then(Input::Resolve(agent));
    }

    fn agent(name: &str) -> Agent {
        Agent { id: name.into(), name: name.into() }
    }

    fn chance(&mut self, of: f64) -> bool {
        self.random.f64() < of
    }

    fn wait(&mut self, seconds: std::ops::Range<i64>) {
        let time = SignedDuration::from_secs(self.random.i64(seconds));
        self.pass(time);
    }

    fn pass(&mut self, time: SignedDuration) {
        let end = self.now + time;
        while let Some(deadline) =
            self.ticket.wake_at().filter(|deadline| *deadline <= end.min(self.until))
        {
            self.now = deadline;
            self.then(Input::Tick);
        }
        self.now = end;
    }

    fn then(&mut self, input: Input) {
        if self.now <= self.until
            && let Ok(decision) = decide(&self.ticket, input, self.rules, self.now)
        {
            self.ticket = decision.ticket;
            self.log.extend(decision.events);
        }
    }
}
