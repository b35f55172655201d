//! What staff see in their queue channel: hand-off cards, trimmed to fit, and actions to approve.

use super::{
    action::Action,
    controls::{Row, Style},
    markup::{Markup, mention},
    user_on,
};
use crate::{
    handoff::Card,
    memory::PinnedFact,
    ticket::{Approval, Status, Ticket},
    wording::{ENGLISH, clip},
};

/// With the body, these keep a card under the 6,000 characters of a Discord embed.
const FIELD_LIMIT: usize = 300;
const CHECKLIST_LIMIT: usize = 900;

pub struct StaffPost {
    /// Names this post, so that it can be found again after a crash.
    pub key: String,
    /// Plain text.
    pub title: String,
    pub status: String,
    pub body: String,
    pub fields: Vec<(String, String)>,
    /// Whether someone has to act.
    pub waiting: bool,
    pub rows: Vec<Row>,
}

/// Where staff can go from a post.
pub struct Links {
    pub desk: String,
    /// In the platform's markup.
    pub thread: Option<String>,
}

impl Links {
    fn line<M: Markup>(&self) -> String {
        let desk = M::link(&ENGLISH.say("card-desk"), Some(&self.desk));
        self.thread.iter().chain([&desk]).cloned().collect::<Vec<_>>().join(" · ")
    }
}

pub fn card<M: Markup>(ticket: &Ticket, card: &Card, links: &Links) -> StaffPost {
    let mut post = StaffPost {
        key: ticket.id.to_string(),
        title: ENGLISH.fill("card-title", [("ticket", ticket.id.short().into())]),
        status: ENGLISH.say("card-erased"),
        body: String::new(),
        fields: vec![],
        waiting: ticket.status == Status::Queued,
        rows: card_buttons(ticket),
    };
    if ticket.erased {
        return post;
    }
    let owner = ticket
        .assignee()
        .map(|agent| user_on(M::PLATFORM, agent).map_or_else(|| M::escape(&agent.name), mention));
    post.status = ENGLISH.card_status_naming(ticket, &owner.unwrap_or_default());
    post.body =
        format!("{}\n\n{}", links.line::<M>(), clip(&M::escape(&card.summary), M::CARD_LIMIT / 2));
    append_facts::<M>(&mut post.body, &card.facts, &links.desk);

    let field = |id, value: String, limit| (ENGLISH.say(id), clip(&value, limit));
    let steps = card
        .checklist
        .iter()
        .map(|step| format!("{} {}", if step.done { "☑" } else { "☐" }, M::escape(&step.step)));
    post.fields = vec![
        field("card-reason", ENGLISH.reason(card.handoff.reason), FIELD_LIMIT),
        field("card-customer", customer::<M>(ticket), FIELD_LIMIT),
        field(
            "card-queue",
            M::escape(&format!("{} · {}", card.handoff.queue, card.handoff.priority)),
            FIELD_LIMIT,
        ),
        field("card-checklist", steps.collect::<Vec<_>>().join("\n"), CHECKLIST_LIMIT),
    ];
    post.fields.retain(|(_, value)| !value.is_empty());
    post
}

/// Arguments that cannot be shown whole can be approved only in the desk.
pub fn approval<M: Markup>(ticket: &Ticket, approval: &Approval, links: &Links) -> StaffPost {
    // As a JSON escape, a backtick means the same and cannot end the code block.
    let arguments = M::code_block(&approval.call.arguments.to_string().replace("``", "`\\u0060"));
    let body = format!("{}\n{arguments}", links.line::<M>());
    let fits = body.encode_utf16().count() <= M::CARD_LIMIT;
    let button = |approved, id, style| {
        Action::Review(approval.seq, approved).button(ticket.id, ENGLISH.say(id), style)
    };
    let buttons = vec![
        button(true, "approval-approve", Style::Primary),
        button(false, "approval-decline", Style::Danger),
    ];
    StaffPost {
        key: format!("{}/{}", ticket.id, approval.seq),
        title: ENGLISH.fill("approval-title", [("tool", approval.call.tool.as_str().into())]),
        status: ENGLISH.say("approval-waiting"),
        body: if fits { body } else { links.line::<M>() },
        fields: vec![(ENGLISH.say("card-customer"), clip(&customer::<M>(ticket), FIELD_LIMIT))],
        waiting: true,
        rows: Vec::from_iter(fits.then_some(Row::Buttons(buttons))),
    }
}

fn append_facts<M: Markup>(body: &mut String, facts: &[PinnedFact], desk_url: &str) {
    if !facts.is_empty() {
        body.push_str(&format!("\n\n{}", M::bold(&ENGLISH.say("card-facts"))));
    }
    for (shown, PinnedFact { fact, superseded }) in facts.iter().enumerate() {
        let source =
            M::link(&ENGLISH.fact_kind(fact.kind), Some(&format!("{desk_url}#m{}", fact.seq)));
        let strike = if *superseded { M::STRIKE } else { "" };
        let line = format!("\n{source}: {strike}{}{strike}", M::escape(&fact.text));
        if body.encode_utf16().chain(line.encode_utf16()).count() > M::CARD_LIMIT {
            let more = ENGLISH.fill("card-more-facts", [("count", (facts.len() - shown).into())]);
            return body.extend(["\n", &more]);
        }
        body.push_str(&line);
    }
}

fn customer<M: Markup>(ticket: &Ticket) -> String {
    ticket
        .customer
        .user_on(M::PLATFORM)
        .map_or_else(|| M::escape(&ticket.customer_label()), mention)
}

fn card_buttons(ticket: &Ticket) -> Vec<Row> {
    let button = |action: Action, id, style| action.button(ticket.id, ENGLISH.say(id), style);
    let first = match ticket.status {
        Status::Queued => button(Action::Claim, "card-claim", Style::Primary),
        Status::Claimed { .. } => button(Action::Release, "card-release", Style::Plain),
        Status::Bot(_) | Status::Resolved { .. } => return vec![],
    };
    let others = [
        button(Action::Resolve, "card-resolve", Style::Plain),
        button(Action::Note, "card-note", Style::Plain),
    ];
    vec![Row::Buttons([first].into_iter().chain(others).collect())]
}
