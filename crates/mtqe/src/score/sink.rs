//! An output that is being written.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use mtqe_formats::{Document, Header, Problem, Row, Score, Writer};
use mtqe_report::Review;

use super::plan::{Format, Output};
use super::terminal::Terminal;
use super::{Arguments, review};
use crate::output::Target;

pub(super) struct Sink {
    name: String,
    /// Rows say which file they are from.
    names_files: bool,
    state: State,
}

enum State {
    Rows(Writer<Target>),
    Table(Terminal<Target>),
    Page(Review, Target),
    Document(Vec<Option<Score>>, Target),
}

impl Sink {
    pub(super) fn new(output: &Output, arguments: &Arguments, model: &str) -> Result<Self> {
        let name = output.path.as_ref().map(|path| path.display().to_string());
        let name = name.unwrap_or_else(|| "standard output".into());
        let state =
            State::new(output, arguments, model).map_err(|problem| error(&name, problem))?;
        Ok(Self {
            name,
            names_files: output.jobs.len() > 1,
            state,
        })
    }

    pub(super) fn write(
        &mut self,
        file: &str,
        rows: Vec<Row>,
        scores: Vec<Option<Score>>,
    ) -> Result<()> {
        let named = Some(file).filter(|_| self.names_files);
        for (row, score) in rows.into_iter().zip(scores) {
            let written = match &mut self.state {
                State::Rows(writer) => writer.write(file, &row, score.as_ref()),
                State::Table(table) => table
                    .write(named, &row, score.as_ref())
                    .map_err(Problem::Io),
                State::Page(page, _) => {
                    page.segments.push(review::segment(named, row, score));
                    Ok(())
                }
                State::Document(scores, _) => {
                    scores.push(score.map(|score| Score {
                        words: None,
                        ..score
                    }));
                    Ok(())
                }
            };
            written.map_err(|problem| error(&self.name, problem))?;
        }
        // So that the rows are out before the next progress bar is drawn.
        if let State::Table(table) = &mut self.state {
            table.output.flush()?;
        }
        Ok(())
    }

    /// `document` is the input, if it is XLIFF or TMX.
    pub(super) fn finish(self, document: Option<&Document>) -> Result<()> {
        let target = match self.state {
            State::Rows(writer) => writer.finish(),
            State::Table(table) => Ok(table.output),
            State::Page(page, mut target) => target
                .write_all(page.to_html().as_bytes())
                .map(|()| target)
                .map_err(Problem::Io),
            State::Document(scores, mut target) => {
                let document = document.context("the input changed while it was scored")?;
                document.write(&mut target, &scores).map(|()| target)
            }
        };
        let committed = target.and_then(|target| Ok(target.commit()?));
        Ok(committed.map_err(|problem| error(&self.name, problem))?)
    }
}

impl State {
    fn new(output: &Output, arguments: &Arguments, model: &str) -> Result<Self, Problem> {
        let mut target = Target::create(output.path.as_deref())?;
        let format = match output.format {
            Format::Tsv => mtqe_formats::Format::Tsv,
            Format::Csv => mtqe_formats::Format::Csv,
            Format::Jsonl => mtqe_formats::Format::JsonLines,
            Format::Xlsx => mtqe_formats::Format::Xlsx,
            Format::Html => return Ok(Self::Page(review::page(output, arguments, model), target)),
            Format::Document => return Ok(Self::Document(Vec::new(), target)),
            Format::Table => {
                let wants_colour =
                    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
                let colour = wants_colour && output.path.is_none() && io::stdout().is_terminal();
                return Ok(Self::Table(Terminal::new(
                    target,
                    colour,
                    arguments.threshold.is_some(),
                )?));
            }
        };
        // Without the mark, Excel reads a CSV file in the system's legacy encoding.
        if output.format == Format::Csv && output.path.is_some() && !arguments.verbatim {
            target.write_all("\u{feff}".as_bytes())?;
        }
        let mut seen = HashSet::new();
        let other = output.jobs.iter().flat_map(|job| &job.other_columns);
        let header = Header {
            file: output.jobs.len() > 1,
            verdict: arguments.threshold.is_some(),
            other: other.filter(|name| seen.insert(*name)).cloned().collect(),
            findings: false,
            verbatim: arguments.verbatim,
        };
        Ok(Self::Rows(Writer::new(target, format, header)?))
    }
}

fn error(name: &str, problem: Problem) -> mtqe_formats::Error {
    mtqe_formats::Error {
        file: name.to_owned(),
        line: None,
        problem,
    }
}
