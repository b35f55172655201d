//! Documents without headings to go by: plain text, and PDFs.

use anyhow::Context;
use text_splitter::TextSplitter;

use super::{article, markdown::PASSAGE_CHARS};
use crate::{
    knowledge::{Entry, Passage},
    pattern,
};

/// In characters. A shorter line ended by choice, as a heading does.
const FULL_LINE: usize = 70;

pattern!(MARKUP = r"[\\`*<>\[\]~|]|(?m:^[ \t]*#)|(?-u:\b)_");
pattern!(INDENT = r"(?m)^[ \t]+|[ \t]+$");

pub fn text(id: &str, text: &str, title: Option<String>) -> anyhow::Result<Entry> {
    article(id, title, passages(text, None))
}

pub fn pdf(id: &str, bytes: &[u8]) -> anyhow::Result<Entry> {
    let pages = pdf_extract::extract_text_from_mem_by_pages(bytes)
        .context("it is not a PDF that can be read")?;
    let passages = (1..)
        .zip(pages)
        .flat_map(|(number, page)| passages(&unwrapped(&page), Some(format!("page={number}"))));
    article(id, None, passages.collect()).context("if it is a scan, run text recognition on it")
}

/// A PDF has lines and no paragraphs, so one that breaks off in mid-sentence is joined to the next.
fn unwrapped(page: &str) -> String {
    let lines: Vec<_> = page.lines().map(str::trim).collect();
    let (mut text, mut last) = (String::new(), "");
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let breaks_off = last.ends_with(|end: char| end.is_alphanumeric() || end == ',');
        // A heading has no full stop, and a table's row or an address does not end in a word.
        let is_prose = last.chars().count() >= FULL_LINE
            && last.rsplit(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic))
            && line.contains(['.', ',']);
        text += match breaks_off && (is_prose || line.starts_with(char::is_lowercase)) {
            true => " ",
            false if at > 0 && lines[at - 1].is_empty() => "\n\n",
            false => "\n",
        };
        text += line;
        last = line;
    }
    text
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_heading_or_a_tables_row_stays_apart() {
        let long = "Standard delivery to any address on the mainland, within five working days";
        for page in [format!("{long}\n\nReturns"), format!("{long} 4\n24 hour courier, tracked 12")]
        {
            assert_eq!(super::unwrapped(&page).trim(), page);
        }
    }

    #[test]
    fn a_sentence_that_a_pdf_wraps_stays_whole() {
        let full =
            "All grinders carry a warranty of two years. To claim, send your serial number to";
        let page =
            format!("Warranty\n\n{full}\n\nLeeds, with\n\nyour receipt.\n\nReturns\n- Unused");
        assert_eq!(
            super::unwrapped(&page).trim(),
            format!("Warranty\n\n{full} Leeds, with your receipt.\n\nReturns\n- Unused")
        );
    }
}
