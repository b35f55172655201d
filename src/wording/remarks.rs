//! What staff are told of events that the customer does not see, or sees in other words.

use super::Wording;
use crate::ticket::Event;

impl Wording {
    pub fn remark(&self, event: &Event) -> Option<String> {
        Some(match event {
            Event::Rated { solved: false } => self.say("remark-unhelpful"),
            Event::Scored { score } => self.fill("remark-scored", [("score", score.into())]),
            Event::Released { agent } => {
                self.fill("remark-released", [("agent", agent.name.as_str().into())])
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
