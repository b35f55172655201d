//! What staff see in their queue channel: hand-off cards, actions to approve and drafts, trimmed to fit.

use super::{
    action::Action,
    controls::{Row, Style},
    markup::{Markup, mention},
    message, user_on,
};
use crate::{
    config::Settings,
    handoff::{Background, Card},
    memory::PinnedFact,
    runtime::{News, Notice},
    ticket::{Approval, Event, Logged, Seq, Status, Ticket},
    wording::{ENGLISH, clip, excerpt},
};

/// With the body, these keep a card under the 6,000 characters of a Discord embed.
const FIELD_LIMIT: usize = 200;
const LIST_LIMIT: usize = 440;
/// The most that both platforms show in a menu, and the longest name.
const MENU_LIMIT: usize = 25;
const NAME_LIMIT: usize = 75;

#[derive(Default)]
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
    /// The one mention in `status` that is meant to ping.
    pub pings: Option<String>,
}

/// Where staff can go from a post.
pub struct Links {
    pub desk: String,
    /// In the platform's markup.
    pub thread: Option<String>,
    /// The mention that reaches all staff.
    pub staff: String,
}

impl Links {
    fn line<M: Markup>(&self) -> String {
        let desk = M::link(&ENGLISH.say("card-desk"), Some(&self.desk));
        self.thread.iter().chain([&desk]).cloned().collect::<Vec<_>>().join(" · ")
    }
}

/// The key of the notice about one event.
pub fn key(ticket: &Ticket, seq: Seq) -> String {
    format!("{}/{seq}", ticket.id)
}

pub fn of<M: Markup>(
    ticket: &Ticket,
    notice: &Notice,
    links: &Links,
    settings: &Settings,
) -> StaffPost {
    match notice {
        Notice::Card(content) => card::<M>(ticket, content, links, settings),
        Notice::Approval(waiting) => approval::<M>(ticket, waiting, links),
        Notice::Alert(logged) => alert::<M>(ticket, logged, links),
        Notice::Draft { asked, reply } => draft::<M>(ticket, asked, reply, links),
    }
}

pub fn news<M: Markup>(news: &News, staff: String) -> StaffPost {
    let (pings, link) =
        (news.is_urgent.then_some(staff), M::link(&ENGLISH.say("card-desk"), Some(&news.link)));
    StaffPost {
        key: news.key.clone(),
        title: news.title.clone(),
        status: pings.iter().chain([&link]).cloned().collect::<Vec<_>>().join(" "),
        body: clip(&M::escape(&news.text), M::CARD_LIMIT),
        waiting: news.is_urgent,
        pings,
        ..StaffPost::default()
    }
}

/// For the ticket's owner, or for all staff while it has none.
fn alert<M: Markup>(ticket: &Ticket, logged: &Logged, links: &Links) -> StaffPost {
    let pings = ticket
        .assignee()
        .map_or(Some(links.staff.clone()), |owner| user_on(M::PLATFORM, owner).map(mention));
    let whom =
        pings.clone().or_else(|| Some(M::escape(&ticket.assignee()?.name))).unwrap_or_default();
    let what = match &logged.event {
        Event::CustomerWrote { .. } => ENGLISH.say("remark-replied"),
        event => ENGLISH.remark(event).unwrap_or_else(|| ENGLISH.say("remark-assigned")),
    };
    StaffPost {
        key: key(ticket, logged.seq),
        title: ENGLISH.fill("card-title", [("ticket", ticket.id.short().into())]),
        status: format!("{whom} {}", M::escape(&what)),
        body: links.line::<M>(),
        waiting: true,
        pings,
        ..StaffPost::default()
    }
}

fn draft<M: Markup>(ticket: &Ticket, asked: &str, reply: &Logged, links: &Links) -> StaffPost {
    let said = ENGLISH.message(reply).map(|said| {
        let labels = said
            .questions
            .iter()
            .flat_map(|question| &question.choices)
            .map(|choice| format!("\n☐ {}", M::escape(&choice.label)));
        message::text::<M>(&said, &ENGLISH) + &labels.collect::<String>()
    });
    let body = format!(
        "{}\n> {}\n\n{}",
        links.line::<M>(),
        M::escape(&excerpt(asked, FIELD_LIMIT)),
        said.unwrap_or_default()
    );
    StaffPost {
        key: key(ticket, reply.seq),
        title: ENGLISH.fill("draft-title", [("ticket", ticket.id.short().into())]),
        status: ENGLISH.say("draft-status"),
        body: clip(&body, M::CARD_LIMIT),
        ..StaffPost::default()
    }
}

fn card<M: Markup>(ticket: &Ticket, card: &Card, links: &Links, settings: &Settings) -> StaffPost {
    let mut post = StaffPost {
        key: ticket.id.to_string(),
        title: ENGLISH.fill("card-title", [("ticket", ticket.id.short().into())]),
        status: ENGLISH.say("card-erased"),

        waiting: ticket.status == Status::Queued,
        rows: card_controls(ticket, settings),
        ..StaffPost::default()
    };
    if ticket.erased {
        return post;
    }
    // Not a mention, which on Slack would ping.
    let owner = ticket.assignee().map(|agent| M::escape(&agent.name));
    post.status = ENGLISH.card_status_naming(ticket, &owner.unwrap_or_default());
    post.body = format!(
        "{}\n{}\n\n{}",
        M::bold(&ticket.subject),
        links.line::<M>(),
        clip(&M::escape(&card.summary), M::CARD_LIMIT / 3)
    );
    append_facts::<M>(&mut post.body, &card.facts, &links.desk);

    let field = |id, value: String| (ENGLISH.say(id), clip(&value, FIELD_LIMIT));
    let list =
        |id, lines: Vec<String>| (ENGLISH.say(id), clip(&M::escape(&lines.join("\n")), LIST_LIMIT));
    let steps = card
        .checklist
        .iter()
        .map(|step| format!("{} {}", if step.done { "☑" } else { "☐" }, step.step));
    let about =
        [Some(ENGLISH.language_of(ticket)), ticket.account.id.clone(), ticket.account.tier.clone()]
            .into_iter()
            .flatten();
    let why = [ENGLISH.reason(card.handoff.reason)].into_iter().chain(ticket.topics.clone());
    post.fields = vec![
        field("card-reason", M::escape(&why.collect::<Vec<_>>().join(" · "))),
        field(
            "card-customer",
            format!(
                "{} · {}",
                customer::<M>(ticket),
                M::escape(&about.collect::<Vec<_>>().join(" · "))
            ),
        ),
        field(
            "card-queue",
            M::escape(&format!("{} · {}", card.handoff.queue, card.handoff.priority)),
        ),
        list("card-tried", card.tried.clone()),
        list("card-open", card.open.clone()),
        list("card-checklist", steps.collect()),
    ];
    // An old card is not redrawn when the memory is erased, so it must not keep a copy.
    if ticket.is_with_staff() {
        let Background { memory, earlier } = &card.background;
        post.fields.extend([
            list("card-memory", memory.iter().map(|(_, text)| text.trim().to_owned()).collect()),
            list(
                "card-earlier",
                earlier
                    .iter()
                    .map(|other| format!("{} {}", other.id.short(), excerpt(&other.subject, 60)))
                    .collect(),
            ),
        ]);
    }
    post.fields.retain(|(_, value)| !value.is_empty());
    post
}

/// Arguments that cannot be shown whole can be approved only in the desk.
fn approval<M: Markup>(ticket: &Ticket, approval: &Approval, links: &Links) -> StaffPost {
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
        key: key(ticket, approval.seq),
        title: ENGLISH.fill("approval-title", [("tool", approval.call.tool.as_str().into())]),
        status: ENGLISH.say("approval-waiting"),
        body: if fits { body } else { links.line::<M>() },
        fields: vec![(ENGLISH.say("card-customer"), clip(&customer::<M>(ticket), FIELD_LIMIT))],
        waiting: true,
        pings: None,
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

fn card_controls(ticket: &Ticket, settings: &Settings) -> Vec<Row> {
    let button = |action: Action, id, style| action.button(ticket.id, ENGLISH.say(id), style);
    let first = match ticket.status {
        _ if ticket.erased => return vec![],
        Status::Resolved { .. } => {
            return vec![Row::Buttons(vec![button(Action::Reopen, "card-reopen", Style::Plain)])];
        }
        Status::Bot(_) => return vec![],
        Status::Queued => button(Action::Claim, "card-claim", Style::Primary),
        Status::Claimed { .. } => button(Action::Release, "card-release", Style::Plain),
    };
    let others = [
        (Action::Resolve, "card-resolve"),
        (Action::Reply, "card-reply"),
        (Action::Note, "card-note"),
        (Action::HandBack, "card-hand-back"),
    ];
    let others = others.map(|(action, id)| button(action, id, Style::Plain));
    let pick =
        |action: Action, id, names: Vec<&String>| {
            let names =
                names.into_iter().filter(|name| name.len() <= NAME_LIMIT).take(MENU_LIMIT).cloned();
            Some(names.collect::<Vec<_>>())
                .filter(|names| !names.is_empty())
                .map(|names| Row::Pick { id: action.id(ticket.id), prompt: ENGLISH.say(id), names })
        };
    let mut rows = vec![
        Row::Buttons([first].into_iter().chain(others).collect()),
        Row::People { id: Action::Transfer.id(ticket.id), prompt: ENGLISH.say("card-transfer") },
    ];
    let elsewhere = settings
        .queue_names()
        .into_iter()
        .filter(|queue| ticket.handoff.as_ref().is_some_and(|handoff| handoff.queue != **queue));
    rows.extend(pick(Action::Move, "card-move", elsewhere.collect()));
    rows.extend(pick(Action::Canned, "card-canned", settings.canned.keys().collect()));
    rows
}
