//! Rows with named columns, from CSV, TSV, xlsx or JSON lines, as people save them.

use std::collections::HashMap;

use anyhow::Context;
use serde_json::Value;

use super::{Format, decode, withheld, workbook::sheets};

/// How far down a header may be, below titles and notes.
const HEADER_WITHIN: usize = 50;

/// A column's own name, and then the other names that people give it.
pub type Column = &'static [&'static str];

pub struct Row {
    pub line: usize,
    /// For each column by its own name, the cells that have text. The error is why the line is no row.
    pub cells: Result<HashMap<&'static str, Vec<String>>, String>,
}

/// The first two columns must be there.
pub fn rows(format: Format, bytes: &[u8], columns: &[Column]) -> anyhow::Result<Vec<Row>> {
    let found: Vec<_> = match format {
        Format::Jsonl => return Ok(json_lines(&decode(bytes)?, columns)),
        Format::Xlsx => {
            sheets(bytes)?.into_iter().filter_map(|sheet| below_header(sheet, columns)).collect()
        }
        _ => {
            let text = decode(bytes)?;
            Vec::from_iter(
                [b',', b';', b'\t', b'|']
                    .into_iter()
                    .find_map(|separator| below_header(separated(&text, separator), columns)),
            )
        }
    };
    let missing = || {
        format!("it has no header row with the columns {:?} and {:?}", columns[0][0], columns[1][0])
    };
    found
        .into_iter()
        .reduce(|mut all, more| {
            all.extend(more);
            all
        })
        .with_context(missing)
}

/// Each line's number, its cells, and any reason why it must not be used.
pub type Grid = Vec<(usize, Vec<String>, Option<&'static str>)>;

const UNCLOSED: &str = "a quote is never closed, so the lines that follow it were skipped too";

fn separated(text: &str, separator: u8) -> Grid {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let (mut grid, mut record) = (vec![], csv::StringRecord::new());
    while let (Ok(true), Some(start)) = (reader.read_record(&mut record), record.position()) {
        let typed = &text.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
        let runs_on = record.iter().any(|cell| cell.trim_end().contains('\n'))
            && typed.iter().filter(|byte| **byte == b'"').count() % 2 == 1;
        grid.push((
            start.line() as usize,
            record.iter().map(str::to_owned).collect(),
            runs_on.then_some(UNCLOSED),
        ));
    }
    grid
}

fn below_header(grid: Grid, columns: &[Column]) -> Option<Vec<Row>> {
    let named =
        |cells: &[String]| cells.iter().map(|cell| column(cell, columns)).collect::<Vec<_>>();
    let is_header = |cells: &[String]| {
        columns[..2].iter().all(|needed| named(cells).contains(&Some(needed[0])))
    };
    let headings = grid
        .iter()
        .take(HEADER_WITHIN)
        .map(|(_, cells, _)| cells)
        .find(|cells| is_header(cells))?
        .clone();
    let header = named(&headings);
    // A header may be repeated, as on each printed page.
    let is_not_the_header = |(_, cells, _): &(_, Vec<String>, _)| *cells != headings;
    let is_empty = |cells: &Vec<String>| cells.iter().all(|cell| matches!(cell.trim(), "" | "```"));
    let rows = grid.into_iter().skip_while(is_not_the_header).filter(is_not_the_header);
    let by_column = |cells: Vec<String>, objection: Option<&str>| {
        objection.map_or(Ok(()), Err)?;
        if cells.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            return Err("it has more cells than the header. Put quotes around text that holds the separator".into());
        }
        Ok(gather(header.iter().copied().zip(cells)))
    };
    let rows = rows.filter(|(_, cells, _)| !is_empty(cells));
    Some(
        rows.map(|(line, cells, objection)| Row { line, cells: by_column(cells, objection) })
            .collect(),
    )
}

fn json_lines(text: &str, columns: &[Column]) -> Vec<Row> {
    let cells = |line| {
        let fields: serde_json::Map<_, _> = serde_json::from_str(line)
            .map_err(|error| format!("it is not a JSON object: {error}"))?;
        let has = |name| fields.keys().any(|key| column(key, columns) == Some(name));
        if !has(columns[1][0]) {
            return Err(format!("it has no {:?}", columns[1][0]));
        }
        Ok(gather(fields.iter().flat_map(|(key, value)| {
            texts(value).into_iter().map(|text| (column(key, columns), text))
        })))
    };
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(line, text)| Row { line, cells: cells(text) })
        .collect()
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => vec![],
        Value::String(text) => vec![text.clone()],
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        other => vec![other.to_string()],
    }
}

fn gather(
    cells: impl Iterator<Item = (Option<&'static str>, String)>,
) -> HashMap<&'static str, Vec<String>> {
    let mut gathered = HashMap::<_, Vec<_>>::new();
    for (name, text) in cells.filter_map(|(name, text)| {
        name.zip(Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
    }) {
        gathered.entry(name).or_default().push(text);
    }
    gathered
}

/// "Question 2" and " QUESTIONS: " are both the column "question".
fn column(heading: &str, columns: &[Column]) -> Option<&'static str> {
    let name = withheld::bare(heading);
    let is_it = |names: &&Column| {
        names.contains(&name.as_str())
            || name.strip_suffix('s').is_some_and(|one| names.contains(&one))
    };
    columns.iter().find(is_it).map(|names| names[0])
}
