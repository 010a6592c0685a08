//! Scored rows as TSV, CSV, JSON Lines or xlsx.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::sync::Arc;

use mtqe_core::spreadsheet::guard;

use crate::sheet::{self, Sheet};
use crate::{Cell, Problem, Row, Score, Skip, Word};

/// The names that a user's column cannot keep. Nor can it keep `file` or one of [`LAST`] where they
/// are written.
const OURS: [&str; 10] = [
    "id",
    "status",
    "src",
    "mt",
    "hter",
    "low",
    "high",
    "verdict",
    "words",
    "src_words",
];

const LAST: [&str; 3] = ["findings", "risk", "word_count"];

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

/// The columns of an output, beyond `id`, `status`, `src`, `mt`, `hter`, `low` and `high`.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// Start with a `file` column.
    pub file: bool,
    /// Add a `verdict` column.
    pub verdict: bool,
    /// End with the columns `findings`, `risk` and `word_count`.
    pub findings: bool,
    /// The user's other columns. One that is named as one of ours gets the prefix `input_`.
    pub other: Vec<Arc<str>>,
    /// In TSV and CSV, put no apostrophe before text that a spreadsheet would run as a formula.
    pub verbatim: bool,
}

/// Writes rows as they come.
pub struct Writer<W: Write> {
    sink: Sink<W>,
    header: Header,
    /// The position of each of the user's columns, and its name in the output.
    other: HashMap<Arc<str>, (usize, String)>,
    /// The names of the user's columns in the input's header, and those given out so far.
    input_names: HashSet<Arc<str>>,
    output_names: HashSet<String>,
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
            input_names: header.other.iter().cloned().collect(),
            output_names: HashSet::new(),
            header,
            other: HashMap::new(),
        };
        let ours = writer.our_cells("", &Row::default(), None).into_iter();
        let mut names: Vec<_> = ours.map(|(name, _)| Cell::Text(name.into())).collect();
        for name in writer.header.other.clone() {
            names.extend(writer.add_column(&name).map(Cell::Text));
        }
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
        let ours = self.our_cells(file, row, score);
        let present = || row.other.iter().filter(|(_, cell)| *cell != Cell::Absent);
        let word_count = self.header.findings.then(|| row.source_words());
        let is_json = matches!(self.sink, Sink::JsonLines(_));
        for (name, _) in present() {
            if self.add_column(name).is_some() && !is_json {
                return Err(Problem::Unwritable(format!(
                    "the key `{name}` first appears on line {} of {file}, after the header was \
                     written; write JSON Lines instead",
                    row.line
                )));
            }
        }
        if let Sink::JsonLines(output) = &mut self.sink {
            let other = present().map(|(name, cell)| (&*self.other[name].1, cell));
            let members = ours.iter().map(|(name, cell)| (*name, cell)).chain(other);
            return Ok(write_object(output, members, score, word_count)?);
        }
        let mut cells: Vec<_> = ours.iter().map(|(_, cell)| cell).collect();
        cells.resize(ours.len() + self.other.len(), &Cell::Absent);
        for (name, cell) in present() {
            cells[ours.len() + self.other[name].0] = cell;
        }
        let findings = Cell::Text(score.map(Score::list_findings).unwrap_or_default());
        let risk = score.and_then(|score| score.risk);
        let risk = risk.map_or(Cell::Absent, |risk| Cell::Json(format!("{risk:.3}")));
        let last = word_count.map(|count| [findings, risk, Cell::Json(count.to_string())]);
        cells.extend(last.iter().flatten());
        self.write_cells(&cells)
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

    /// Adds a column of the user's if it is new, and returns its name in the output.
    fn add_column(&mut self, name: &Arc<str>) -> Option<String> {
        if self.other.contains_key(name) {
            return None;
        }
        let is_ours = |name: &str| match &*name.to_ascii_lowercase() {
            "file" => self.header.file,
            name if LAST.contains(&name) => self.header.findings,
            name => OURS.contains(&name),
        };
        let mut renamed = name.to_string();
        while is_ours(&renamed)
            || self.output_names.contains(&renamed)
            || renamed != **name && self.input_names.contains(&*renamed)
        {
            renamed.insert_str(0, "input_");
        }
        self.output_names.insert(renamed.clone());
        self.other
            .insert(name.clone(), (self.other.len(), renamed.clone()));
        Some(renamed)
    }

    fn our_cells(&self, file: &str, row: &Row, score: Option<&Score>) -> Vec<(&'static str, Cell)> {
        let text = |text: &str| Cell::Text(text.to_owned());
        let number = |get: fn(&Score) -> f64| {
            let value = score.map(get).filter(|value| value.is_finite());
            value.map_or(Cell::Absent, |value| Cell::Json(format!("{value:.1}")))
        };
        let mut cells = Vec::with_capacity(OURS.len());
        cells.extend(self.header.file.then(|| ("file", text(file))));
        cells.extend([
            ("id", row.id.clone()),
            ("status", text(row.skip.map_or("scored", Skip::name))),
            ("src", text(&row.source)),
            ("mt", text(&row.mt)),
            ("hter", number(|score| score.hter)),
            ("low", number(|score| score.low)),
            ("high", number(|score| score.high)),
        ]);
        let verdict = score.and_then(|score| score.verdict);
        let verdict = || verdict.map_or(Cell::Absent, |verdict| text(verdict.name()));
        cells.extend(self.header.verdict.then(|| ("verdict", verdict())));
        cells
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

/// With a `word_count`, it ends in the members of [`LAST`].
fn write_object<'a>(
    output: &mut impl Write,
    members: impl Iterator<Item = (&'a str, &'a Cell)>,
    score: Option<&Score>,
    word_count: Option<usize>,
) -> io::Result<()> {
    for (index, (name, cell)) in members.enumerate() {
        output.write_all(if index == 0 { b"{" } else { b"," })?;
        serde_json::to_writer(&mut *output, name)?;
        output.write_all(b":")?;
        match cell {
            Cell::Absent => output.write_all(b"null")?,
            Cell::Text(text) => serde_json::to_writer(&mut *output, text)?,
            Cell::Json(json) => output.write_all(json.as_bytes())?,
        }
    }
    let sides = score
        .iter()
        .flat_map(|score| [("words", &score.words), ("src_words", &score.source_words)]);
    for (name, words) in sides.filter_map(|(name, words)| Some((name, words.as_ref()?))) {
        #[derive(serde::Serialize)]
        struct Rounded {
            start: usize,
            end: usize,
            p_bad: f64,
        }
        let round = |word: &Word| Rounded {
            start: word.start,
            end: word.end,
            p_bad: (f64::from(word.p_bad) * 1000.0).round() / 1000.0,
        };
        write!(output, ",\"{name}\":")?;
        serde_json::to_writer(&mut *output, &words.iter().map(round).collect::<Vec<_>>())?;
    }
    if let Some(word_count) = word_count {
        output.write_all(b",\"findings\":")?;
        let findings = score.map_or(&[][..], |score| &score.findings);
        serde_json::to_writer(&mut *output, findings)?;
        if let Some(risk) = score.and_then(|score| score.risk) {
            write!(output, ",\"risk\":{risk:.3}")?;
        }
        write!(output, ",\"word_count\":{word_count}")?;
    }
    output.write_all(b"}\n")
}

/// Keeps the kind of an I/O error, by which a closed pipe is known.
fn from_csv(error: csv::Error) -> Problem {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => Problem::Io(error),
        other => Problem::Unwritable(format!("{other:?}")),
    }
}
