//! Rows of cells, from delimited text, JSON Lines or a workbook.

mod content;
mod delimited;
mod dialect;
mod jsonl;
mod objects;
mod record;
mod records;
mod segments;
mod workbook;

use std::path::Path;

pub(crate) use self::content::{is_error, truth};
pub(crate) use self::jsonl::Members;
pub use self::objects::Objects;
pub(crate) use self::record::Record;
pub(crate) use self::records::Records;
pub(crate) use self::segments::Segments;
use crate::{Cell, Error, Input};

/// A whole table of any columns, for a caller that gives them its own meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The columns' names, trimmed. A blank one is called `column N`.
    pub header: Vec<String>,
    /// The rows that are not blank.
    pub rows: Vec<TableRow>,
}

/// A row of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    /// The line that the row starts on, counted from 1.
    pub line: u64,
    /// One cell for each column.
    pub cells: Vec<String>,
}

impl Table {
    /// Reads TSV, CSV, JSON Lines or xlsx. The header is the first row that is not a title, which
    /// is a row with only its first cell filled, above a table of several columns.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut records = Records::open(Input::open(path)?, None, &|_| false)?;
        let (index, _) = records.first_full_row();
        records.take_header(Some(index));
        let mut read = Vec::new();
        while let Some(record) = records.next()? {
            read.push(record);
        }
        let rows = read.into_iter().map(|record| {
            let mut cells: Vec<_> = record.cells.into_iter().map(Cell::into_text).collect();
            cells.resize(records.header.len(), String::new());
            let line = record.line;
            TableRow { line, cells }
        });
        Ok(Self {
            rows: rows.collect(),
            header: records.header,
        })
    }
}
