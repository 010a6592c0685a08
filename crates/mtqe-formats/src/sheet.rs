//! Rows written to the one sheet of a workbook.

use rust_xlsxwriter::{Workbook, Worksheet, XlsxError};

use crate::{Cell, Problem, Row};

// Excel's limits. It counts a cell in UTF-16 units.
const DATA_ROWS: usize = 1_048_575;
const COLUMNS: usize = 16_384;
const CELL_UNITS: usize = 32_767;
/// The most columns that the writer adds to a row's own.
const OUR_COLUMNS: usize = 10;
/// The width of the source and MT columns, in characters.
const TEXT_WIDTH: u8 = 60;
const REMEDY: &str = "write TSV, CSV or JSON Lines instead";

#[derive(Default)]
pub(crate) struct Sheet {
    cells: Worksheet,
    /// The rows written, the header included.
    rows: u32,
    last_column: u16,
}

impl Sheet {
    pub(crate) fn data_rows(&self) -> usize {
        self.rows as usize - 1
    }

    pub(crate) fn write_row(&mut self, cells: &[&Cell]) -> Result<(), Problem> {
        for (column, cell) in (0..=u16::MAX).zip(cells) {
            write_cell(&mut self.cells, self.rows, column, cell).map_err(unfit)?;
            self.last_column = column;
        }
        self.rows += 1;
        Ok(())
    }

    /// The workbook's bytes. The MT's column follows the `source`'s.
    pub(crate) fn finish(mut self, source: u16) -> Result<Vec<u8>, Problem> {
        (self.cells.set_freeze_panes(1, 0))
            .and_then(|cells| cells.autofilter(0, 0, self.rows - 1, self.last_column))
            .and_then(|cells| cells.set_column_range_width(source, source + 1, TEXT_WIDTH))
            .map_err(unfit)?;
        let mut workbook = Workbook::new();
        workbook.push_worksheet(self.cells);
        workbook.save_to_buffer().map_err(unfit)
    }
}

pub(crate) fn check_row(file: &str, row: &Row, rows_before: usize) -> Result<(), Problem> {
    let ours = [
        ("id", row.id.as_str()),
        ("src", &row.source),
        ("mt", &row.mt),
    ];
    let other = row
        .other
        .iter()
        .map(|(name, cell)| (&**name, cell.as_str()));
    let is_long = |text: &str| text.len() > CELL_UNITS && text.encode_utf16().count() > CELL_UNITS;
    let limit = match ours
        .into_iter()
        .chain(other)
        .find(|(_, text)| is_long(text))
    {
        Some((name, _)) => format!("32,767 characters in a cell, in `{name}`"),
        None if rows_before >= DATA_ROWS => "1,048,575 rows".into(),
        None if row.other.len() + OUR_COLUMNS > COLUMNS => "16,384 columns".into(),
        None => return Ok(()),
    };
    Err(Problem::Unwritable(format!(
        "the row on line {} of {file} is over Excel's limit of {limit}; {REMEDY}",
        row.line
    )))
}

fn write_cell(sheet: &mut Worksheet, row: u32, column: u16, cell: &Cell) -> Result<(), XlsxError> {
    // Excel keeps 15 digits, so a longer id stays text.
    let number = |json: &str| {
        json.parse::<f64>()
            .ok()
            .filter(|number| number.abs() < 1e15)
    };
    match cell {
        Cell::Json(json) if let Some(number) = number(json) => {
            sheet.write_number(row, column, number)
        }
        Cell::Json(json) if let Ok(truth) = json.parse() => sheet.write_boolean(row, column, truth),
        _ => sheet.write_string(row, column, cell.as_str()),
    }
    .map(drop)
}

fn unfit(error: XlsxError) -> Problem {
    Problem::Unwritable(format!(
        "{}; {REMEDY}",
        error.to_string().trim_end_matches('.')
    ))
}
