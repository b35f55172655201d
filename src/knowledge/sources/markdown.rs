//! Cuts a Markdown article into passages at its headings.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use text_splitter::MarkdownSplitter;

use super::html;
use crate::{
    knowledge::{Entry, Passage},
    pattern,
};

/// About what the embedding model reads of a text.
pub const PASSAGE_CHARS: usize = 1000;

pattern!(
    /// Readers of the rendered page never see these, so neither may customers.
    COMMENT = r"(?s)<!--.*?-->|\{%-?\s*comment\s*-?%\}.*?\{%-?\s*endcomment\s*-?%\}|(?m:^ {0,3}\[[^\]\n]*\]: *(?:#|<>)(?: [^\n]*)?$)"
);

pattern!(TAG = r"<(?<closes>/)?(?<name>[A-Za-z]+)(?:\s[^<>]*)?>");

struct Heading {
    level: HeadingLevel,
    text: String,
    id: Option<String>,
    span: Range<usize>,
}

/// `title` is for one that does not open with a top heading.
pub fn article(id: &str, source: &str, title: Option<String>) -> anyhow::Result<Entry> {
    let source = with_inline_links(&without_hidden_html(&COMMENT.replace_all(source, "")));
    let headings = outline(&source);
    let top = headings.first().filter(|heading| heading.level == HeadingLevel::H1);
    let title = top.map(|heading| heading.text.clone()).or(title);

    let starts = [(None, 0)]
        .into_iter()
        .chain(headings.iter().map(|heading| (Some(heading), heading.span.end)));
    let ends = headings.iter().map(|heading| heading.span.start).chain([source.len()]);
    let splitter = MarkdownSplitter::new(PASSAGE_CHARS);
    let mut passages = vec![];
    for ((heading, start), end) in starts.zip(ends) {
        let heading = heading
            .filter(|heading| !heading.text.is_empty() && Some(&heading.text) != title.as_ref());
        let anchor =
            heading.map(|heading| heading.id.clone().unwrap_or_else(|| anchor(&heading.text)));
        let passage = |text: &str| Passage {
            heading: heading.map(|heading| heading.text.clone()),
            anchor: anchor.clone(),
            text: text.into(),
        };
        passages.extend(splitter.chunks(&source[start..end]).map(passage));
    }
    super::article(id, title, passages)
}

/// An element that is never closed hides all that follows, as it does in a browser.
fn without_hidden_html(source: &str) -> String {
    let (mut shown, mut copied, mut hiding) = (String::new(), 0, None);
    let raw = Parser::new(source).into_offset_iter().filter_map(|(event, span)| {
        matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)).then_some(span)
    });
    let tags = raw.flat_map(|span| {
        TAG.captures_iter(&source[span.clone()]).map(move |found| (span.start, found))
    });
    for (offset, found) in tags {
        let (tag, Some(name)) = (found.get_match(), found.name("name")) else { continue };
        let step = if found.name("closes").is_some() { -1 } else { 1 };
        match &mut hiding {
            None if html::hides_its_content(tag.as_str()) => {
                shown += &source[copied..offset + tag.start()];
                hiding = Some((name.as_str(), 1));
            }
            Some((hidden, depth)) if hidden.eq_ignore_ascii_case(name.as_str()) => {
                *depth += step;
                if *depth == 0 {
                    (copied, hiding) = (offset + tag.end(), None);
                }
            }
            _ => {}
        }
    }
    shown + if hiding.is_some() { "" } else { &source[copied..] }
}

/// A passage is quoted without the foot of its page, where a link's address may be.
fn with_inline_links(source: &str) -> String {
    let mut events = Parser::new(source).into_offset_iter();
    let mut edits: Vec<_> = events
        .reference_definitions()
        .iter()
        .map(|(_, found)| (found.span.clone(), String::new()))
        .collect();
    for (event, span) in &mut events {
        if let Event::Start(Tag::Link {
            link_type: link_type @ (LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut),
            dest_url,
            ..
        }) = event
        {
            let label = source[span.clone()]
                .rfind("][")
                .filter(|_| link_type == LinkType::Reference)
                .map_or(span.end, |at| span.start + at + 1);
            let end = span.end + if source[span.end..].starts_with("[]") { 2 } else { 0 };
            edits.push((label..end, format!("({})", dest_url.replace(' ', "%20"))));
        }
    }
    edits.sort_by_key(|(span, _)| span.start);
    let (mut inlined, mut copied) = (String::new(), 0);
    for (span, text) in edits {
        inlined.extend([&source[copied.min(span.start)..span.start], &text]);
        copied = span.end;
    }
    inlined + &source[copied..]
}

fn outline(source: &str) -> Vec<Heading> {
    let (mut headings, mut open) = (vec![], None);
    for (event, span) in
        Parser::new_ext(source, Options::ENABLE_HEADING_ATTRIBUTES).into_offset_iter()
    {
        match event {
            Event::Start(Tag::Heading { level, id, .. }) => {
                open = Some(Heading {
                    level,
                    text: String::new(),
                    id: id.map(|id| id.into_string()),
                    span,
                })
            }
            Event::Text(text) | Event::Code(text) => {
                open.iter_mut().for_each(|heading| heading.text.push_str(&text))
            }
            Event::End(TagEnd::Heading(_)) => headings.extend(open.take()),
            _ => {}
        }
    }
    // Sites end a heading with a sign that links to it.
    headings.iter_mut().for_each(|heading| {
        heading.text =
            heading.text.trim_end_matches(['¶', '\u{200b}', ' ']).trim_end_matches(" #").to_owned()
    });
    headings
}

/// As GitHub and most site generators make it.
fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(' ', "-")
        .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: &str, source: &str) -> Entry {
        article(id, source, None).unwrap()
    }

    #[test]
    fn passages_follow_headings_and_leave_out_what_readers_cannot_see() {
        let source = "# Returns\nIntro.<!-- internal -->\n\n\
                      ## By `post`\n```\n# not a heading\n```\n## Empty\n";
        let entry = entry("help/returns", source);
        let passages: Vec<_> =
            entry.passages.iter().map(|p| (p.heading.as_deref(), &*p.text)).collect();
        assert_eq!(entry.title, "Returns");
        assert_eq!(passages, [(None, "Intro."), (Some("By post"), "```\n# not a heading\n```")]);
    }

    #[test]
    fn links_keep_their_address_and_comments_of_any_kind_go() {
        let source = "See [the form][f] or [f].{% comment %}Secret{% endcomment %}\n\n[//]: # (Secret)\n[f]: /form";
        assert_eq!(entry("a", source).passages[0].text, "See [the form](/form) or [f](/form).");
    }

    #[test]
    fn an_untitled_article_is_named_after_its_file() {
        assert_eq!(entry("help/gift-cards", "Text.").title, "gift cards");
    }

    #[test]
    fn a_tag_that_is_only_shown_hides_nothing() {
        for source in [
            "Add a \\<script> tag.",
            "Add:\n\n~~~\n<script src=a></script>\n~~~",
            "Add:\n\n    <style>",
        ] {
            assert_eq!(entry("a", source).passages[0].text, source);
        }
    }

    #[test]
    fn html_that_a_browser_would_hide_goes() {
        let source = "A <div hidden><div>x</div>x</div>b <span style='display: none'>x</span>`<p hidden>` <img hidden><b>c</b>";
        assert_eq!(entry("a", source).passages[0].text, "A b `<p hidden>` <img hidden><b>c</b>");
    }
}
