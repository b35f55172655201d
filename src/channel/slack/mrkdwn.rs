//! Slack's own text format, to and from everything else.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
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
    const STRIKE: &str = "~";

    fn escape(text: &str) -> String {
        MARKER.replace_all(&entities(text), "\u{200b}${0}\u{200b}").into_owned()
    }

    fn from_markdown(markdown: &str) -> String {
        let mut writer = Writer::default();
        Parser::new_ext(markdown, Options::ENABLE_STRIKETHROUGH)
            .for_each(|event| writer.write(event));
        writer.text.trim().to_owned()
    }

    fn code_block(code: &str) -> String {
        format!("```\n{}\n```", entities(code))
    }

    fn link_to(label: &str, url: &Url) -> String {
        format!("<{}|{label}>", address(url))
    }
}

fn address(url: &Url) -> String {
    entities(url.as_str()).replace('|', "%7C")
}

#[derive(Default)]
struct Writer {
    text: String,
    /// The next number of each open list, if it is numbered.
    lists: Vec<Option<u64>>,
    /// Whether each open link is one.
    links: Vec<bool>,
    in_code: bool,
}

impl Writer {
    fn write(&mut self, event: Event) {
        let piece = match event {
            Event::Text(text) if self.in_code => entities(&text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Slack::escape(&text),
            Event::Code(code) => format!("`{}`", entities(&code)),
            Event::SoftBreak => " ".into(),
            Event::HardBreak => "\n".into(),
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag).into(),
            _ => String::new(),
        };
        self.text += &piece;
    }

    fn open(&mut self, tag: Tag) -> String {
        match tag {
            Tag::Strong | Tag::Heading { .. } => "*".into(),
            Tag::Emphasis => "_".into(),
            Tag::Strikethrough => "~".into(),
            Tag::BlockQuote(_) => "> ".into(),
            Tag::CodeBlock(_) => {
                self.in_code = true;
                format!("{}```\n", self.line_break())
            }
            Tag::List(first) => {
                self.lists.push(first);
                String::new()
            }
            Tag::Item => {
                let indent = "    ".repeat(self.lists.len() - 1);
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                format!(
                    "{}{indent}{} ",
                    self.line_break(),
                    number.map_or("•".into(), |number| format!("{number}."))
                )
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                let url = web_address(&dest_url);
                self.links.push(url.is_some());
                url.map(|url| format!("<{}|", address(&url))).unwrap_or_default()
            }
            _ => String::new(),
        }
    }

    fn close(&mut self, tag: TagEnd) -> &'static str {
        match tag {
            TagEnd::Strong => "*",
            TagEnd::Emphasis => "_",
            TagEnd::Strikethrough => "~",
            TagEnd::Heading(_) => "*\n",
            TagEnd::Paragraph => "\n\n",
            TagEnd::CodeBlock => {
                self.in_code = false;
                "```\n\n"
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() && !self.text.ends_with('\n') { "\n\n" } else { "" }
            }
            TagEnd::Link | TagEnd::Image if self.links.pop() == Some(true) => ">",
            _ => "",
        }
    }

    fn line_break(&self) -> &'static str {
        if self.text.is_empty() || self.text.ends_with('\n') { "" } else { "\n" }
    }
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
    fn markdown_becomes_mrkdwn_and_pings_nobody() {
        let markdown = "# Steps\n**Open** *it* <!channel> [a & b](https://example.com/?a=1&b=2) [x](javascript:x)\n\n\
                        1. One\n   - `a<b`\n2. Two\n\n```sh\nls *\n```";
        let expected = "*Steps*\n*Open* _it_ &lt;!channel&gt; <https://example.com/?a=1&amp;b=2|a &amp; b> x\n\n\
                        1. One\n    • `a&lt;b`\n2. Two\n\n```\nls *\n```";
        assert_eq!(Slack::from_markdown(markdown), expected);
    }

    #[test]
    fn plain_text_stays_plain_and_ids_stay_whole() {
        assert_eq!(
            Slack::escape("*x* jo_b@example.com <@U1>"),
            "\u{200b}*\u{200b}x* jo_b@example.com &lt;@U1&gt;"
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
}
