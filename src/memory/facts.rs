//! Finds the facts in a message: names, birth dates, emails, links, phone numbers, order and account ids.

use std::{collections::HashMap, ops::Range};

use linkify::{LinkFinder, LinkKind};

use super::names;
use crate::{
    pattern,
    ticket::{Asked, Event, Fact, FactKind, Found, Logged},
};

/// A pasted log can hold thousands; past this many they would bury the ones that matter.
const MAX_PER_MESSAGE: usize = 100;

pattern!(
    LABELLED_ID = r"(?ix-u) \b (?<label> order|invoice|receipt|booking|account|acct|customer|member|user
                 |reference|ref|tracking|ticket|case|serial|transaction|room|ride|trip|flight|policy|claim|reservation|confirmation|id )
      (?: [\s:.,\#=-]+ (?: id|number|num|no|nr|code|is|was ) | id\b )* [\s:.\#=]+
      (?<id> (?: [a-z]+ [-_/]? )* \d (?: [-_/]? [a-z\d] )* )"
);
pattern!(USERNAME = r"(?i)(?-u:\b)user ?name(?: is)? *[:=] *(?<id>[a-z0-9][a-z0-9_.-]*[a-z0-9])");
pattern!(
    PHONE = r"(?x-u) (?: \+\d{1,3} [\ .-]? )? (?: \(\d{1,5}\) [\ .-]? | \b ) \d{1,12} (?: [\ .-] \d{2,8} ){0,5} \b"
);
pattern!(PHONE_WORD = r"(?i-u)\b(?:phone|call|mobile|cell|tel|text|ring|whatsapp|reach|contact)\b");
pattern!(TOKEN = r"(?i-u)\b[a-z\d]+(?:[-_][a-z\d]+)*\b");
pattern!(DATE = r"(?-u)^(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{2,4})(?: |$)");
pattern!(
    /// Sizes and amounts with a unit, such as `78x60` and `100-night`.
    MEASURE = r"(?i-u)^\d{1,3}(?:(?:x\d{1,3})+[a-z]*|-?[a-z]+)$"
);

pattern!(BORN = r"(?i-u)\b(?:born|birth|birthday|birthdate|dob)\b");
pattern!(
    ANY_DATE = r"(?ix-u) \b (?: \d{1,4} [-./] \d\d? [-./] \d{2,4}
        | (?: \d\d? (?:st|nd|rd|th)? \ (?:of\ )? )? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) [a-z]* \.? ,? \ (?: \d\d? (?:st|nd|rd|th)? ,? \  )? \d{4} ) \b"
);

/// Every fact is a verbatim part of `text`, and none overlaps another.
pub fn extract(text: &str, asked: Asked) -> Vec<Found> {
    let mut spans: Vec<(Range<usize>, FactKind)> = vec![];
    let named = names::introduced(text)
        .chain(asked.name.then(|| names::answer(text)).flatten())
        .map(|span| (span, FactKind::Name));
    let born = ANY_DATE
        .find_iter(text)
        .filter(|_| asked.birth || BORN.is_match(text))
        .take(1)
        .map(|date| (date.range(), FactKind::Birth));
    let candidates = links(text)
        .chain(born)
        .chain(labelled(text))
        .chain(phones(text))
        .chain(bare_ids(text, asked.number))
        .chain(named);
    for (span, kind) in candidates {
        let clashes = |(other, _): &(Range<usize>, _)| {
            other.start < span.end && span.start < other.end
                || text[other.clone()] == text[span.clone()]
        };
        if !spans.iter().any(clashes) {
            spans.push((span, kind));
        }
        if spans.len() == MAX_PER_MESSAGE {
            break;
        }
    }
    spans.sort_by_key(|(span, _)| span.start);
    spans.into_iter().map(|(span, kind)| Found { kind, text: text[span].to_owned() }).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct PinnedFact {
    pub fact: Fact,
    /// A later fact corrected it. It stays visible, marked.
    pub superseded: bool,
}

/// The facts in a log, in the order in which they were first said, each once.
pub fn pinned(log: &[Logged]) -> Vec<PinnedFact> {
    let (mut facts, mut positions) = (Vec::<PinnedFact>::new(), HashMap::<String, usize>::new());
    // For each edit, the message that it is a version of.
    let mut originals = HashMap::new();
    for Logged { event, seq, .. } in log {
        if let Event::CustomerWrote { text, corrects: Some(original), .. } = event {
            originals.insert(*seq, *original);
            for known in facts.iter_mut().filter(|known| {
                originals.get(&known.fact.seq).unwrap_or(&known.fact.seq) == original
            }) {
                known.superseded = !text.contains(&known.fact.text);
            }
        }
        let (fact, replaces) = match event {
            Event::Pinned(fact) => (Some(fact.clone()), &fact.replaces),
            Event::Amended { old, new, .. } => (
                new.clone().map(|text| Fact {
                    kind: FactKind::Staff,
                    text,
                    seq: *seq,
                    replaces: old.clone(),
                }),
                old,
            ),
            _ => continue,
        };
        if let Some(&old) = replaces.as_ref().and_then(|text| positions.get(text)) {
            facts[old].superseded = true;
        }
        let Some(fact) = fact else { continue };
        let position = *positions.entry(fact.text.clone()).or_insert(facts.len());
        match facts.get_mut(position) {
            Some(known) => known.superseded &= replaces.is_none() && fact.kind != FactKind::Staff,
            None => facts.push(PinnedFact { fact, superseded: false }),
        }
    }
    facts
}

fn links(text: &str) -> impl Iterator<Item = (Range<usize>, FactKind)> {
    LinkFinder::new().url_must_have_scheme(false).links(text).filter_map(|link| {
        let url = link.as_str();
        let kind = match link.kind() {
            LinkKind::Email => FactKind::Email,
            // A missing space after a full stop looks like a bare domain.
            _ if url.contains('/') || url.starts_with("www.") => FactKind::Link,
            _ => return None,
        };
        Some((link.start()..link.end(), kind))
    })
}

pub(super) fn labelled(text: &str) -> impl Iterator<Item = (Range<usize>, FactKind)> {
    let ids = LABELLED_ID.captures_iter(text).filter_map(|found| {
        // "Order 20" can be a quantity, unlike "room 20".
        let shortest = if found[0]
            .to_ascii_lowercase()
            .split(' ')
            .any(|word| ["room", "id"].contains(&word))
        {
            2
        } else {
            3
        };
        let id = found.name("id").filter(|id| id.len() >= shortest && !is_measure(id.as_str()))?;
        let kind = match found["label"].to_ascii_lowercase().as_str() {
            "order" | "invoice" | "receipt" | "booking" => FactKind::Order,
            "account" | "acct" | "customer" | "member" | "user" => FactKind::Account,
            _ => FactKind::Identifier,
        };
        Some((id.range(), kind))
    });
    let names = USERNAME.captures_iter(text).filter_map(|found| found.name("id"));
    ids.chain(names.map(|name| (name.range(), FactKind::Account)))
}

fn phones(text: &str) -> impl Iterator<Item = (Range<usize>, FactKind)> {
    let announced = PHONE_WORD.is_match(text);
    PHONE.find_iter(text).filter_map(move |found| {
        let number = found.as_str();
        let digits = number.bytes().filter(u8::is_ascii_digit).count();
        let formatted = digits < number.len() && digits >= 9;
        let joined = |c: char| c == '-' || c.is_alphanumeric();
        let inside_an_id = text[..found.start()].ends_with(joined)
            || text[found.end()..].strip_prefix('-').is_some_and(|rest| rest.starts_with(joined));
        let plausible = (7..=15).contains(&digits) && (formatted || announced);
        (plausible && !inside_an_id && !DATE.is_match(number))
            .then_some((found.range(), FactKind::Phone))
    })
}

fn bare_ids(text: &str, asked_for: bool) -> impl Iterator<Item = (Range<usize>, FactKind)> {
    TOKEN.find_iter(text).filter_map(move |found| {
        let token = found.as_str();
        let digits = token.bytes().filter(u8::is_ascii_digit).count();
        let before = &text[..found.start()];
        let long_enough =
            asked_for && digits >= 2 || digits >= 3 && (token.len() >= 5 || before.ends_with('#'));
        let is_price = before.ends_with(['$', '€', '£', '₹']);
        (long_enough && !is_price && !is_measure(token))
            .then_some((found.range(), FactKind::Identifier))
    })
}

fn is_measure(token: &str) -> bool {
    MEASURE.is_match(token) || DATE.is_match(token)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn found(text: &str) -> Vec<String> {
        extract(text, Asked::default())
            .into_iter()
            .map(|fact| format!("{} {}", fact.kind, fact.text))
            .collect()
    }

    #[test]
    fn finds_each_kind_in_the_order_it_was_said() {
        let text = "Order #A-10442 for jo@example.com, account no. 778812. Call +44 20 7946 0958 \
                    or see https://example.com/o/1?x=2. Parcel 1Z999AA10123456784, username: jo_b";
        let expected = [
            "order A-10442",
            "email jo@example.com",
            "account 778812",
            "phone +44 20 7946 0958",
            "link https://example.com/o/1?x=2",
            "identifier 1Z999AA10123456784",
            "account jo_b",
        ];
        assert_eq!(found(text), expected);
    }

    #[test]
    fn keeps_an_identifier_whole() {
        assert_eq!(found("(977) 555-0161"), ["phone (977) 555-0161"]);
        assert_eq!(found("977-555-0161"), ["phone 977-555-0161"]);
        assert_eq!(found("ring me on 0612345678"), ["phone 0612345678"]);
        assert_eq!(found("it is INV-2026-000123"), ["identifier INV-2026-000123"]);
        assert_eq!(found("my order number is 112-3456789-1234567"), ["order 112-3456789-1234567"]);
        assert_eq!(found("about #4821"), ["identifier 4821"]);
    }

    #[test]
    fn leaves_dates_sizes_and_prices_alone() {
        let text = "I paid $12000 on 2026-11-03 10:30 for 2 beds, 78x60x8, 100kg.It is a 100-night \
                    trial, call me. Can I order 2 more by 03-11-2026?";
        assert_eq!(found(text), [""; 0]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn facts_are_verbatim(text in r"(order |call |[0-9]{1,6}|[a-zé]{1,4}|[ +()@.#/-]|\PC){0,40}") {
            for fact in extract(&text, Asked { name: true, birth: true, number: true, ..Asked::default() }) {
                prop_assert!(!fact.text.is_empty() && text.contains(&fact.text));
            }
        }
    }
}
