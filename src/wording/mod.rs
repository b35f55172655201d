//! Turns events and refusals into words, from the Fluent files in `config/locales`.

mod remarks;
mod transcript;

use std::{borrow::Cow, collections::HashMap};

use fluent_templates::{
    LanguageIdentifier, Loader, fluent_bundle::FluentValue, langid, static_loader,
};
use jiff::{SignedDuration, Timestamp};
pub use transcript::{Message, Sender};

use crate::ticket::{FactKind, Reason, Rejection, Ticket, ToolCall, ToolResult, Wait};

static_loader! {
    static LOCALES = {
        locales: "./config/locales",
        fallback_language: "en",
        // Isolation marks would end up inside mentions, ids and API results.
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

/// Baton's own words in one language.
#[derive(Clone, Debug)]
pub struct Wording(LanguageIdentifier);

pub const ENGLISH: Wording = Wording(langid!("en"));

impl Wording {
    /// In the customer's language.
    pub fn of(ticket: &Ticket) -> Self {
        ticket.language.as_deref().map_or(ENGLISH, Self::in_language)
    }

    /// The first of a browser's `Accept-Language` that Baton has words for.
    pub fn preferred(header: &str) -> Option<&'static str> {
        let known = |wanted: &str| {
            LOCALES
                .locales()
                .map(|locale| locale.language.as_str())
                .find(|code| wanted.trim().split(['-', ';']).next() == Some(code))
        };
        header.split(',').find_map(known)
    }

    pub fn in_language(code: &str) -> Self {
        code.parse().map_or(ENGLISH, Self)
    }

    pub fn language(&self) -> &str {
        self.0.language.as_str()
    }

    pub fn direction(&self) -> &'static str {
        if self.language() == "ar" { "rtl" } else { "ltr" }
    }

    pub fn say(&self, id: &str) -> String {
        LOCALES.lookup(&self.0, id)
    }

    pub fn fill<'a, const N: usize>(
        &self,
        id: &str,
        values: [(&'static str, FluentValue<'a>); N],
    ) -> String {
        let values = values.map(|(name, value)| (Cow::from(name), value));
        LOCALES.lookup_with_args(&self.0, id, &HashMap::from(values))
    }

    pub fn refusal(&self, rejection: &Rejection) -> String {
        let id = format!("refused-{}", <&str>::from(rejection));
        match rejection {
            Rejection::TextTooLong { limit } => self.fill(&id, [("limit", limit.into())]),
            Rejection::BadName { field, limit } => {
                self.fill(&id, [("field", field.into()), ("limit", limit.into())])
            }
            Rejection::MissingAnswer { question } | Rejection::UnknownQuestion { question } => {
                self.fill(&id, [("question", question.into())])
            }
            Rejection::UnknownQueue { queue } => self.fill(&id, [("queue", queue.into())]),
            Rejection::ClaimedByOther { agent } => self.fill(&id, [("agent", agent.into())]),
            _ => self.say(&id),
        }
    }

    /// Who has the ticket, as its customer is told.
    pub fn state(&self, ticket: &Ticket) -> String {
        let agent = ticket.assignee().map_or("", |agent| &agent.name);
        self.fill(&format!("state-{}", ticket.status.name()), [("agent", agent.into())])
    }

    /// Who has the ticket, as staff are told.
    pub fn card_status(&self, ticket: &Ticket) -> String {
        self.card_status_naming(ticket, ticket.assignee().map_or("", |agent| &agent.name))
    }

    /// For channels that name the owner in their own way, such as by a mention.
    pub fn card_status_naming(&self, ticket: &Ticket, owner: &str) -> String {
        self.fill(&format!("card-{}", ticket.status.name()), [("agent", owner.into())])
    }

    pub fn reason(&self, reason: Reason) -> String {
        self.say(&format!("reason-{reason}"))
    }

    /// What came of a tool call, for staff.
    pub fn action(&self, call: &ToolCall, result: &ToolResult) -> String {
        let (id, text) = match result {
            ToolResult::Done(text) => ("action-done", text.as_str()),
            ToolResult::Failed(text) => ("action-failed", text.as_str()),
            ToolResult::Declined => ("action-declined", ""),
            ToolResult::Unknown => ("action-unknown", ""),
        };
        let action = format!("{} {}", call.tool, call.arguments);
        self.fill(id, [("action", action.into()), ("text", excerpt(text, 300).into())])
    }

    pub fn review(&self, approved: bool, agent: &str) -> String {
        self.fill(
            if approved { "approval-approved" } else { "approval-declined" },
            [("agent", agent.into())],
        )
    }

    pub fn file_not_kept(&self, name: &str) -> String {
        self.fill("file-not-kept", [("name", name.into())])
    }

    pub fn fact_kind(&self, kind: FactKind) -> String {
        self.say(&format!("fact-{kind}"))
    }

    pub fn wait(&self, wait: &Wait, now: Timestamp) -> String {
        match wait {
            Wait::Unknown => self.say("wait-unknown"),
            Wait::Within(usual) => {
                self.fill("wait-known", [("wait", self.duration(*usual).into())])
            }
            Wait::UntilOpening(opening) => {
                let [time, date] =
                    ["%R %Z", "%F"].map(|format| opening.strftime(format).to_string().into());
                let wait = self.duration(opening.timestamp().duration_since(now)).into();
                self.fill("wait-closed", [("wait", wait), ("time", time), ("date", date)])
            }
        }
    }

    /// The name of the customer's language, for staff.
    pub fn language_of(&self, ticket: &Ticket) -> String {
        self.say(&format!("language-{}", Self::of(ticket).language()))
    }

    /// Rounded up, in the largest unit that reads naturally.
    pub fn duration(&self, duration: SignedDuration) -> String {
        let minutes = duration.as_secs().unsigned_abs().div_ceil(60).max(1);
        let (unit, count) = match minutes {
            ..=90 => ("minutes", minutes),
            91..=2880 => ("hours", minutes.div_ceil(60)),
            _ => ("days", minutes.div_ceil(1440)),
        };
        self.fill(unit, [("count", count.into())])
    }
}

/// The address if it is one that is safe to link to, which `javascript:` and its like are not.
pub fn web_address(text: &str) -> Option<url::Url> {
    url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
}

/// One line of at most `limit` characters. It is cut between words, since half an id is a wrong id.
pub fn excerpt(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let clipped = clip(&line, limit);
    match clipped.rsplit_once(' ') {
        Some((whole_words, _)) if clipped != line => format!("{whole_words}…"),
        _ => clipped,
    }
}

/// At most `limit` UTF-16 units, which is the strictest way that platforms count.
pub fn clip(text: &str, limit: usize) -> String {
    if text.encode_utf16().count() <= limit {
        return text.to_owned();
    }
    let mut room = limit.saturating_sub(1);
    let fits = |c: &char| room.checked_sub(c.len_utf16()).map(|left| room = left).is_some();
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_are_rounded_up() {
        let said = [0, 61, 5401, 200_000].map(|s| ENGLISH.duration(SignedDuration::from_secs(s)));
        assert_eq!(said, ["a minute", "2 minutes", "2 hours", "3 days"]);
    }

    #[test]
    fn clipping_counts_as_platforms_do() {
        assert_eq!(excerpt("order\n12345 is late", 10), "order…");
        assert_eq!(clip("abcd", 4), "abcd");
        assert_eq!(clip("a😀😀", 4), "a😀…");
    }
}
