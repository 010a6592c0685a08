//! Scored rows as TSV, CSV, JSON Lines or xlsx.

use std::io::{self, Write};

use mtqe_core::spreadsheet::guard;

use crate::header::{LAST, OtherColumns};
use crate::sheet::{self, Sheet};
use crate::{Cell, Header, JsonRow, Problem, Row, Score};

/// A format that has one row for each segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Tab-separated, with RFC 4180's quoting.
    Tsv,
    /// Comma-separated.
    Csv,
    /// One JSON object on each line. Only this format has the word scores.
    JsonLines,
    /// An Excel workbook, which is held in memory until it is finished.
    Xlsx,
}

impl Format {
    /// Refuses a `row` of the input called `file` that the format cannot hold after `rows_before`
    /// others. Call it on every row before scoring, so that no work is lost.
    pub fn check_row(self, file: &str, row: &Row, rows_before: usize) -> Result<(), Problem> {
        match self {
            Self::Xlsx => sheet::check_row(file, row, rows_before),
            Self::Tsv | Self::Csv | Self::JsonLines => Ok(()),
        }
    }
}

/// Writes rows as they come.
pub struct Writer<W: Write> {
    sink: Sink<W>,
    header: Header,
    other: OtherColumns,
}

enum Sink<W: Write> {
    Delimited(Box<csv::Writer<W>>),
    JsonLines(W),
    Sheet(Box<Sheet>, W),
}

impl<W: Write> Writer<W> {
    /// Writes the header to `output`, which should be buffered.
    pub fn new(output: W, format: Format, header: Header) -> Result<Self, Problem> {
        let sink = match format {
            Format::JsonLines => Sink::JsonLines(output),
            Format::Xlsx => Sink::Sheet(Box::default(), output),
            Format::Tsv | Format::Csv => {
                let separator = if format == Format::Tsv { b'\t' } else { b',' };
                let writer = csv::WriterBuilder::new()
                    .delimiter(separator)
                    .from_writer(output);
                Sink::Delimited(Box::new(writer))
            }
        };
        let mut writer = Self {
            sink,
            other: OtherColumns::new(&header),
            header,
        };
        let ours = writer.header.our_cells("", &Row::default(), None);
        let names = (ours.into_iter().map(|(name, _)| name)).chain(writer.other.names());
        let mut names: Vec<_> = names.map(|name| Cell::Text(name.into())).collect();
        let last = LAST.map(|name| Cell::Text(name.into()));
        names.extend(last.into_iter().filter(|_| writer.header.findings));
        writer.write_cells(&names.iter().collect::<Vec<_>>())?;
        Ok(writer)
    }

    /// Writes a `row` of the input called `file`. A row that was skipped has no `score`.
    pub fn write(&mut self, file: &str, row: &Row, score: Option<&Score>) -> Result<(), Problem> {
        if let Sink::Sheet(sheet, _) = &self.sink {
            sheet::check_row(file, row, sheet.data_rows())?;
        }
        let present = || row.other.iter().filter(|(_, cell)| *cell != Cell::Absent);
        let is_json = matches!(self.sink, Sink::JsonLines(_));
        for (name, _) in present() {
            if self.other.add(name, &self.header) && !is_json {
                return Err(Problem::Unwritable(format!(
                    "the key `{name}` first appears on line {} of {file}, after the header was \
                     written; write JSON Lines instead",
                    row.line
                )));
            }
        }
        if let Sink::JsonLines(output) = &mut self.sink {
            let row = JsonRow::under(&self.header, &self.other, file, row, score);
            serde_json::to_writer(&mut *output, &row).map_err(io::Error::from)?;
            return Ok(output.write_all(b"\n")?);
        }
        let ours = self.header.our_cells(file, row, score);
        let mut cells: Vec<_> = ours.iter().map(|(_, cell)| cell).collect();
        cells.resize(ours.len() + self.other.places.len(), &Cell::Absent);
        for (name, cell) in present() {
            cells[ours.len() + self.other.places[name].0] = cell;
        }
        let findings = Cell::Text(score.map(Score::list_findings).unwrap_or_default());
        let risk = score.and_then(Score::risk_cell).unwrap_or_default();
        let word_count = self.header.findings.then(|| row.source_words());
        let last = word_count.map(|count| [findings, risk, Cell::Json(count.to_string())]);
        cells.extend(last.iter().flatten());
        self.write_cells(&cells)
    }

    /// Passes on the rows so far, to a reader that waits for them. A workbook has none until the end.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Delimited(writer) => writer.flush(),
            Sink::JsonLines(output) => output.flush(),
            Sink::Sheet(..) => Ok(()),
        }
    }

    /// Writes what is left, and returns the output.
    pub fn finish(self) -> Result<W, Problem> {
        let mut output = match self.sink {
            Sink::Delimited(writer) => writer.into_inner().map_err(|error| error.into_error())?,
            Sink::JsonLines(output) => output,
            Sink::Sheet(sheet, mut output) => {
                output.write_all(&sheet.finish(2 + u16::from(self.header.file))?)?;
                output
            }
        };
        output.flush()?;
        Ok(output)
    }

    fn write_cells(&mut self, cells: &[&Cell]) -> Result<(), Problem> {
        match &mut self.sink {
            Sink::JsonLines(_) => {}
            Sink::Delimited(writer) => {
                for cell in cells {
                    let text = cell.as_str();
                    let text = if self.header.verbatim {
                        text.into()
                    } else {
                        guard(text)
                    };
                    writer.write_field(text.as_bytes()).map_err(from_csv)?;
                }
                writer.write_record(None::<&[u8]>).map_err(from_csv)?;
            }
            Sink::Sheet(sheet, _) => sheet.write_row(cells)?,
        }
        Ok(())
    }
}

/// Keeps the kind of an I/O error, by which a closed pipe is known.
fn from_csv(error: csv::Error) -> Problem {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => Problem::Io(error),
        other => Problem::Unwritable(format!("{other:?}")),
    }
}
