//! Which inputs go to which output, in which format. All of it is settled before any scoring.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mtqe_core::{Segment, Side};
use mtqe_formats::{Document, HandOver, Options, Problem, Reader, Row};
use mtqe_language::{Language, LanguagePair};

use super::{Format, Output};
use crate::Error;
use crate::input::{Source, next_batch};
use crate::survey::{SAMPLE_ROWS, sample};

/// Extensions that promise another content than any that is written.
const UNWRITABLE: [&str; 10] = [
    "arb", "docx", "gz", "json", "mtqe", "ods", "pdf", "xls", "xlsm", "zip",
];

/// An input that has been looked through.
pub(crate) struct Surveyed<'a> {
    pub(crate) source: &'a Source,
    pub(crate) options: Options,
    pub(crate) notices: Vec<String>,
    /// Not known for a pipe, whose other counts are of its first batch.
    pub(crate) rows: Option<usize>,
    pub(crate) scorable: usize,
    /// The pairs that its rows declare, and the first rows that declare none.
    pub(crate) pairs: Vec<LanguagePair>,
    pub(crate) undeclared: Vec<Segment<String>>,
    /// The languages of the rows that declare one side only, and whether any declare neither.
    pub(crate) lone_languages: Vec<(Side, Language)>,
    pub(crate) has_silent_rows: bool,
    pub(super) other_columns: Vec<Arc<str>>,
    /// For a document, the usual extension of its format.
    extension: Option<&'static str>,
    /// Why a document could not be locked, and why it could not be cut down to its work.
    refusals: [Option<Problem>; 2],
    /// Why a workbook could not hold it.
    unfit_for_sheet: Option<Problem>,
    /// A pipe's reader, which cannot be opened again, and the rows that were taken from it.
    pub(crate) opened: Option<(Reader, Vec<Row>)>,
}

/// One file or stream to write.
pub(crate) struct Planned<'a> {
    pub(crate) path: Option<PathBuf>,
    pub(super) format: Format,
    pub(crate) inputs: Vec<Surveyed<'a>>,
}

impl<'a> Surveyed<'a> {
    /// Reads a file to its end, which costs little beside scoring it, so that a fault on its last
    /// line shows at once and before any output. `rows_before` would share its output.
    pub(crate) fn new(
        source: &'a Source,
        options: Options,
        mut reader: Reader,
        rows_before: usize,
    ) -> Result<Self, Error> {
        let mut input = Self {
            source,
            options,
            notices: Vec::new(),
            rows: None,
            scorable: 0,
            pairs: Vec::new(),
            undeclared: Vec::new(),
            other_columns: Vec::new(),
            lone_languages: Vec::new(),
            has_silent_rows: false,
            extension: reader.document().map(extension),
            refusals: [(true, false), (false, true)].map(|(lock, only_work)| {
                reader.document()?.check(HandOver { lock, only_work }).err()
            }),
            unfit_for_sheet: None,
            opened: None,
        };
        let mut taken = Vec::new();
        if source.can_be_reread() {
            let (name, mut count) = (source.file.name(), 0);
            for row in &mut reader {
                let row = row?;
                let fit = || mtqe_formats::Format::Xlsx.check_row(&name, &row, rows_before + count);
                input.unfit_for_sheet = input.unfit_for_sheet.take().or_else(|| fit().err());
                input.note(&row);
                count += 1;
            }
            input.rows = Some(count);
        } else {
            taken = next_batch(&mut reader)?.unwrap_or_default();
            taken.iter().for_each(|row| input.note(row));
        }
        Ok(Self {
            notices: reader.notices().to_vec(),
            other_columns: reader.other_columns(),
            opened: input.rows.is_none().then_some((reader, taken)),
            ..input
        })
    }

    /// Whether it offers no choice of languages, as a table or a memory may.
    pub(crate) fn has_one_target(&self) -> bool {
        matches!(self.extension, Some("xlf" | "po"))
    }

    /// Whether a pipe paused before it had given a full sample of its languages.
    pub(crate) fn is_told_early(&self) -> bool {
        let has_paused = (self.opened.as_ref()).is_some_and(|(reader, _)| reader.would_wait());
        has_paused && self.undeclared.len() < SAMPLE_ROWS
    }

    fn is_document(&self) -> bool {
        self.extension.is_some()
    }

    fn note(&mut self, row: &Row) {
        if row.skip.is_some() {
            return;
        }
        self.scorable += 1;
        self.has_silent_rows |= row.pair.is_none() && row.lone_language.is_none();
        let lone = row
            .lone_language
            .filter(|lone| !self.lone_languages.contains(lone));
        self.lone_languages.extend(lone);
        match row.pair {
            Some(pair) if !self.pairs.contains(&pair) => self.pairs.push(pair),
            None if self.undeclared.len() < SAMPLE_ROWS => {
                self.undeclared
                    .push(sample(row).map(|&text| text.to_owned()));
            }
            _ => {}
        }
    }
}

pub(crate) fn plan<'a>(
    inputs: Vec<Surveyed<'a>>,
    output: &Output,
) -> Result<Vec<Planned<'a>>, Error> {
    let mut all = match output.folder() {
        Some(folder) => {
            let planned = |input| into_folder(input, folder, output.format);
            inputs.into_iter().map(planned).collect()
        }
        None => vec![Planned {
            path: output.as_path().map(Path::to_owned),
            format: (output.format).map_or_else(|| default_format(output, &inputs), Ok)?,
            inputs,
        }],
    };
    let mut taken = HashSet::new();
    for planned in &mut all {
        planned.check(output)?;
        if let Some(path) = &planned.path
            && !taken.insert(path.clone())
        {
            return Err(Error::SameOutput(path.clone()));
        }
    }
    Ok(all)
}

fn extension(document: &Document) -> &'static str {
    match document {
        _ if document.is_tmx() => "tmx",
        _ if document.is_po() => "po",
        _ => "xlf",
    }
}

fn default_format(output: &Output, inputs: &[Surveyed]) -> Result<Format, Error> {
    let path = output.as_path();
    let extension = path.and_then(Path::extension).unwrap_or_default();
    let extension = extension.to_string_lossy().to_lowercase();
    let promised = match &*extension {
        "xml" => ["xlf", "tmx"],
        "tmx" | "po" => [&*extension; 2],
        _ => ["xlf"; 2],
    };
    match (path.and_then(Format::of_path), inputs) {
        (Some(Format::Document), [input])
            if let Some(own) = input.extension
                && !promised.contains(&own) =>
        {
            Err(Error::Usage(format!(
                "a document keeps its format; name the output .{own} and not .{extension}"
            )))
        }
        (Some(format), _) => Ok(format),
        _ if UNWRITABLE.contains(&&*extension) => Err(Error::Usage(format!(
            "a .{extension} file cannot be written; use .tsv, .csv, .jsonl, .xlsx or .html, or give --format"
        ))),
        _ if output.is_terminal() => Ok(Format::Table),
        (None, [input]) if input.is_document() => Ok(Format::Document),
        _ => Ok(Format::Tsv),
    }
}

/// The output has the input's name and, unless another is `asked` for, its format.
fn into_folder<'a>(input: Surveyed<'a>, folder: &Path, asked: Option<Format>) -> Planned<'a> {
    let mut path = folder.join(&input.source.file.relative);
    if (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        path.set_extension("");
    }
    let own = if input.is_document() {
        Some(Format::Document)
    } else {
        Format::of_path(&path)
    };
    let format = asked.or(own).unwrap_or(Format::Tsv);
    if Some(format) != own {
        path.add_extension(format.names()[0]);
    }
    Planned {
        path: Some(path),
        format,
        inputs: vec![input],
    }
}

impl Planned<'_> {
    /// Whether its reader can move the threshold.
    pub(crate) fn is_page(&self) -> bool {
        self.format == Format::Html
    }

    pub(super) fn name(&self) -> String {
        let name = self.path.as_ref().map(|path| path.display().to_string());
        name.unwrap_or_else(|| "standard output".into())
    }

    fn check(&mut self, output: &Output) -> Result<(), Error> {
        let HandOver { lock, only_work } = output.hand_over;
        match self.format {
            format if lock && format != Format::Document => Err(Error::usage(
                "locks go into the XLIFF file itself; give XLIFF input, and write it with -o",
            )),
            Format::Xlsx if output.is_terminal() => Err(Error::usage(
                "a workbook cannot be shown on a terminal; add -o FILE.xlsx",
            )),
            Format::Xlsx => {
                let mut inputs = self.inputs.iter_mut();
                let unfit = inputs.find_map(|input| input.unfit_for_sheet.take());
                unfit.map_or(Ok(()), |problem| Err(Error::in_file(&self.name(), problem)))
            }
            Format::Document if !self.inputs.iter().all(|input| input.is_document()) => {
                Err(Error::usage(
                    "only XLIFF, TMX or PO input comes back as a document; write .tsv, .csv, .jsonl, .xlsx or .html",
                ))
            }
            Format::Document if self.inputs.len() != 1 => Err(Error::usage(
                "several documents cannot be written into one; give a folder, as in -o scored/",
            )),
            Format::Document => {
                let input = &self.inputs[0];
                let mut asked = input.refusals.iter().zip([lock, only_work]);
                let refusal =
                    asked.find_map(|(refusal, is_asked)| refusal.as_ref().filter(|_| is_asked));
                let name = input.source.file.name();
                refusal.map_or(Ok(()), |problem| {
                    Err(Error::Usage(format!("{name}: {problem}")))
                })
            }
            _ => Ok(()),
        }
    }
}
