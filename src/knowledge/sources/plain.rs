//! Documents without headings to go by: plain text, and PDFs.

use anyhow::Context;
use text_splitter::TextSplitter;

use super::{article, markdown::PASSAGE_CHARS};
use crate::{
    knowledge::{Entry, Passage},
    pattern,
};

pattern!(MARKUP = r"[\\`*<>\[\]~|]|(?m:^[ \t]*#)|(?-u:\b)_");
pattern!(INDENT = r"(?m)^[ \t]+|[ \t]+$");

pub fn text(id: &str, text: &str, title: Option<String>) -> anyhow::Result<Entry> {
    article(id, title, passages(text, None))
}

pub fn pdf(id: &str, bytes: &[u8]) -> anyhow::Result<Entry> {
    let pages = pdf_extract::extract_text_from_mem_by_pages(bytes)
        .context("it is not a PDF that can be read")?;
    let passages =
        (1..).zip(pages).flat_map(|(number, page)| passages(&page, Some(format!("page={number}"))));
    article(id, None, passages.collect()).context("if it is a scan, run text recognition on it")
}

/// Passages are Markdown, so what only looks like it is escaped. Each paragraph long enough to answer is its own.
fn passages(text: &str, anchor: Option<String>) -> Vec<Passage> {
    let text = INDENT.replace_all(text, "");
    let splitter = TextSplitter::new(PASSAGE_CHARS / 8..PASSAGE_CHARS);
    let passage = |chunk| Passage {
        anchor: anchor.clone(),
        ..Passage::plain(MARKUP.replace_all(chunk, r"\$0").into_owned())
    };
    splitter.chunks(&text).map(passage).collect()
}
