//! What staff are told of events that the customer does not see, or sees in other words.

use super::Wording;
use crate::ticket::{Closer, Event};

impl Wording {
    pub fn remark(&self, event: &Event) -> Option<String> {
        Some(match event {
            Event::Rated { solved: false } => self.say("remark-unhelpful"),
            Event::Scored { score } => self.fill("remark-scored", [("score", score.into())]),
            Event::Released { agent, went_quiet } => self.fill(
                if *went_quiet { "remark-quiet" } else { "remark-released" },
                [("agent", agent.name.as_str().into())],
            ),
            Event::Moved { queue, by } => self.fill(
                "remark-moved",
                [
                    ("queue", queue.into()),
                    ("agent", by.as_ref().map_or("Baton", |agent| &agent.name).into()),
                ],
            ),
            Event::Resolved { by: Closer::Spam(agent), .. } => {
                self.fill("remark-spam", [("agent", agent.name.as_str().into())])
            }
            Event::NearlyDue => self.say("remark-nearly-due"),
            Event::MissedTarget { queue } => self.fill("remark-missed", [("queue", queue.into())]),
            Event::Amended { agent, old, new } => {
                let id = match (old, new) {
                    (None, _) => "remark-pinned",
                    (_, None) => "remark-unpinned",
                    _ => "remark-corrected",
                };
                let [old, new] = [old, new].map(|text| text.as_deref().unwrap_or_default().into());
                self.fill(id, [("agent", agent.name.as_str().into()), ("old", old), ("new", new)])
            }
            Event::LookedUp { call, result } | Event::ToolFinished { call, result, .. } => {
                self.action(call, result)
            }
            Event::Reviewed { agent, approved, .. } => self.review(*approved, &agent.name),
            Event::Undelivered { cause, .. } => {
                self.fill("remark-undelivered", [("cause", cause.into())])
            }
            _ => return None,
        })
    }
}
