//! The bot's Markdown as HTML that can do nothing but format text and link to web pages.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd, html};

use crate::wording::web_address;

pub fn to_html(markdown: &str) -> String {
    let mut open_links = vec![];
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let events = parser.filter_map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => Some(Event::Text(raw)),
        // An image would make the customer's browser call an address that a document chose.
        Event::Start(
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id },
        ) => {
            let safe = link_type == LinkType::Email || web_address(&dest_url).is_some();
            open_links.push(safe);
            safe.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            open_links.pop()?.then_some(Event::End(TagEnd::Link))
        }
        other => Some(other),
    });
    let mut rendered = String::new();
    html::push_html(&mut rendered, events);
    rendered
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formatting_and_web_links_get_through() {
        let html = to_html("**a** <img src=x> [b](javascript:x) ![c](https://example.com/c.png)");
        let expected = "<p><strong>a</strong> &lt;img src=x&gt; b <a href=\"https://example.com/c.png\">c</a></p>\n";
        assert_eq!(html, expected);
    }
}
