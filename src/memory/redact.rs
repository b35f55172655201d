//! Takes what is one customer's own out of text that is to be reused for others.

use super::{facts, pinned};
use crate::{
    pattern,
    ticket::{Asked, FactKind, Logged, Ticket},
};

const GAP: &str = "[…]";

pattern!(
    GREETING = r"^\s*(?i:hi|hello|hey|dear|thanks|thank you)(?:,? \p{Lu}[\p{L}'-]*){0,3} *[,.!]\s*"
);
pattern!(
    SIGNATURE = r"(?s)\s+(?i:(?:best|kind|warm)(?: regards| wishes)?|regards|cheers|thanks),\s*\p{Lu}[\p{L} .'-]{0,40}$"
);
pattern!(
    ADDRESS = r"(?i)\b\d{1,5}[a-z]? (?:\p{L}+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|drive|way|close|boulevard)\b"
);

/// It goes by the ticket's facts and names and by what looks like an identifier, so a person must still read the result.
pub fn without_personal_details(text: &str, ticket: &Ticket, log: &[Logged]) -> String {
    let text =
        ADDRESS.replace_all(&SIGNATURE.replace(&GREETING.replace(text, ""), ""), GAP).into_owned();
    // A link to a help page is what makes an answer useful. One with a number or a query may be for one person.
    let is_personal = |kind, text: &str| {
        kind != FactKind::Link || text.contains(|c: char| c.is_ascii_digit() || c == '?')
    };
    let found = facts::extract(&text, Asked::default())
        .into_iter()
        .filter(|found| is_personal(found.kind, &found.text))
        .map(|found| found.text);
    let said = pinned(log).into_iter().map(|pinned| pinned.fact);
    let (names, others): (Vec<_>, Vec<_>) = said.partition(|fact| fact.kind == FactKind::Name);
    let names = names
        .into_iter()
        .map(|fact| fact.text)
        .chain(ticket.customer_name.clone())
        .chain(ticket.helped_by.iter().map(|agent| agent.name.clone()));
    let parts = names.flat_map(|name| {
        name.split(' ').map(str::to_owned).chain([name.clone()]).collect::<Vec<_>>()
    });
    let values =
        others.into_iter().map(|fact| fact.text.rsplit(": ").next().unwrap_or_default().to_owned());

    let mut details: Vec<_> = found
        .chain(values)
        .chain(parts)
        .chain(ticket.account.id.clone())
        .filter(|detail| detail.chars().count() > 1)
        .collect();
    details.sort_by_key(|detail| std::cmp::Reverse(detail.len()));
    let any = details
        .iter()
        .map(|detail| regex::escape(detail))
        .chain([r"\z\A.".into()])
        .collect::<Vec<_>>()
        .join("|");
    match regex::Regex::new(&format!(r"(?i)\b{{start-half}}(?:{any})\b{{end-half}}")) {
        Ok(details) => details.replace_all(&text, GAP).trim().to_owned(),
        Err(_too_many) => GAP.into(),
    }
}
