//! One row of cells, as each kind of table gives it.

use crate::cell::Cell;

/// The header is among this many first rows that are not blank.
pub(super) const HEADER_SEARCH_ROWS: usize = 50;

pub(crate) struct Record {
    pub(crate) line: u64,
    pub(crate) cells: Vec<Cell>,
    /// The columns of a sheet whose formulas give no text: they have an error, no result or 0.
    pub(crate) failed: Vec<usize>,
}

impl Record {
    pub(super) fn new(line: u64, cells: Vec<Cell>) -> Self {
        let failed = Vec::new();
        Self {
            line,
            cells,
            failed,
        }
    }

    pub(super) fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", Cell::as_str)
    }

    pub(super) fn names(&self) -> Vec<String> {
        let name = |cell: &Cell| cell.as_str().trim().to_owned();
        self.cells.iter().map(name).collect()
    }

    /// The number of cells, without the blank ones at the end.
    pub(super) fn filled_width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_blank());
        last.map_or(0, |last| last + 1)
    }
}

/// Tells a header from a title, to choose a separator or a sheet by.
pub(crate) type IsHeader<'a> = &'a dyn Fn(&[String]) -> bool;
