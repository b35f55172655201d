//! Turns the model's `[source-id]` markers into sources, keeping only those that it was shown.

use pulldown_cmark::{Event, Parser, Tag};
use regex::Captures;

use crate::{
    pattern,
    ticket::{Reply, Source},
};

pattern!(
    /// Small models repeat the tags that they were shown.
    ECHOED_TAG = r#"<(?:source|customer|staff|you) id="[^>]*>|</(?:source|customer|staff|you|baton)>|<baton>"#
);
pattern!(MARKER = r"(?<space>[ \t]*)\[\^?(?:(?i:source)s?: ?)?(?<ids>[^\[\]\n]{1,300})\]");
pattern!(
    /// What a made-up id looks like, unlike `[x]`, `[1]` or `[Settings]`.
    ID_LIKE = r"^(?:[a-z][a-z0-9]{2,}|[A-Za-z0-9]+(?:[-_/.]+[A-Za-z0-9]+)+)$"
);

/// `shown` gives the source for an id that may be cited; `exists` knows all the others.
pub fn check(
    text: &str,
    shown: impl Fn(&str) -> Option<Source>,
    exists: impl Fn(&str) -> bool,
) -> Reply {
    let text = &*ECHOED_TAG.replace_all(text, "");
    let literal: Vec<_> = Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| {
            matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::Link { .. }))
        })
        .map(|(_, span)| span)
        .collect();
    let mut sources: Vec<Source> = vec![];
    let stripped = MARKER.replace_all(text, |found: &Captures| {
        let (whole, inside) = (found.get_match(), &found["ids"]);
        let ids: Vec<_> = if exists(inside) {
            vec![inside]
        } else {
            inside.split([',', ';']).map(str::trim).collect()
        };
        let is_an_index =
            found["space"].is_empty() && text[..whole.start()].ends_with(char::is_alphanumeric);
        let is_an_id =
            |id: &&str| exists(id) || !is_an_index && *id != "hidden" && ID_LIKE.is_match(id);
        if !ids.iter().all(is_an_id) || literal.iter().any(|span| span.contains(&(whole.end() - 1)))
        {
            return whole.as_str().to_owned();
        }
        for source in ids.into_iter().filter_map(&shown) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        String::new()
    });
    Reply { sources, ..Reply::plain(stripped.trim()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(text: &str) -> (String, Vec<String>) {
        let source = |id: &str| Source { id: id.into(), title: id.into(), url: None };
        let shown = |id: &str| ["refunds", "help/Gift cards"].contains(&id).then(|| source(id));
        let reply = check(text, shown, |id| shown(id).is_some() || id == "Unseen");
        (reply.text, reply.sources.into_iter().map(|source| source.id).collect())
    }

    #[test]
    fn only_what_was_shown_becomes_a_source() {
        let (text, sources) = checked(
            "A [help/Gift cards]. B[refunds][made-up]. C [refunds, Unseen] [source: refunds].",
        );
        assert_eq!(
            (text.as_str(), sources),
            ("A. B. C.", vec!["help/Gift cards".into(), "refunds".into()])
        );
    }

    #[test]
    fn echoed_tags_are_dropped() {
        assert_eq!(
            checked("<source id=\"refunds\" title=\"R\">\nText.\n</source>"),
            ("Text.".into(), vec![])
        );
    }

    #[test]
    fn other_brackets_stay() {
        let text = "See [refunds](https://example.com), `[refunds]`, rows[index], [Settings], [x] and [hidden].";
        assert_eq!(checked(text), (text.to_owned(), vec![]));
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn no_text_cites_what_was_not_shown(text in r"(\[refunds\]|\[Unseen|source: |[\[\]^`,;é \n]|\(x\)){0,20}") {
            assert!(checked(&text).1.iter().all(|id| id == "refunds"));
        }
    }
}
