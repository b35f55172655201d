//! An xlsx file's cells, as a spreadsheet program shows them.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Cursor, Read},
};

use anyhow::{Context, ensure};
use calamine::{Data, Hyperlink, NumberFormat, Reader, SheetType, SheetVisible, Xlsx};
use ssfmt::{DateSystem, FormatOptions};
use zip::ZipArchive;

use super::{table::Grid, withheld};

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

const HIDDEN: &str = "it is hidden. Show it to publish it";
const FOR_STAFF: &str = "its sheet's name says that it is not for customers. Rename the sheet to publish it, or hide it";
const MAX_PART_BYTES: u64 = 256 << 20;

/// Without those that are hidden.
pub fn sheets(bytes: &[u8]) -> anyhow::Result<Vec<Grid>> {
    let (mut book, mut parts) =
        (Xlsx::new(Cursor::new(bytes))?, ZipArchive::new(Cursor::new(bytes))?);
    let shown = book.sheets_metadata().iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let names: Vec<_> = shown.map(|sheet| sheet.name.clone()).collect();
    names.iter().map(|name| grid(&mut book, name, &hidden_rows(&mut parts, name)?)).collect()
}

fn grid(book: &mut Book, sheet: &str, hidden: &HashSet<usize>) -> anyhow::Result<Grid> {
    let (values, styles) = (book.worksheet_range(sheet)?, book.worksheet_style(sheet)?);
    let links = book.hyperlinks_by_sheet_name(sheet)?;
    let links: HashMap<_, _> = links.into_iter().map(|link| (link.range.start, link)).collect();
    let date_system =
        if book.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let text = |at, value: &Data| {
        let format = styles.get(at).and_then(|style| style.number_format.as_ref());
        with_link(formatted(value, format, &options), links.get(&at).and_then(address))
    };

    let for_staff = withheld::by_sheet_name(sheet).then_some(FOR_STAFF);
    let (top, left) = values.start().unwrap_or_default();
    let row = |(row, values): (u32, &[Data])| {
        let cells = (left..).zip(values).map(|(column, value)| text((row, column), value));
        let line = row as usize + 1;
        // A filter that was left on hides rows too, so this must not go unsaid.
        (line, cells.collect(), for_staff.or(hidden.contains(&line).then_some(HIDDEN)))
    };
    Ok((top..).zip(values.rows()).map(row).collect())
}

fn formatted(value: &Data, format: Option<&NumberFormat>, options: &FormatOptions) -> String {
    let number = match value {
        Data::Float(number) => *number,
        Data::DateTime(time) => time.as_f64(),
        other => return other.to_string(),
    };
    let code = match format {
        // These two follow the country of whoever opens the file.
        Some(NumberFormat { format_id: Some(14), .. }) => "yyyy-mm-dd",
        Some(NumberFormat { format_id: Some(22), .. }) => "yyyy-mm-dd h:mm",
        Some(format) if format.format_code != "General" => &format.format_code,
        _ => return value.to_string(),
    };
    ssfmt::format(number, code, options).unwrap_or_else(|_| value.to_string())
}

fn address(link: &Hyperlink) -> Option<String> {
    let page = link.target.as_ref().filter(|target| target.starts_with("http"))?;
    Some(link.location.iter().fold(page.clone(), |page, anchor| format!("{page}#{anchor}")))
}

fn with_link(text: String, address: Option<String>) -> String {
    match address {
        Some(address) if !text.is_empty() && !text.contains("://") => format!("{text} ({address})"),
        _ => text,
    }
}

/// Their numbers, from 1. calamine does not read this.
fn hidden_rows(
    parts: &mut ZipArchive<Cursor<&[u8]>>,
    sheet: &str,
) -> anyhow::Result<HashSet<usize>> {
    let mut read = |name: &str| {
        let xml = io::read_to_string(parts.by_name(name)?.take(MAX_PART_BYTES + 1))?;
        ensure!(xml.len() as u64 <= MAX_PART_BYTES, "a sheet unpacks to over 256 MiB. Split it.");
        Ok(xml)
    };
    let id = attribute(&read("xl/workbook.xml")?, "id", ("name", sheet))?;
    let target = attribute(&read("xl/_rels/workbook.xml.rels")?, "Target", ("Id", &id))?;
    let xml = read(&target.strip_prefix('/').map_or(format!("xl/{target}"), str::to_owned))?;
    let xml = roxmltree::Document::parse(&xml)?;
    let hidden = xml.descendants().filter(|node| {
        node.has_tag_name("row") && matches!(node.attribute("hidden"), Some("1" | "true"))
    });
    Ok(hidden.filter_map(|row| row.attribute("r")?.parse().ok()).collect())
}

/// Of the element whose attribute `key` has this value. `wanted` may be in any namespace.
fn attribute(xml: &str, wanted: &str, (key, value): (&str, &str)) -> anyhow::Result<String> {
    let xml = roxmltree::Document::parse(xml)?;
    let elements = xml.descendants().filter(|node| node.attribute(key) == Some(value));
    let found = elements.flat_map(|node| node.attributes()).find(|found| found.name() == wanted);
    Ok(found.context("its list of sheets is damaged")?.value().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_read_as_they_are_shown() -> anyhow::Result<()> {
        let sheets = sheets(include_bytes!("../../../tests/app/data/formats.xlsx"))?;
        let answers =
            sheets.iter().flatten().map(|(_, cells, objection)| objection.unwrap_or(&cells[1]));
        let expected = [
            "Answer",
            "15%",
            "£1,250.00",
            "2027-12-19",
            "19 Dec 2027",
            "14:00",
            "42",
            "See the gift page (https://example.com/gifts)",
            HIDDEN,
            FOR_STAFF,
            FOR_STAFF,
        ];
        assert_eq!(answers.collect::<Vec<_>>(), expected);
        Ok(())
    }
}
