//! An output that is being written.

use std::collections::HashSet;
use std::io::Write;

use mtqe_formats::{Document, HandOver, Header, Problem, Row, Score, Writer};
use mtqe_language::LanguagePair;
use mtqe_report::Review;

use super::plan::Planned;
use super::terminal::Table;
use super::{Format, Output, Place, Target, review};
use crate::{Error, Triage};

pub(crate) struct Sink<'a> {
    name: String,
    /// Rows say which file they are from.
    names_files: bool,
    hand_over: HandOver,
    state: State<'a>,
}

enum State<'a> {
    Rows(Box<Writer<Target<'a>>>),
    Table(Table<Target<'a>>),
    Page(Review, Target<'a>),
    Document(Vec<Option<Score>>, Target<'a>),
}

impl<'a> Sink<'a> {
    pub(crate) fn new(
        planned: &Planned,
        output: &'a mut Output,
        triage: &Triage,
    ) -> Result<Self, Error> {
        let name = planned.name();
        let (verbatim, hand_over) = (output.verbatim, output.hand_over);
        let colour = matches!(output.place, Place::Terminal { colour: true, .. });
        let target = match &mut output.place {
            Place::Path(path) => Target::file(planned.path.as_ref().unwrap_or(path))?,
            Place::Stream(stream) => Target::stream(stream),
            Place::Terminal { stream, .. } => match planned.format {
                // A table has cleaned its text, and has colours of its own.
                Format::Table => Target::stream(stream),
                _ => Target::terminal(stream),
            },
        };
        let rows = |format, mut target: Target<'a>| {
            // Without the mark, Excel reads a text file in the system's legacy encoding.
            let is_for_excel = matches!(planned.format, Format::Tsv | Format::Csv) && !verbatim;
            if is_for_excel && target.is_stored() {
                target.write_all("\u{feff}".as_bytes())?;
            }
            let mut seen = HashSet::new();
            let other = planned.inputs.iter().flat_map(|input| &input.other_columns);
            let header = Header {
                file: planned.inputs.len() > 1,
                verdict: triage.threshold.is_some(),
                findings: true,
                other: other.filter(|name| seen.insert(*name)).cloned().collect(),
                verbatim,
            };
            Writer::new(target, format, header).map(|writer| State::Rows(Box::new(writer)))
        };
        let state = match planned.format {
            Format::Tsv => rows(mtqe_formats::Format::Tsv, target),
            Format::Csv => rows(mtqe_formats::Format::Csv, target),
            Format::Jsonl => rows(mtqe_formats::Format::JsonLines, target),
            Format::Xlsx => rows(mtqe_formats::Format::Xlsx, target),
            Format::Html => Ok(State::Page(review::page(planned, triage), target)),
            Format::Document => Ok(State::Document(Vec::new(), target)),
            Format::Table => Table::new(target, colour, triage.threshold.is_some())
                .map(State::Table)
                .map_err(Problem::Io),
        };
        Ok(Self {
            state: state.map_err(|problem| Error::in_file(&name, problem))?,
            names_files: planned.inputs.len() > 1,
            hand_over,
            name,
        })
    }

    pub(crate) fn write(
        &mut self,
        file: &str,
        rows: Vec<Row>,
        scores: Vec<Option<Score>>,
        pair_of: impl Fn(&Row) -> LanguagePair,
    ) -> Result<(), Error> {
        let named = Some(file).filter(|_| self.names_files);
        let write = || -> Result<(), Problem> {
            for (row, score) in rows.into_iter().zip(scores) {
                let is_left_out = self.hand_over.only_work && !row.is_work(score.as_ref());
                // A document leaves out whole units, when it is finished.
                if is_left_out && !matches!(self.state, State::Document(..)) {
                    continue;
                }
                match &mut self.state {
                    State::Rows(writer) => writer.write(file, &row, score.as_ref())?,
                    State::Table(table) => table.write(named, &row, score.as_ref())?,
                    State::Page(page, _) => {
                        let pair = pair_of(&row);
                        page.segments.push(review::segment(named, pair, row, score));
                    }
                    State::Document(scores, _) => scores.push(score.map(|score| Score {
                        words: None,
                        source_words: None,
                        ..score
                    })),
                }
            }
            // So that the rows are out before a pipe is waited for, or a progress bar is drawn.
            match &mut self.state {
                State::Rows(writer) => writer.flush()?,
                State::Table(table) => table.output.flush()?,
                State::Page(..) | State::Document(..) => {}
            }
            Ok(())
        };
        write().map_err(|problem| Error::in_file(&self.name, problem))
    }

    /// `document` is the input, if it is one. Returns the number of segments that are locked.
    pub(crate) fn finish(self, document: Option<&Document>) -> Result<usize, Error> {
        let finish = || -> Result<usize, Problem> {
            let mut locked = 0;
            let target = match self.state {
                State::Rows(writer) => writer.finish()?,
                State::Table(table) => table.output,
                State::Page(page, mut target) => {
                    target.write_all(page.to_html().as_bytes())?;
                    target
                }
                State::Document(scores, mut target) => {
                    let changed = "the input changed while it was scored; score it again";
                    let document = document.ok_or_else(|| Problem::Unwritable(changed.into()))?;
                    locked = document.hand_over(&mut target, &scores, self.hand_over)?;
                    target
                }
            };
            target.commit()?;
            Ok(locked)
        };
        finish().map_err(|problem| Error::in_file(&self.name, problem))
    }
}
