//! Reads a folder of documents. A file that cannot be read is reported, and the rest still loads.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Context, ensure};
use include_dir::{Dir, include_dir};
use url::Url;
use walkdir::WalkDir;

use super::{Entry, faq, markdown};

static SAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/config/sample");

#[derive(Default)]
pub struct Library {
    pub entries: Vec<Entry>,
    /// Each names a file, a line where there is one, and the cause.
    pub problems: Vec<String>,
    ids: HashSet<String>,
}

pub fn sample() -> Library {
    let mut library = Library::default();
    for file in SAMPLE.files() {
        library.add_file(file.path(), || Ok(file.contents().to_vec()));
    }
    library
}

pub fn folder(root: &Path) -> anyhow::Result<Library> {
    let found = fs::metadata(root).with_context(|| format!("knowledge.path {}", root.display()))?;
    ensure!(found.is_dir(), "knowledge.path {} is a file. Name its folder.", root.display());
    let visible = |item: &walkdir::DirEntry| {
        item.depth() == 0 || !item.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut library = Library::default();
    let items = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for item in items.into_iter().filter_entry(visible) {
        match item {
            Ok(item) if item.file_type().is_file() => {
                library.add_file(item.path().strip_prefix(root)?, || fs::read(item.path()));
            }
            Ok(_) => {}
            Err(error) => library.problems.push(error.to_string()),
        }
    }
    Ok(library)
}

impl Library {
    /// Links each article to the page that has its id as the path under `base`.
    pub fn link_articles(&mut self, base: &Url) {
        for entry in self.entries.iter_mut().filter(|entry| entry.questions.is_empty()) {
            let mut url = base.clone();
            if let Ok(mut path) = url.path_segments_mut() {
                path.pop_if_empty().extend(entry.id.split('/'));
            }
            entry.url.get_or_insert(url.into());
        }
    }

    fn add_file(&mut self, path: &Path, read: impl FnOnce() -> std::io::Result<Vec<u8>>) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let parse = match name.rsplit_once('.') {
            Some(("faq", "jsonl")) => Self::add_faq,
            Some((_, "md" | "markdown")) => Self::add_article,
            _ => return,
        };
        match read().map_err(anyhow::Error::from).and_then(|bytes| decode(&bytes)) {
            Ok(text) => parse(self, path, &text),
            Err(error) => self.problems.push(format!("{}: {error}", path.display())),
        }
    }

    fn add_faq(&mut self, path: &Path, text: &str) {
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            self.add(&format!("{}, line {number}", path.display()), faq::entry(line));
        }
    }

    fn add_article(&mut self, path: &Path, text: &str) {
        let stem = path.with_extension("");
        let id = stem.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        self.add(&path.display().to_string(), markdown::entry(&id, text).context("it has no text"));
    }

    fn add(&mut self, place: &str, entry: anyhow::Result<Entry>) {
        match entry {
            Ok(entry) if self.ids.insert(entry.id.clone()) => self.entries.push(entry),
            Ok(entry) => self.problems.push(format!("{place}: the id {:?} is taken", entry.id)),
            Err(error) => self.problems.push(format!("{place}: {error}")),
        }
    }
}

fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed, "it is not UTF-8. Save it as UTF-8.");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_loads_whole() {
        let library = sample();
        assert_eq!(library.problems, [""; 0]);
        assert!(library.entries.len() >= 30);
    }

    #[test]
    fn bad_lines_and_files_are_named_and_the_rest_loads() {
        let root = tempfile::tempdir().unwrap();
        let good = r#"{"id":"a","questions":["Q?"],"answer":"A."}"#;
        let write = |name: &str, bytes: &[u8]| fs::write(root.path().join(name), bytes).unwrap();
        fs::create_dir(root.path().join("help")).unwrap();
        write("faq.jsonl", format!("\u{feff}{good}\r\n\r\n{{\"id\":\"b\"}}\r\n{good}").as_bytes());
        write("help/Gift cards.MD", b"# Gifts\rText.");
        write("latin.md", b"caf\xe9");
        write(".secret.md", b"Hidden.");

        let mut library = folder(root.path()).unwrap();
        library.link_articles(&"https://example.com/docs/".parse().unwrap());
        let found: Vec<_> = library.entries.iter().map(|e| (&*e.id, e.url.as_deref())).collect();
        let link = Some("https://example.com/docs/help/Gift%20cards");
        assert_eq!(found, [("a", None), ("help/Gift cards", link)]);
        let problems = [
            "faq.jsonl, line 3: missing field `answer` at line 1 column 10",
            "faq.jsonl, line 4: the id \"a\" is taken",
            "latin.md: it is not UTF-8. Save it as UTF-8.",
        ];
        assert_eq!(library.problems, problems);
    }
}
