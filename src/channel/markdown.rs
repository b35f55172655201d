//! Markdown in a platform's own format. What that has no form for, such as a table, becomes lines.

use std::marker::PhantomData;

use pulldown_cmark::{Event, Options, Parser, Tag, TextMergeStream};

use super::markup::Markup;
use crate::wording::web_address;

pub fn render<M: Markup>(markdown: &str) -> String {
    let mut writer = Writer::<M> { text: String::new(), open: vec![], platform: PhantomData };
    let options =
        Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    TextMergeStream::new(Parser::new_ext(markdown, options)).for_each(|event| writer.write(event));
    writer.text.trim().to_owned()
}

struct Writer<'a, M> {
    text: String,
    /// Each open element, and where in `text` its content begins.
    open: Vec<(Tag<'a>, usize)>,
    platform: PhantomData<M>,
}

impl<'a, M: Markup> Writer<'a, M> {
    fn write(&mut self, event: Event<'a>) {
        let piece = match event {
            Event::Text(code) if matches!(self.open.last(), Some((Tag::CodeBlock(_), _))) => {
                code.into_string()
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => M::escape(&text),
            Event::Code(code) => M::code(&code),
            Event::SoftBreak => " ".into(),
            Event::HardBreak => "\n".into(),
            Event::TaskListMarker(done) => if done { "☑ " } else { "☐ " }.into(),
            Event::Start(tag) => {
                let starts_a_line =
                    matches!(tag, Tag::List(_) | Tag::CodeBlock(_) | Tag::BlockQuote(_));
                if starts_a_line && !self.text.ends_with('\n') {
                    self.text.push('\n');
                }
                return self.open.push((tag, self.text.len()));
            }
            Event::End(_) => {
                let Some((tag, start)) = self.open.pop() else { return };
                let content = self.text.split_off(start);
                self.close(tag, &content)
            }
            _ => return,
        };
        self.text += &piece;
    }

    fn close(&mut self, tag: Tag, content: &str) -> String {
        let within = |marker| format!("{marker}{content}{marker}");
        let is_inside = |wanted: fn(&Tag) -> bool| self.open.iter().any(|(tag, _)| wanted(tag));
        let row = content.trim_end_matches(['·', ' ']);
        match tag {
            Tag::Strong if is_inside(|tag| matches!(tag, Tag::Heading { .. } | Tag::TableHead)) => {
                content.into()
            }
            Tag::Strong => within(M::BOLD),
            Tag::Emphasis => within(M::ITALIC),
            Tag::Strikethrough => within(M::STRIKE),
            Tag::Heading { .. } => within(M::BOLD) + "\n",
            Tag::CodeBlock(_) => M::code_block(content.trim_end_matches('\n')) + "\n\n",
            Tag::BlockQuote(_) => format!("> {}\n\n", content.trim().replace('\n', "\n> ")),
            Tag::List(_) if is_inside(|tag| *tag == Tag::Item) => content.into(),
            Tag::Paragraph | Tag::HtmlBlock | Tag::List(_) | Tag::Table(_) => {
                format!("{}\n\n", content.trim_end())
            }
            Tag::Item => format!("{} {}\n", self.bullet(), content.trim_end()),
            Tag::TableCell => format!("{content} · "),
            Tag::TableHead => format!("{0}{row}{0}\n", M::BOLD),
            Tag::TableRow => format!("{row}\n"),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                match web_address(&dest_url) {
                    Some(url) if !content.is_empty() && content != M::escape(&dest_url) => {
                        M::link_to(content, &url)
                    }
                    Some(url) => M::escape(url.as_str()),
                    None => content.into(),
                }
            }
            _ => content.into(),
        }
    }

    fn bullet(&mut self) -> String {
        let depth = self.open.iter().filter(|(tag, _)| *tag == Tag::Item).count();
        let marker = match self.open.last_mut() {
            Some((Tag::List(Some(next)), _)) => format!("{}.", std::mem::replace(next, *next + 1)),
            _ => "•".into(),
        };
        // Nesting that nobody could read must not make the text grow with its square.
        "    ".repeat(depth.min(4)) + &marker
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::channel::{discord::Discord, slack::Slack};

    const MARKDOWN: &str = "#### **Steps**\n**Open** *it* <!channel> <@&1> [a & b](https://example.com/?a=1&b=2) [x](javascript:x)\n\n\
        1. One\n   - `a<b`\n2. Two\n\n```sh\nls *\n```\n\n> a\\\n> b\n\n|Size|Cost|\n|-|-|\n|S|5|";

    #[test]
    fn slack_gets_mrkdwn_that_pings_nobody() {
        let expected = "*Steps*\n*Open* _it_ &lt;!channel&gt; &lt;@&amp;1&gt; <https://example.com/?a=1&amp;b=2|a &amp; b> x\n\n\
            1. One\n    • `a&lt;b`\n2. Two\n\n```\nls *\n```\n\n> a\n> b\n\n*Size · Cost*\nS · 5";
        assert_eq!(render::<Slack>(MARKDOWN), expected);
    }

    #[test]
    fn discord_gets_only_what_it_can_show() {
        let expected = "**Steps**\n**Open** *it* \\<!channel\\> \\<@&1\\> [a & b](<https://example.com/?a=1&b=2>) x\n\n\
            1. One\n    • `a<b`\n2. Two\n\n```\nls *\n```\n\n> a\n> b\n\n**Size · Cost**\nS · 5";
        assert_eq!(render::<Discord>(MARKDOWN), expected);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn no_markdown_pings_on_slack(text in r"(<!here>|<@U1>|\]\(https://a\.b|&lt;|```|\n|1\. |[\[\]()<>|`*_\\!>é -]){0,30}") {
            let rendered = render::<Slack>(&text);
            assert!(!rendered.contains("<!") && !rendered.contains("<@"), "{rendered}");
        }
    }
}
