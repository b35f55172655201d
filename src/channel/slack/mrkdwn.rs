//! Slack's own text format, to and from everything else.

use linkify::{LinkFinder, LinkKind, Span};
use regex::Captures;
use url::Url;

use super::Slack;
use crate::{channel::markup::Markup, pattern, ticket::Platform, wording::web_address};

pattern!(
    /// Slack has no way to escape these. Outside a word, they would start or end formatting.
    MARKER = r"`|(?:^|(?-u:\B))[*~]|(?-u:\b)_"
);
pattern!(SPECIAL = r"<([^<>|]*)(?:\|([^<>]*))?>");

fn entities(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Markup for Slack {
    const PLATFORM: Platform = Platform::Slack;
    /// A section's text holds 3,000 characters.
    const MESSAGE_LIMIT: usize = 3000;
    const CARD_LIMIT: usize = 2900;
    const BOLD: &str = "*";
    const ITALIC: &str = "_";
    const STRIKE: &str = "~";

    /// In `verbatim` text, Slack links only the addresses that are marked.
    fn escape(text: &str) -> String {
        let piece = |span: Span| match span.kind().and_then(|_| web_address(span.as_str())) {
            Some(url) => format!("<{}>", address(&url)),
            None => {
                MARKER.replace_all(&entities(span.as_str()), "\u{200b}${0}\u{200b}").into_owned()
            }
        };
        LinkFinder::new().kinds(&[LinkKind::Url]).spans(text).map(piece).collect()
    }

    fn code(code: &str) -> String {
        format!("`{}`", entities(code))
    }

    fn code_block(code: &str) -> String {
        format!("```\n{}\n```", entities(code))
    }

    fn link_to(label: &str, url: &Url) -> String {
        format!("<{}|{}>", address(url), label.replace(['<', '>'], ""))
    }
}

fn address(url: &Url) -> String {
    entities(url.as_str()).replace('|', "%7C")
}

/// What a person typed, from the form in which Slack delivers it.
pub fn to_plain(text: &str) -> String {
    let unwrapped = SPECIAL.replace_all(text, |found: &Captures| {
        let (target, label) = (&found[1], found.get(2).map(|label| label.as_str()));
        match label {
            // Slack made this link itself, of an address or a number that was typed.
            Some(label) if target.ends_with(label) || target.starts_with("tel:") => {
                label.to_owned()
            }
            Some(label) if target.contains("://") => format!("{label} ({target})"),
            Some(label) if target.starts_with('#') => format!("#{label}"),
            _ => label.map_or_else(
                || target.strip_prefix('!').map_or(target.to_owned(), |name| format!("@{name}")),
                str::to_owned,
            ),
        }
    });
    unwrapped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_stays_plain_and_ids_stay_whole() {
        assert_eq!(
            Slack::escape("*x* jo_b@example.com <@U1>"),
            "\u{200b}*\u{200b}x* jo_b@example.com &lt;@U1&gt;"
        );
    }

    #[test]
    fn a_bare_address_is_a_link_but_not_inside_another() {
        let typed = "https://example.com/~jo/_a?b=1&c=2";
        assert_eq!(
            Slack::escape(&format!("See {typed}.")),
            "See <https://example.com/~jo/_a?b=1&amp;c=2>."
        );
        assert_eq!(
            Slack::link("https://a.example/", Some("https://b.example/")),
            "<https://b.example/|https://a.example/>"
        );
    }

    #[test]
    fn incoming_text_reads_as_it_was_typed() {
        let text = "<mailto:jo@example.com|jo@example.com> a &lt; b <https://example.com/x|here> <!here> <tel:5550161|555-0161>";
        assert_eq!(
            to_plain(text),
            "jo@example.com a < b here (https://example.com/x) @here 555-0161"
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn typed_text_reads_back_as_it_was_typed(text in r"(&amp;|&lt;|[<>&|!@#*]|\PC){0,30}") {
            assert_eq!(to_plain(&entities(&text)), text);
        }
    }
}
