//! Reads documents into entries. One that cannot be read is reported, and the rest still load.

mod faq;
mod folder;
mod front_matter;
mod html;
mod markdown;
mod mdx;
mod plain;
mod site;
mod table;
mod withheld;
mod workbook;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, ensure};
pub use faq::labelled_questions;
pub use folder::{read_folder, sample};
use serde::{Deserialize, Serialize};
pub use site::{crawl, keep_for_staff};

use super::Entry;

/// One file or page.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub source: String,
    pub name: String,
    /// While this stays the same, it is not read again.
    pub stamp: String,
    pub entries: Vec<Entry>,
    pub problems: Vec<String>,
    /// The pages of its site that it leads to.
    pub links: Vec<String>,
}

impl Eq for Document {}

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Format {
    #[strum(serialize = "md", serialize = "markdown")]
    Markdown,
    Mdx,
    #[strum(serialize = "html", serialize = "htm")]
    Html,
    #[strum(serialize = "txt")]
    Text,
    Pdf,
    #[strum(serialize = "csv", serialize = "tsv")]
    Separated,
    Xlsx,
    Jsonl,
}

impl Document {
    /// `id` is for the entry that an article makes, and leads the ids of a table that has none.
    fn read(&mut self, id: &str, format: Format, bytes: &[u8]) {
        let parse = || match format {
            Format::Markdown | Format::Mdx | Format::Html | Format::Text => {
                let source = decode(bytes)?;
                let Some((title, text)) = front_matter::split(&source) else { return Ok(vec![]) };
                Ok(match format {
                    Format::Html => Vec::from_iter(html::entry(id, text)?),
                    Format::Text => vec![plain::text(id, text, title)?],
                    Format::Mdx => vec![markdown::article(id, &mdx::as_markdown(text), title)?],
                    _ => vec![markdown::article(id, text, title)?],
                })
            }
            Format::Pdf => Ok(vec![plain::pdf(id, bytes)?]),
            Format::Separated | Format::Xlsx | Format::Jsonl => {
                faq::entries(id, format, bytes, &mut |line, cause| {
                    self.problems.push(format!("{}, line {line}: {cause}", self.name))
                })
            }
        };
        // The libraries that read PDFs and spreadsheets panic on some damaged ones.
        match catch_unwind(AssertUnwindSafe(parse))
            .unwrap_or_else(|_| Err(anyhow::anyhow!("it is damaged")))
        {
            Ok(entries) => self.entries = entries,
            Err(error) => self.fail(&error),
        }
    }

    fn fail(&mut self, cause: &anyhow::Error) {
        self.problems.push(format!("{}: {cause:#}", self.name));
    }
}

fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not UTF-8. Save it as UTF-8.");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn article(
    id: &str,
    title: Option<String>,
    passages: Vec<super::Passage>,
) -> anyhow::Result<Entry> {
    let title =
        title.unwrap_or_else(|| id.rsplit('/').next().unwrap_or(id).replace(['-', '_'], " "));
    let entry = Entry { id: id.to_owned(), title, url: None, questions: vec![], passages };
    Some(entry).filter(|entry| !entry.passages.is_empty()).context("it has no text")
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_file_gives_whole_entries_or_a_named_problem(
            text in r#"(question,answer\n|\{"question":"a","answer":"b"\}|---\n|# |<h2 id=a>|<!--|<Note|```|[,;"\n\r\t{}>é ]|word){0,24}"#
        ) {
            for format in [Format::Markdown, Format::Mdx, Format::Html, Format::Text, Format::Separated, Format::Jsonl] {
                let mut document = Document::default();
                document.read("a", format, text.as_bytes());
                assert!(document.entries.iter().all(|entry| !entry.passages.is_empty()));
                assert!(document.problems.iter().all(|problem| !problem.contains("damaged")));
            }
        }
    }
}
