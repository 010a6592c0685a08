//! The rows of one sheet of an xlsx workbook.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::record::{HEADER_SEARCH_ROWS, IsHeader, Record};
use crate::limits::DOCUMENT_BYTES;
use crate::{Cell, Input, Problem};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Reads the sheet `asked` for, or else the one visible sheet that has a header.
pub(super) fn read(
    input: Input,
    asked: Option<&str>,
    is_header: IsHeader,
) -> Result<Vec<Record>, Problem> {
    let bytes = input.read_whole()?;
    check_archive(&bytes)?;
    let mut workbook = Workbook::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().iter();
    let names: Vec<_> = sheets
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .filter(|sheet| asked.is_some() || sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();
    if let Some(asked) = asked {
        return match names.iter().find(|name| name.eq_ignore_ascii_case(asked)) {
            Some(name) => read_sheet(&mut workbook, name, usize::MAX),
            None => Err(Problem::ChooseSheet(names)),
        };
    }
    let (mut filled, mut with_header) = (Vec::new(), Vec::new());
    for name in names {
        let head = read_sheet(&mut workbook, &name, HEADER_SEARCH_ROWS)?;
        if head.iter().any(|row| is_header(&row.names())) {
            with_header.push(name);
        } else if !head.is_empty() {
            filled.push(name);
        }
    }
    let candidates = if with_header.is_empty() {
        filled
    } else {
        with_header
    };
    match &candidates[..] {
        [] => Err(Problem::Empty),
        [name] => read_sheet(&mut workbook, name, usize::MAX),
        _ => Err(Problem::ChooseSheet(candidates)),
    }
}

/// Measures the parts by inflating them, since the sizes that an archive declares can be false.
fn check_archive(bytes: &[u8]) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        let remedy =
            "this zip archive is not an xlsx workbook; unpack it and give the files inside";
        return Err(Problem::Unsupported(remedy.into()));
    }
    let mut room = DOCUMENT_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = match part.size() {
            declared if declared > room => declared,
            _ => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?,
        };
        room = room
            .checked_sub(size)
            .ok_or(Problem::TooLarge(DOCUMENT_BYTES))?;
    }
    Ok(())
}

fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    max_rows: usize,
) -> Result<Vec<Record>, Problem> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut records: Vec<Record> = Vec::new();
    // Shared strings and far-off cells take more room here than in the file.
    let mut size = 0;
    while let Some(found) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let cell = convert(&found.value);
        // Programs that write formulas store no result, or 0. So does a reference to a blank cell.
        let has_failed = match found.value {
            DataRef::Error(_) => true,
            DataRef::Empty => found.formula.is_some(),
            _ => found.formula.is_some() && cell.as_str() == "0",
        };
        if cell.is_blank() && !has_failed {
            continue;
        }
        let (row, column) = found.pos;
        let (line, column) = (u64::from(row) + 1, column as usize);
        let last = records.pop_if(|last| last.line == line);
        let mut record = last.unwrap_or(Record::new(line, Vec::new()));
        if records.len() == max_rows {
            break;
        }
        let width = record.cells.len().max(column + 1);
        size += cell.as_str().len() + (width - record.cells.len()) * size_of::<Cell>();
        if size as u64 > DOCUMENT_BYTES {
            return Err(Problem::TooLarge(DOCUMENT_BYTES));
        }
        record.cells.resize(width, Cell::Absent);
        record.cells[column] = cell;
        record.failed.extend(has_failed.then_some(column));
        records.push(record);
    }
    Ok(records)
}

fn convert(value: &DataRef) -> Cell {
    match value {
        DataRef::Empty => Cell::Absent,
        DataRef::SharedString(text) => Cell::Text((*text).to_owned()),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Cell::Text(text.clone())
        }
        DataRef::Int(number) => Cell::Json(number.to_string()),
        DataRef::Float(number) if number.is_finite() => Cell::Json(number.to_string()),
        DataRef::Float(number) => Cell::Text(number.to_string()),
        DataRef::Bool(truth) => Cell::Json(truth.to_string()),
        DataRef::Error(error) => Cell::Text(error.to_string()),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            let (hour, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
            Cell::Text(format!("{hour:02}:{minute:02}:{second:02}"))
        }
        DataRef::DateTime(time) => Cell::Text(match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        }),
    }
}

fn damaged(error: impl Display) -> Problem {
    Problem::Workbook(error.to_string())
}
