//! TSV and CSV, with or without RFC 4180's quoting.
//!
//! `csv` splits the cells, but it takes any opening quotation mark for quoting, and text is full
//! of them. So its reading of a row counts only if a writer could have produced that row.

use std::collections::VecDeque;

use csv_core::ReadFieldResult;

use super::dialect::{choose_separator, quotes_all};
use super::record::{IsHeader, Record};
use crate::{Cell, Error, Lines, Problem, limits};

/// How many lines decide the dialect.
const LOOKAHEAD_LINES: usize = 1000;
/// In TSV, Excel quotes each cell that holds its list separator, which is one of these.
const LIST_SEPARATORS: [char; 2] = [',', ';'];
/// This many quoted cells are a writer's habit, and not what people typed.
const HABIT_CELLS: usize = 5;

pub(super) struct Delimited {
    lines: Lines,
    ahead: VecDeque<String>,
    parser: csv_core::Reader,
    separator: char,
    width: usize,
    /// The writer quotes even where it need not.
    quotes_all: bool,
    /// A quotation mark has been seen that a quoting writer would have escaped.
    has_bare_quotes: bool,
    /// Which of [`LIST_SEPARATORS`] have been seen in a cell that is not quoted.
    has_bare_list: [bool; 2],
    /// The quoted cells seen. One that only a writer would quote so counts as a habit.
    quoted_cells: usize,
    is_rehearsing: bool,
}

/// What `csv` makes of some lines.
enum Parsed {
    /// Each cell, and whether it was quoted.
    Row(Vec<(String, bool)>),
    InsideCell,
    /// Text follows a closing quotation mark, as in `"Stop," he said`.
    NotQuoting,
}

impl Delimited {
    pub(super) fn new(mut lines: Lines, is_header: IsHeader) -> Result<Self, Error> {
        let (mut ahead, mut bytes) = (Vec::new(), 0);
        while ahead.len() < LOOKAHEAD_LINES
            && bytes < limits::ROW_BYTES
            && let Some(line) = lines.next().transpose()?
        {
            bytes += line.len();
            ahead.push(line);
        }
        let (separator, width) = choose_separator(&ahead[..ahead.len().min(200)], is_header);
        let quotes_all = quotes_all(&ahead, separator.into(), is_header);
        let mut rows = Self {
            lines,
            parser: csv_core::ReaderBuilder::new()
                .delimiter(separator)
                .terminator(csv_core::Terminator::Any(b'\n'))
                .build(),
            separator: separator.into(),
            width,
            quotes_all,
            has_bare_quotes: false,
            has_bare_list: [false; 2],
            quoted_cells: 0,
            is_rehearsing: true,
            ahead: ahead.into(),
        };
        // A rehearsal, so that the first rows are read with what the later ones show.
        let (mut start, end) = (0, rows.ahead.len());
        while start < end
            && let Some((_, lines)) = rows.row_at(start)?
        {
            start += lines;
        }
        rows.is_rehearsing = false;
        Ok(rows)
    }

    pub(super) fn next(&mut self) -> Result<Option<Record>, Error> {
        while let Some((cells, lines)) = self.row_at(0)? {
            let line = self.line_of(0);
            self.ahead.drain(..lines);
            let cells = cells.into_iter().map(Cell::Text).collect();
            let record = Record::new(line, cells);
            if record.filled_width() > 0 {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    /// The cells of the row that starts `start` lines ahead, and the number of its lines.
    fn row_at(&mut self, start: usize) -> Result<Option<(Vec<String>, usize)>, Error> {
        if !self.look_ahead(start)? {
            return Ok(None);
        }
        if !self.ahead[start].contains('"') {
            for (seen, list) in self.has_bare_list.iter_mut().zip(LIST_SEPARATORS) {
                *seen = *seen || self.ahead[start].contains(list);
            }
        } else if let Some(row) = self.quoted_row_at(start)? {
            return Ok(Some(row));
        }
        let cells = self.ahead[start].split(self.separator).map(str::to_owned);
        Ok(Some((cells.collect(), 1)))
    }

    fn quoted_row_at(&mut self, start: usize) -> Result<Option<(Vec<String>, usize)>, Error> {
        let is_tsv = self.separator == '\t';
        let first_is_whole = self.is_whole_row(start);
        let mut text = format!("{}\n", self.ahead[start]);
        let mut parsed = self.parse(&text);
        let mut lines = 1;
        while matches!(parsed, Parsed::InsideCell)
            && lines < limits::CELL_LINES
            && text.len() <= limits::ROW_BYTES
            && self.look_ahead(start + lines)?
            // Two lines of TSV that each have every column are two rows.
            && !(is_tsv && first_is_whole && self.is_whole_row(start + lines))
        {
            let line = &self.ahead[start + lines];
            text.extend([line, "\n"]);
            lines += 1;
            if line.matches('"').count() % 2 == 1 {
                parsed = self.parse(&text);
            }
        }
        let cells = match parsed {
            Parsed::Row(cells) if cells.len() >= self.width || !first_is_whole => cells,
            // Read as text, these lines would be refused for their width, which is not the cause.
            Parsed::InsideCell
                if (lines == limits::CELL_LINES || text.len() > limits::ROW_BYTES)
                    && !(first_is_whole && self.is_whole_row(start + lines - 1)) =>
            {
                let problem = match lines {
                    limits::CELL_LINES => Problem::LongCell,
                    _ => Problem::LongRow,
                };
                return Err(problem.at(&self.lines.name, self.line_of(start)));
            }
            _ => {
                self.has_bare_quotes = true;
                return Ok(None);
            }
        };
        let is_quoting = !is_tsv || self.is_tsv_quoting(&cells);
        let cells = cells.into_iter().map(|(cell, _)| cell);
        Ok(is_quoting.then(|| (cells.collect(), lines)))
    }

    /// Whether a program put the quotation marks around these cells. In TSV they are more often a
    /// quotation, so each needs a reason that the rest of the file bears out.
    fn is_tsv_quoting(&mut self, cells: &[(String, bool)]) -> bool {
        for (cell, is_quoted) in cells {
            for (seen, list) in self.has_bare_list.iter_mut().zip(LIST_SEPARATORS) {
                *seen |= !is_quoted && cell.contains(list);
            }
            if *is_quoted && self.is_rehearsing {
                let is_escaped = cell.contains(['"', '\t', '\n']);
                self.quoted_cells += if is_escaped { HABIT_CELLS } else { 1 };
            }
        }
        let is_excels = self.lines.has_returns || self.quoted_cells >= HABIT_CELLS;
        let has_reason = |cell: &String| {
            let mut lists = LIST_SEPARATORS.into_iter().zip(self.has_bare_list);
            cell.is_empty()
                || cell.contains('"')
                || is_excels && lists.any(|(list, is_bare)| !is_bare && cell.contains(list))
        };
        let mut quoted = cells
            .iter()
            .filter_map(|(cell, is_quoted)| is_quoted.then_some(cell));
        quoted.clone().any(|cell| cell.contains(['\t', '\n']))
            || !self.has_bare_quotes && (self.quotes_all || quoted.all(has_reason))
    }

    fn parse(&mut self, text: &str) -> Parsed {
        self.parser.reset();
        let mut buffer = vec![0; text.len()];
        let mut cells = Vec::new();
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let (result, read, written) = self.parser.read_field(rest, &mut buffer);
            let ReadFieldResult::Field { record_end } = result else {
                break;
            };
            let cell = String::from_utf8_lossy(&buffer[..written]).into_owned();
            let raw = &rest[..read - 1];
            if !raw.starts_with(b"\"") {
                self.has_bare_quotes |= cell.contains('"');
            } else if raw.trim_ascii_end()
                != format!("\"{}\"", cell.replace('"', "\"\"")).as_bytes()
            {
                return Parsed::NotQuoting;
            }
            cells.push((cell, raw.starts_with(b"\"")));
            rest = &rest[read..];
            if record_end {
                return if rest.is_empty() {
                    Parsed::Row(cells)
                } else {
                    Parsed::NotQuoting
                };
            }
        }
        Parsed::InsideCell
    }

    /// The number of the line that is `index` ahead.
    fn line_of(&self, index: usize) -> u64 {
        self.lines.number + 1 - (self.ahead.len() - index) as u64
    }

    fn is_whole_row(&self, index: usize) -> bool {
        self.ahead[index].split(self.separator).count() == self.width
    }

    /// Reads until the line `index` ahead is there, or the text ends.
    fn look_ahead(&mut self, index: usize) -> Result<bool, Error> {
        while self.ahead.len() <= index
            && let Some(line) = self.lines.next()
        {
            self.ahead.push_back(line?);
        }
        Ok(index < self.ahead.len())
    }
}
