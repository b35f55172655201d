//! Tables of questions: with their answers, or with the entries that should answer them.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, anyhow, ensure};

use super::{
    Format,
    table::{self, Column, Row},
    withheld,
};
use crate::{
    knowledge::{Entry, Labelled, Passage},
    pattern,
};

pattern!(
    /// Unrelated questions share such an answer.
    YES_OR_NO = r"(?i)^(?:yes|no|s[ií]|sim|não|oui|non|ja|nein|نعم|لا)(?:\W+\w+){0,4}\W*$"
);

const FAQ: [Column; 8] = [
    &["question", "q", "pregunta", "pergunta", "frage", "fragen", "domanda", "السؤال"],
    &[
        "answer",
        "a",
        "reply",
        "response",
        "respuesta",
        "resposta",
        "réponse",
        "antwort",
        "risposta",
        "الجواب",
    ],
    &["id"],
    &["title"],
    &["url", "link"],
    &["status", "state", "visibility", "audience", "access"],
    &["published", "publish", "public", "visible"],
    &withheld::WORDS,
];
const LABELS: [Column; 2] = [&["text", "question"], &["expect", "expected", "entry"]];

/// Rows with one id, or with no id and one answer and link, are one entry. `skip` is told of each row that is none.
pub fn entries(
    file: &str,
    format: Format,
    bytes: &[u8],
    skip: &mut dyn FnMut(usize, &str),
) -> anyhow::Result<Vec<Entry>> {
    let rows = table::rows(format, bytes, &FAQ)?;
    if let [Row { line, cells: Err(cause) }, ..] = &rows[..] {
        ensure!(rows.iter().any(|row| row.cells.is_ok()), "line {line}: {cause}");
    }
    let (mut entries, mut positions) = (Vec::<Entry>::new(), HashMap::new());
    for Row { line, cells } in rows {
        let (key, entry) = match cells.and_then(|cells| entry(file, cells)) {
            Ok(Some(keyed)) => keyed,
            Ok(None) => continue,
            Err(cause) => {
                skip(line, &cause);
                continue;
            }
        };
        let position = *positions.entry(key).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(first) if first.passages != entry.passages => {
                skip(line, &format!("the id {:?} is taken", entry.id))
            }
            Some(first) => first.add_questions(entry.questions),
            None => entries.push(entry),
        }
    }
    Ok(entries)
}

/// With what tells it from the table's other entries. `None` for a draft.
fn entry(
    file: &str,
    mut cells: HashMap<&str, Vec<String>>,
) -> Result<Option<(String, Entry)>, String> {
    let questions = cells.remove("question").unwrap_or_default();
    let [answer, id, title, url] = ["answer", "id", "title", "url"]
        .map(|name| cells.remove(name).and_then(|cells| cells.into_iter().next()));
    if cells.iter().any(|(name, values)| values.iter().any(|value| withheld::by_field(name, value)))
    {
        return Ok(None);
    }
    let answer = answer.ok_or("the answer is empty")?;
    let questions: Vec<_> = questions
        .iter()
        .flat_map(|cell| cell.lines())
        .map(str::to_owned)
        .chain(title.clone())
        .collect();
    let title =
        title.or_else(|| questions.first().cloned()).ok_or("it has no question or title")?;
    let key = id.clone().unwrap_or_else(|| match YES_OR_NO.is_match(&answer) {
        true => format!("{title}\n{answer}"),
        false => format!("{answer}\n{url:?}"),
    });
    let id = id.unwrap_or_else(|| format!("{file}/{}", slug::slugify(&title)));
    let mut entry =
        Entry { id, title, url, questions: vec![], passages: vec![Passage::plain(answer)] };
    entry.add_questions(questions);
    Ok(Some((key, entry)))
}

/// A file of `text` and `expect`, which is empty or null where nothing should answer.
pub fn labelled_questions(path: &Path) -> anyhow::Result<Vec<(usize, Labelled)>> {
    let format = path
        .extension()
        .and_then(|ending| ending.to_str()?.parse().ok())
        .filter(|format| matches!(format, Format::Separated | Format::Xlsx));
    let labelled = |Row { line, cells }| {
        let mut cells = cells.map_err(|cause| anyhow!("line {line}: {cause}"))?;
        let [text, expect] =
            ["text", "expect"].map(|name| cells.remove(name).and_then(|mut cells| cells.pop()));
        let expect = expect.filter(|id| !id.eq_ignore_ascii_case("null"));
        Ok((
            line,
            Labelled {
                text: text.with_context(|| format!("line {line}: its text is empty"))?,
                expect,
            },
        ))
    };
    let read = || {
        table::rows(format.unwrap_or(Format::Jsonl), &std::fs::read(path)?, &LABELS)?
            .into_iter()
            .map(labelled)
            .collect::<anyhow::Result<Vec<_>>>()
    };
    let rows = read().with_context(|| path.display().to_string())?;
    ensure!(!rows.is_empty(), "{} holds no questions", path.display());
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(format: Format, text: &str) -> (Vec<Entry>, Vec<String>) {
        let mut skipped = vec![];
        (
            entries("faq", format, text.as_bytes(), &mut |line, cause| {
                skipped.push(format!("{line}: {cause}"))
            })
            .unwrap(),
            skipped,
        )
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let clean = read(
            Format::Jsonl,
            r#"{"questions":["Is it free?","Does it cost?"],"answer":"Free, always."}"#,
        );
        assert_eq!((clean.0[0].id.as_str(), clean.0[0].questions.len()), ("faq/is-it-free", 2));
        for saved in [
            "question,answer\nIs it free?,\"Free, always.\"\nDoes it cost?,\"Free, always.\"",
            "\u{feff}Our FAQ;;\r\n;;\r\n QUESTION 1;Question 2;Answer \r\n\r\nIs it free?;Does it cost?; Free, always.\r\n;;\r\n",
            "Status\tAnswer\tQuestions\nlive\tFree, always.\t\"Is it free?\nDoes it cost?\"\nDraft\tNo.\tReally?",
        ] {
            assert_eq!(read(Format::Separated, saved), clean, "{saved}");
        }
    }

    #[test]
    fn no_row_for_staff_gets_through_under_another_heading_or_in_an_open_quote() {
        let table = "question,answer,Internal only\nA?,Yes.,\nB?,Yes.,\nC?,Secret,x\nD?,\"Open,\nE?,Secret,x";
        let (entries, skipped) = read(Format::Separated, table);
        assert_eq!(entries.iter().map(|entry| &entry.title).collect::<Vec<_>>(), ["A?", "B?"]);
        assert!(skipped[0].starts_with("5: a quote is never closed"), "{skipped:?}");
    }

    #[test]
    fn a_row_that_would_be_misread_is_named() {
        let (entries, skipped) = read(
            Format::Separated,
            "id,question,answer\na,Q?,A.\na,R?,B.\nb,S?,\nc,T?,Yes, always.",
        );
        assert_eq!(
            (entries.len(), &skipped[..2]),
            (1, &["3: the id \"a\" is taken".to_owned(), "4: the answer is empty".into()][..])
        );
        assert!(skipped[2].starts_with("5: it has more cells"));
    }
}
