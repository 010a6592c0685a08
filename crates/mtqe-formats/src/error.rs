//! Why a file could not be read or written.

use std::io;

use mtqe_core::{Fault, TooLong};

use crate::limits;
use crate::role::Role;

/// A [`Problem`] and the place that has it.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {problem}", place(*line, problem))]
pub struct Error {
    /// The name of the input or output.
    pub file: String,
    /// The line, or the row of a sheet, counted from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub problem: Problem,
}

impl Error {
    /// Whether the input or the machine is to blame.
    pub fn fault(&self) -> Fault {
        self.problem.fault()
    }
}

/// What can be wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The operating system refused, or a gzip stream is damaged.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The file has no rows.
    #[error("the file has no rows; check the path, or export it again")]
    Empty,
    /// The file is not text.
    #[error(
        "a NUL byte, as in a binary file or in UTF-16 with no byte-order mark; save the file as UTF-8 text"
    )]
    Binary,
    /// The file is of a known type that is not read. The text says what to do.
    #[error("{0}")]
    Unsupported(String),
    /// A file in the named format was given for lines of text.
    #[error(
        "this is {0}, whose lines are not segments; give plain text with one segment on each line"
    )]
    NotPlainText(&'static str),
    /// The bytes are not valid in the named encoding.
    #[error("the text is not valid {0}; save the whole file as UTF-8")]
    Encoding(&'static str),
    /// No encoding has this name.
    #[error("`{0}` is not a known encoding; use a name such as utf-8, utf-16 or windows-1252")]
    UnknownEncoding(String),
    /// A source, a translation or a post-edit is over the limit.
    #[error(transparent)]
    LongSegment(#[from] TooLong),
    /// A quoted cell is past [`limits::CELL_LINES`].
    #[error(
        "the quoted cell that opens here does not close within the limit of 1,000 lines; \
         close its quotation mark, or split the cell"
    )]
    LongCell,
    /// A row is past [`limits::ROW_BYTES`].
    #[error("the line is over the limit of {} MiB; put one segment on each line", limits::ROW_BYTES >> 20)]
    LongRow,
    /// The content is past this many bytes.
    #[error("the content is over the limit of {} MiB, uncompressed; split the file", .0 >> 20)]
    TooLarge(u64),
    /// The XML is past [`limits::XML_DEPTH`].
    #[error(
        "elements nest deeper than the limit of {} levels; export the file again",
        limits::XML_DEPTH
    )]
    TooDeep,
    /// The XML is not well formed.
    #[error("malformed XML: {cause}; mend it there, or export the file again")]
    Xml {
        /// What is wrong.
        cause: String,
        /// The character of the line at which it is, counted from 1.
        column: u64,
    },
    /// A PO file's syntax is wrong.
    #[error("malformed PO: {0}; mend it there, or export the file again")]
    Po(String),
    /// A JSON message file cannot be used. The text says what to do.
    #[error("{0}")]
    Messages(String),
    /// A line is not a JSON object.
    #[error("not a JSON object: {0}; JSON Lines has one whole object on each line")]
    Json(String),
    /// The workbook is damaged.
    #[error("the workbook cannot be read ({0}); save it again as xlsx")]
    Workbook(String),
    /// No sheet, or more than one, is the one to read.
    #[error("choose one of the sheets {}", quoted(.0))]
    ChooseSheet(Vec<String>),
    /// A row has another number of cells than the header.
    #[error(
        "the row has {found} cell(s) and the table has {expected} columns; add the missing \
         separator, or put quotation marks around a cell that holds a separator or a line break"
    )]
    RowWidth {
        /// The cells in the row.
        found: usize,
        /// The cells in the header.
        expected: usize,
    },
    /// A needed column is not there.
    #[error(
        "no {role} column{} among {}",
        asked.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default(),
        quoted(found)
    )]
    MissingColumn {
        /// What the column would hold.
        role: Role,
        /// The name or number that was given for it.
        asked: Option<String>,
        /// The columns that are there.
        found: Vec<String>,
    },
    /// Several columns could be the one.
    #[error("the {role} column could be any of {}; choose one", quoted(found))]
    AmbiguousColumn {
        /// What the column would hold.
        role: Role,
        /// The candidates.
        found: Vec<String>,
    },
    /// Line-parallel files are not.
    #[error(
        "the file has {lines} lines and {other} has {other_lines}; line-parallel files need one \
         line for each segment"
    )]
    LineCounts {
        /// The lines of this file.
        lines: u64,
        /// The name of the source file.
        other: String,
        /// Its lines.
        other_lines: u64,
    },
    /// A label is no number, or a negative one.
    #[error("the label {} is not an HTER; write a number from 0 to 1 or 0 to 100", quoted(std::slice::from_ref(.0)))]
    Label(String),
    /// The labels fit neither scale.
    #[error(
        "the label {0} is not on the scale of most others (0-1 or 0-100); mend it, or state the scale"
    )]
    LabelScale(f64),
    /// Most labels are far over the top of their scale.
    #[error(
        "the label {label}, like most others, is far over the top of the 0-{top} scale; check the \
         column and the scale"
    )]
    LabelRange {
        /// The first such label.
        label: f64,
        /// The label that stands for a full rewrite.
        top: f64,
    },
    /// The labels are of something else than editing. The text says how that shows.
    #[error(
        "the labels are not HTER: {0}. HTER is the share of words that were edited, so 0 is best; \
         give the post-edits, or such labels"
    )]
    NotHter(String),
    /// The labels may be of something else than editing, and their scale was not stated.
    #[error(
        "the labels do not look like HTER: {0}. HTER is the share of words that were edited, so 0 \
         is best; give the post-edits or such labels, or state the scale if these are"
    )]
    UnlikeHter(String),
    /// Post-edits are blank, and [`Options::blank_post_edit`](crate::Options) does not say why.
    #[error(
        "{blank} of {rows} post-edits are blank, the first here; say whether a blank means that \
         the editor accepted the MT, or that the row was not edited and is to be skipped"
    )]
    BlankPostEdits {
        /// The rows with neither a post-edit nor a label.
        blank: usize,
        /// All rows.
        rows: usize,
    },
    /// A glossary cannot be used. The text says what to do.
    #[error("{0}")]
    Glossary(String),
    /// The file is in other languages than those asked for, and they do not override it.
    #[error(
        "the file declares {declared}, but the model is for {expected}; use a model for the \
         file's languages, or state the pair if the file is wrong"
    )]
    Languages {
        /// What the file says.
        declared: String,
        /// The pair that was asked for.
        expected: String,
    },
    /// No segment has both an MT and a post-edit or label. The text counts the reasons.
    #[error("no segment has both a machine translation and its post-edit or label ({0})")]
    NoExamples(String),
    /// The output format cannot hold the data. The text says what to do.
    #[error("{0}")]
    Unwritable(String),
}

impl Problem {
    /// Whether the input or the machine is to blame.
    pub fn fault(&self) -> Fault {
        use io::ErrorKind::{
            InvalidData, InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound,
            UnexpectedEof,
        };
        let Self::Io(error) = self else {
            return Fault::Input;
        };
        match error.kind() {
            // A wrong path, or a damaged gzip stream.
            NotFound | IsADirectory | NotADirectory | InvalidFilename | InvalidInput
            | InvalidData | UnexpectedEof => Fault::Input,
            _ => Fault::Storage,
        }
    }

    pub(crate) fn at(self, file: &str, line: impl Into<Option<u64>>) -> Error {
        // A limit that is met inside a reader arrives as an I/O error.
        let problem = match self {
            Self::Io(error) => error.downcast().unwrap_or_else(Self::Io),
            other => other,
        };
        Error {
            file: file.to_owned(),
            line: line.into(),
            problem,
        }
    }
}

fn place(line: Option<u64>, problem: &Problem) -> String {
    match (line, problem) {
        (None, _) => String::new(),
        (Some(line), Problem::Xml { column, .. }) => format!(", line {line}, column {column}"),
        (Some(line), _) => format!(", line {line}"),
    }
}

/// A short list of short names: a row of data may stand where a header was expected.
pub(crate) fn quoted(names: &[String]) -> String {
    const NAMES: usize = 12;
    const CHARACTERS: usize = 40;
    let shorten = |name: &String| {
        let start: String = name.chars().take(CHARACTERS).collect();
        let more = if start.len() < name.len() { "…" } else { "" };
        format!("`{}{more}`", start.replace(char::is_control, " "))
    };
    let mut shown: Vec<_> = names.iter().take(NAMES).map(shorten).collect();
    if names.len() > NAMES {
        shown.push("…".into());
    }
    shown.join(", ")
}
