//! Cuts a Markdown article into passages at its headings.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use text_splitter::MarkdownSplitter;

use super::{Entry, Passage};
use crate::pattern;

/// About what the embedding model reads of a text.
const PASSAGE_CHARS: usize = 1000;

pattern!(
    /// Readers of the rendered page never see these, so neither may customers.
    COMMENT = r"(?s)<!--.*?-->"
);

struct Heading {
    level: HeadingLevel,
    text: String,
    span: Range<usize>,
}

/// `None` if the article has no text under its headings.
pub fn entry(id: &str, source: &str) -> Option<Entry> {
    let source = COMMENT.replace_all(source, "");
    let (body_start, headings) = outline(&source);
    let top = headings.first().filter(|heading| heading.level == HeadingLevel::H1);
    let title = top.map_or_else(|| title_from(id), |heading| heading.text.clone());

    let starts = [(None, body_start)].into_iter();
    let starts = starts.chain(headings.iter().map(|h| (Some(&h.text), h.span.end)));
    let ends = headings.iter().map(|heading| heading.span.start).chain([source.len()]);
    let splitter = MarkdownSplitter::new(PASSAGE_CHARS);
    let mut passages = vec![];
    for ((heading, start), end) in starts.zip(ends) {
        let heading = heading.filter(|heading| **heading != title);
        let chunks = splitter.chunks(&source[start..end]);
        passages
            .extend(chunks.map(|text| Passage { heading: heading.cloned(), text: text.into() }));
    }
    let entry = Entry { id: id.to_owned(), title, url: None, questions: vec![], passages };
    (!entry.passages.is_empty()).then_some(entry)
}

/// Where the front matter ends, and the headings after it.
fn outline(source: &str) -> (usize, Vec<Heading>) {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let (mut body_start, mut headings, mut open) = (0, vec![], None);
    for (event, span) in Parser::new_ext(source, options).into_offset_iter() {
        match event {
            Event::End(TagEnd::MetadataBlock(_)) if span.start == 0 => body_start = span.end,
            Event::Start(Tag::Heading { level, .. }) => {
                open = Some(Heading { level, text: String::new(), span });
            }
            Event::Text(text) | Event::Code(text) => {
                if let Some(heading) = &mut open {
                    heading.text.push_str(&text);
                }
            }
            Event::End(TagEnd::Heading(_)) => headings.extend(open.take()),
            _ => {}
        }
    }
    (body_start, headings)
}

fn title_from(id: &str) -> String {
    id.rsplit('/').next().unwrap_or(id).replace(['-', '_'], " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_follow_headings_and_leave_out_what_readers_cannot_see() {
        let source = "---\nowner: ops\n---\n# Returns\nIntro.<!-- internal -->\n\n\
                      ## By `post`\n```\n# not a heading\n```\n## Empty\n";
        let entry = entry("help/returns", source).unwrap();
        let passages: Vec<_> =
            entry.passages.iter().map(|p| (p.heading.as_deref(), &*p.text)).collect();
        assert_eq!(entry.title, "Returns");
        assert_eq!(passages, [(None, "Intro."), (Some("By post"), "```\n# not a heading\n```")]);
    }

    #[test]
    fn an_untitled_article_is_named_after_its_file() {
        assert_eq!(entry("help/gift-cards", "Text.").unwrap().title, "gift cards");
    }
}
