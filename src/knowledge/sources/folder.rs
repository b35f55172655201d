//! A folder of documents, of which only the changed ones are read again.

use std::{collections::HashMap, fs, path::Path, sync::Arc};

use anyhow::{Context, bail, ensure};
use include_dir::{Dir, include_dir};
use walkdir::{DirEntry, WalkDir};

use super::{Document, Format, withheld};
use crate::knowledge::{Entry, settings::Source};

static SAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/config/sample");
const MAX_FILE_BYTES: u64 = 100 << 20;

/// A folder that is another of `all` the sources is left to that one, so that one for staff can lie in a public one.
pub fn read_folder(
    source: &Source,
    all: &[Source],
    had: &[Arc<Document>],
) -> anyhow::Result<Vec<Arc<Document>>> {
    let Some(root) = &source.path else {
        return Ok(SAMPLE
            .files()
            .filter_map(|file| {
                document(source, file.path(), String::new(), || Ok(file.contents().to_vec()))
            })
            .collect());
    };
    let own =
        root.canonicalize().with_context(|| format!("the knowledge folder {}", root.display()))?;
    ensure!(own.is_dir(), "the knowledge folder {} is a file. Name its folder.", root.display());
    let mut others = vec![];
    for (path, for_staff) in
        all.iter().filter_map(|other| Some((other.path.as_ref()?, other.staff_only)))
    {
        match path.canonicalize() {
            Ok(real) => others.push((real, for_staff)),
            // Under its right name it may lie in this one.
            Err(error) if for_staff && !source.staff_only => bail!(
                "the knowledge folder for staff {}: {error}. Until it is found, no folder is read for customers",
                path.display()
            ),
            Err(_) => {}
        }
    }
    let others: Vec<_> = others
        .into_iter()
        .filter(|(other, for_staff)| {
            if own.starts_with(other) {
                *other == own && *for_staff && !source.staff_only
            } else {
                true
            }
        })
        .collect();
    let is_anothers = |item: &DirEntry| {
        let may_lead_there =
            !others.is_empty() && (item.file_type().is_dir() || item.path_is_symlink());
        may_lead_there
            && item
                .path()
                .canonicalize()
                .is_ok_and(|real| others.iter().any(|(other, _)| real.starts_with(other)))
    };

    let (had, mut documents) =
        (had.iter().map(|old| (old.name.as_str(), old)).collect::<HashMap<_, _>>(), vec![]);
    let items = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for item in
        items.filter_entry(|item| !is_anothers(item) && (item.depth() == 0 || is_published(item)))
    {
        let (item, found) = match item.and_then(|item| item.metadata().map(|found| (item, found))) {
            Ok(both) => both,
            Err(error) => {
                documents.push(Arc::new(Document {
                    source: source.name(),
                    problems: vec![error.to_string()],
                    ..Document::default()
                }));
                continue;
            }
        };
        let path = item.path().strip_prefix(root)?;
        let stamp = format!(
            "{:?} {} {:?}",
            found.modified().ok(),
            found.len(),
            source.base_url.as_ref().map(url::Url::as_str)
        );
        let read = || {
            withheld::doubt(&path.to_string_lossy())?;
            if !source.staff_only {
                withheld::doubt_that_it_is_public(&path.to_string_lossy())?;
            }
            ensure!(found.len() <= MAX_FILE_BYTES, "it is over 100 MiB. Split it.");
            Ok(fs::read(item.path())?)
        };
        // One that failed is tried again, since a permission can change without its stamp.
        match had.get(&*path.to_string_lossy()).filter(|old| {
            old.stamp == stamp && (old.problems.is_empty() || !old.entries.is_empty())
        }) {
            Some(&unchanged) => documents.push(unchanged.clone()),
            None if found.is_file() => documents.extend(document(source, path, stamp, read)),
            None => {}
        }
    }
    Ok(documents)
}

pub fn sample() -> anyhow::Result<Vec<Entry>> {
    Ok(read_folder(&Source::default(), &[], &[])?
        .iter()
        .flat_map(|document| document.entries.clone())
        .collect())
}

fn is_published(item: &DirEntry) -> bool {
    let name = item.file_name().to_string_lossy();
    !name.starts_with(['.', '~']) && !withheld::by_path(&name) && name != "node_modules"
}

/// `None` for a kind of file that Baton does not read.
fn document(
    source: &Source,
    path: &Path,
    stamp: String,
    read: impl FnOnce() -> anyhow::Result<Vec<u8>>,
) -> Option<Arc<Document>> {
    let ending = path.extension()?.to_str()?;
    let mut document = Document {
        source: source.name(),
        name: path.to_string_lossy().into_owned(),
        stamp,
        ..Document::default()
    };
    if ["doc", "docx", "odt", "xls", "ods", "rtf"].contains(&ending.to_lowercase().as_str()) {
        document.fail(&anyhow::anyhow!(
            "Baton does not read this kind of file. Save it as PDF, HTML or xlsx."
        ));
        return Some(Arc::new(document));
    }
    let format: Format = ending.parse().ok()?;
    let id = path
        .with_extension("")
        .iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/");
    match read() {
        Ok(bytes) => document.read(&id, format, &bytes),
        Err(error) => document.fail(&error),
    }
    if let (Some(mut url), [article]) = (source.base_url.clone(), &mut document.entries[..])
        && article.is_an_article()
    {
        // Sites serve Markdown as pages without the ending, and all else as it is.
        let page = if matches!(format, Format::Markdown | Format::Mdx) {
            id
        } else {
            format!("{id}.{ending}")
        };
        url.path_segments_mut()
            .iter_mut()
            .for_each(|path| _ = path.pop_if_empty().extend(page.split('/')));
        article.publish_at(&url);
    }
    Some(Arc::new(document))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_loads_whole() {
        let documents = read_folder(&Source::default(), &[], &[]).unwrap();
        assert!(documents.iter().all(|document| document.problems.is_empty()));
        assert!(documents.iter().map(|document| document.entries.len()).sum::<usize>() >= 30);
    }

    #[test]
    fn what_cannot_be_read_is_named_and_what_is_not_for_customers_is_left_out() {
        let root = tempfile::tempdir().unwrap();
        let good = r#"{"id":"a","questions":["Q?"],"answer":"A."}"#;
        let write = |name: &str, bytes: &[u8]| {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), bytes).unwrap();
        };
        write("faq.jsonl", format!("\u{feff}{good}\r\n\r\n{{\"id\":\"b\"}}\r\n").as_bytes());
        write("help/Gift cards.MD", b"# Gifts\rText.");
        write("latin.md", b"caf\xe9");
        write("scan.pdf", b"%PDF-1.7");
        for hidden in [".secret.md", "_drafts/a.md", "b.draft.md", "staff/c.md", "~$faq.xlsx"] {
            write(hidden, b"Hidden.");
        }
        write("soon.md", b"---\nDraft: True\n---\nHidden.");

        let public = Source {
            path: Some(root.path().into()),
            base_url: "https://example.com/docs/".parse().ok(),
            ..Source::default()
        };
        let for_staff =
            Source { path: Some(root.path().join("staff")), staff_only: true, ..Source::default() };
        let documents = read_folder(&public, &[public.clone(), for_staff], &[]).unwrap();
        let found: Vec<_> =
            documents.iter().flat_map(|d| &d.entries).map(|e| (&*e.id, e.url.as_deref())).collect();
        assert_eq!(
            found,
            [("a", None), ("help/Gift cards", Some("https://example.com/docs/help/Gift%20cards"))]
        );
        let problems: Vec<_> = documents.iter().flat_map(|document| &document.problems).collect();
        assert_eq!(
            problems[..2],
            [
                "faq.jsonl, line 3: it has no \"answer\"",
                "latin.md: it is not UTF-8. Save it as UTF-8."
            ]
        );
        assert!(problems[2].starts_with("scan.pdf: it is not a PDF"));

        let misnamed = Source { path: Some("staff".into()), staff_only: true, ..Source::default() };
        assert!(read_folder(&public, &[misnamed], &[]).is_err());

        let again = read_folder(&public, &[], &documents).unwrap();
        assert!(Arc::ptr_eq(&again[0], &documents[0]));
    }
}
