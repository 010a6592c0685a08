//! The rows of any kind of table, under its header.

use std::collections::VecDeque;

use super::delimited::Delimited;
use super::jsonl::JsonLines;
use super::record::{HEADER_SEARCH_ROWS, IsHeader, Record};
use super::workbook;
use crate::{Error, Input, Kind, Lines, Problem};

/// The rows of a table that are not blank, one at a time.
pub(crate) struct Records {
    pub(crate) name: String,
    /// In JSON Lines, the keys seen so far.
    pub(crate) header: Vec<String>,
    pub(crate) guessed_encoding: Option<&'static str>,
    /// The first rows, read ahead. Never empty before the header is taken.
    head: VecDeque<Record>,
    source: Source,
}

enum Source {
    Delimited(Box<Delimited>),
    JsonLines(JsonLines),
    Sheet(std::vec::IntoIter<Record>),
    /// JSON objects that are handed over one by one.
    Objects,
}

impl Source {
    fn would_wait(&self) -> bool {
        matches!(self, Self::JsonLines(rows) if rows.lines.would_wait())
    }
}

impl Records {
    pub(crate) fn open(
        input: Input,
        sheet: Option<&str>,
        is_header: IsHeader,
    ) -> Result<Self, Error> {
        let name = input.name.clone();
        let mut guessed_encoding = None;
        let source = match input.kind() {
            Kind::Workbook => {
                let records = workbook::read(input, sheet, is_header);
                Source::Sheet(
                    records
                        .map_err(|problem| problem.at(&name, None))?
                        .into_iter(),
                )
            }
            kind => {
                let lines = Lines::new(input)?;
                guessed_encoding = lines.guessed_encoding;
                match kind {
                    Kind::JsonLines => Source::JsonLines(JsonLines::new(lines)),
                    _ => Source::Delimited(Box::new(Delimited::new(lines, is_header)?)),
                }
            }
        };
        let mut records = Self {
            name,
            header: Vec::new(),
            guessed_encoding,
            head: VecDeque::new(),
            source,
        };
        while records.head.len() < HEADER_SEARCH_ROWS
            && (records.head.is_empty() || !records.source.would_wait())
            && let Some(record) = records.read()?
        {
            records.head.push_back(record);
        }
        if records.head.is_empty() {
            return Err(Problem::Empty.at(&records.name, None));
        }
        Ok(records)
    }

    /// A table of one JSON object, whose keys are the `header`.
    pub(super) fn of_object(header: Vec<String>, record: Record) -> Self {
        Self {
            name: String::new(),
            header,
            guessed_encoding: None,
            head: [record].into(),
            source: Source::Objects,
        }
    }

    /// Adds an object that has the same keys.
    pub(super) fn push(&mut self, record: Record) {
        self.head.push_back(record);
    }

    /// The line and the names of each row that might be the header.
    pub(crate) fn header_candidates(&self) -> Vec<(u64, Vec<String>)> {
        if self.has_keys() {
            return vec![(self.head[0].line, self.header.clone())];
        }
        let candidate = |record: &Record| (record.line, record.names());
        self.head.iter().map(candidate).collect()
    }

    /// The first rows that are left to read.
    pub(crate) fn head(&self) -> impl Iterator<Item = &Record> {
        self.head.iter()
    }

    /// The index and the line of the first row that is not a title.
    pub(crate) fn first_full_row(&self) -> (usize, u64) {
        let found = self.head.iter().position(|row| row.filled_width() > 1);
        let index = found.filter(|_| !self.has_keys()).unwrap_or(0);
        (index, self.head[index].line)
    }

    /// Makes candidate `index` the header and drops the titles above it. With no index, every row
    /// is data.
    pub(crate) fn take_header(&mut self, index: Option<usize>) {
        if self.has_keys() {
            return;
        }
        let (first, _) = self.first_full_row();
        let mut names = vec![String::new(); self.head[first].cells.len()];
        if let Some(index) = index {
            names = self.head[index].names();
            self.head.drain(..=index);
        }
        // A sheet has no separators to get wrong, so a cell past the header is one more column.
        if let Source::Sheet(rest) = &self.source {
            let widths = self
                .head
                .iter()
                .chain(rest.as_slice())
                .map(Record::filled_width);
            names.resize(widths.fold(names.len(), usize::max), String::new());
        } else if index.is_some() {
            let filled = self
                .head
                .iter()
                .map(Record::filled_width)
                .max()
                .unwrap_or(0);
            while names.len() > filled && names.pop_if(|name| name.is_empty()).is_some() {}
        }
        for (index, name) in names.iter_mut().enumerate() {
            if name.is_empty() {
                *name = format!("column {}", index + 1);
            }
        }
        self.header = names;
    }

    /// The cells that a row must have. Call it once the header is taken.
    ///
    /// A short row may lack any of its cells, and then the later ones are in the wrong columns. So
    /// it passes only where leaving out empty last cells is the habit of the first rows.
    pub(crate) fn least_cells(&self, has_header: bool) -> usize {
        let filled = self.head.iter().map(Record::filled_width).max();
        let width = filled.filter(|_| !has_header).unwrap_or(self.header.len());
        let short = self.head.iter().filter(|row| row.cells.len() < width);
        let pads = |row: &Record| row.filled_width() < row.cells.len().min(width);
        let is_habit = short.count() > 1 && !self.head.iter().any(pads);
        match self.source {
            Source::Delimited(_) if !is_habit => width,
            _ => 0,
        }
    }

    /// The next row, which has at most as many cells as the header.
    pub(crate) fn next(&mut self) -> Result<Option<Record>, Error> {
        let Some(mut record) = self.next_of_any_width()? else {
            return Ok(None);
        };
        if record.filled_width() > self.header.len() {
            return Err(self.wrong_width(&record));
        }
        record.cells.truncate(self.header.len());
        Ok(Some(record))
    }

    pub(crate) fn next_of_any_width(&mut self) -> Result<Option<Record>, Error> {
        match self.head.pop_front() {
            None => self.read(),
            record => Ok(record),
        }
    }

    /// Whether the first rows are fewer than would be read ahead, though more may come.
    pub(crate) fn is_head_cut_short(&self) -> bool {
        let is_open = matches!(self.source, Source::Objects) || self.source.would_wait();
        is_open && self.head.len() < HEADER_SEARCH_ROWS
    }

    pub(crate) fn would_wait(&self) -> bool {
        self.head.is_empty() && self.source.would_wait()
    }

    pub(crate) fn wrong_width(&self, record: &Record) -> Error {
        let (found, expected) = (record.cells.len(), self.header.len());
        Problem::RowWidth { found, expected }.at(&self.name, record.line)
    }

    /// Whether each row names its own cells.
    pub(crate) fn has_keys(&self) -> bool {
        matches!(self.source, Source::JsonLines(_) | Source::Objects)
    }

    /// Whether a row may leave out its empty cells.
    pub(crate) fn is_sheet(&self) -> bool {
        matches!(self.source, Source::Sheet(_))
    }

    fn read(&mut self) -> Result<Option<Record>, Error> {
        match &mut self.source {
            Source::Delimited(rows) => rows.next(),
            Source::JsonLines(rows) => rows.next(&mut self.header),
            Source::Sheet(rows) => Ok(rows.next()),
            Source::Objects => Ok(None),
        }
    }
}
