//! The customer's side of the log. Whatever this leaves out, no channel shows to a customer.

use jiff::Timestamp;
use serde::Serialize;

use super::Wording;
use crate::ticket::{Attachment, Closer, Event, Logged, Question, Reason, Reply, Seq, Source};

/// One message, in the neutral form that each channel renders.
#[derive(Clone, Debug)]
pub struct Message {
    pub seq: Seq,
    pub at: Timestamp,
    pub from: Sender,
    /// The name of the agent, or of the customer's colleague, when one wrote it.
    pub name: Option<String>,
    /// Markdown from the bot, plain text from anyone else.
    pub text: String,
    pub files: Vec<Attachment>,
    pub sources: Vec<Source>,
    pub questions: Vec<Question>,
    /// Whether "Did that solve it?" goes with it.
    pub asks_if_solved: bool,
    /// Whether "Talk to a human" goes with it.
    pub offers_human: bool,
    /// Whether it ends the ticket, so that a score may be asked for with it.
    pub closes: bool,
    /// Whether it tells the customer that they are now waiting for a person.
    pub hands_off: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Sender {
    Customer,
    Bot,
    Agent,
    System,
}

impl Message {
    pub fn plain(logged: &Logged, from: Sender, text: String) -> Self {
        Self {
            seq: logged.seq,
            at: logged.at,
            from,
            name: None,
            text,
            files: vec![],
            sources: vec![],
            questions: vec![],
            asks_if_solved: false,
            offers_human: false,
            hands_off: matches!(logged.event, Event::HandedOff { .. }),
            closes: matches!(logged.event, Event::Resolved { .. }),
        }
    }
}

impl Wording {
    pub fn message(&self, logged: &Logged) -> Option<Message> {
        let plain = |from, text| Message::plain(logged, from, text);
        let from_bot = |reply: Reply, first: bool| {
            let text = paragraphs([first.then(|| self.say("automated")), Some(reply.text)]);
            Message {
                sources: reply.sources,
                questions: reply.questions,
                ..plain(Sender::Bot, text)
            }
        };
        let notice =
            |id, agent: &str| plain(Sender::System, self.fill(id, [("agent", agent.into())]));
        Some(match &logged.event {
            Event::CustomerWrote { text, files, colleague, .. } => Message {
                files: files.clone(),
                name: colleague.as_ref().map(|colleague| colleague.name.clone()),
                ..plain(Sender::Customer, text.clone())
            },
            event @ Event::CustomerChose { .. } => plain(Sender::Customer, event.customer_text()?),
            Event::BotReplied { reply, first, .. } => Message {
                asks_if_solved: reply.is_answer(),
                offers_human: true,
                ..from_bot(reply.clone(), *first)
            },
            Event::Bulletin { text, first } => {
                Message { offers_human: true, ..from_bot(Reply::plain(text), *first) }
            }
            Event::InvitedDetails => {
                Message { offers_human: true, ..plain(Sender::Bot, self.say("invite-details")) }
            }
            Event::HandedOff { reason, reply, wait, first } => from_bot(
                self.handed_off(*reason, reply.clone(), &self.wait(wait, logged.at)),
                *first,
            ),
            Event::AgentReplied { agent, text, .. } => {
                Message { name: Some(agent.name.clone()), ..plain(Sender::Agent, text.clone()) }
            }
            Event::WentPrivate => Message { offers_human: true, ..notice("went-private", "") },
            Event::Reminded => Message { offers_human: true, ..notice("idle-reminder", "") },
            Event::Claimed { agent } => notice("claimed", &agent.name),
            Event::Released { .. } => notice("released", ""),
            Event::HandedBack { agent } => {
                Message { offers_human: true, ..notice("handed-back", &agent.name) }
            }
            Event::Resolved { by, .. } => match by {
                Closer::Customer => notice("resolved-by-customer", ""),
                Closer::Agent(agent) => notice("resolved-by-agent", &agent.name),
                Closer::CustomerLeft => notice("farewell", ""),
                Closer::Idleness => notice("resolved-idle", ""),
                Closer::SmallTalk
                | Closer::Spam(_)
                | Closer::Incident
                | Closer::Shadow
                | Closer::ThreadGone => return None,
            },
            Event::Rated { .. }
            | Event::Scored { .. }
            | Event::Pinned(_)
            | Event::Noted { .. }
            | Event::Moved { .. }
            | Event::NearlyDue
            | Event::MissedTarget { .. }
            | Event::Amended { .. }
            | Event::Reopened
            | Event::Retracted
            | Event::Undelivered { .. }
            | Event::ChecklistChanged { .. }
            | Event::LookedUp { .. }
            | Event::ApprovalRequested(_)
            | Event::Reviewed { .. }
            | Event::ToolFinished { .. }
            | Event::Summarised { .. }
            | Event::Spent(_) => return None,
        })
    }

    fn handed_off(&self, reason: Reason, reply: Option<Reply>, wait: &str) -> Reply {
        let notice = format!("{} {wait}", self.say("handoff-notice"));
        match reply {
            Some(reply) => {
                Reply { text: format!("{}\n\n{notice}", reply.text), questions: vec![], ..reply }
            }
            None => Reply::plain(format!("{} {notice}", self.say(&format!("handoff-{reason}")))),
        }
    }
}

fn paragraphs(parts: [Option<String>; 2]) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
