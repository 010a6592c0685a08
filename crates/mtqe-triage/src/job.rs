//! A whole job, from files to files.

use std::iter::from_fn;
use std::path::Path;

use mtqe_core::{Progress, Stage};
use mtqe_formats::{Languages, Reader, Row, Score};
use mtqe_language::LanguagePair;

use crate::input::{Source, next_batch};
use crate::judge::Earlier;
use crate::output::plan::{Planned, Surveyed, plan};
use crate::output::sink::Sink;
use crate::survey::JobPairs;
use crate::{Content, Error, Inputs, Output, Summary, Triage, protect};

impl Triage<'_> {
    /// Scores and checks every segment of `inputs`, and writes them to `output`.
    ///
    /// Files are read through once before any scoring, and an output file appears whole or not at
    /// all. Among several files, those in languages that the model does not know go in
    /// [`Summary::left_out`]. JSON Lines on standard input are answered as they arrive, unless the
    /// output is a file.
    pub fn run(&self, inputs: &Inputs, mut output: Output) -> Result<Summary, Error> {
        output.check(self.threshold)?;
        let mut sources = self.sources(inputs, output.folder())?;
        for source in &mut sources {
            source.is_live = output.as_path().is_none();
        }
        let survey = self.survey(inputs, &sources, output.folder().is_none())?;
        let mut job = Job::new(self, inputs, &survey.inputs)?;
        let mut summary = Summary::default();
        summary.left_out = survey.left_out;
        summary.identified = job.pairs.is_identified.then_some(job.pairs.pair);
        if let Some(pair) = summary.identified
            && let [input] = &survey.inputs[..]
            && input.is_told_early()
        {
            self.progress.notice(&format!(
                "The languages, {pair}, were told from the first {} line(s) alone; --pair states them.",
                input.scorable
            ));
        }
        let planned = plan(survey.inputs, &output)?;
        self.protect(
            &sources,
            planned.iter().filter_map(|planned| planned.path.as_deref()),
        )?;
        self.prepare(&job.pairs.pairs, planned.iter().any(Planned::is_page))?;

        let pair = job.pairs.pair;
        for planned in planned {
            let mut sink = Sink::new(&planned, &mut output, self)?;
            // A document has an output to itself, and is written from its reader.
            let (mut last, is_page) = (None, planned.is_page());
            for input in planned.inputs {
                let name = input.source.file.name();
                last = Some(job.score(input, is_page, |rows, scores| {
                    (rows.iter().zip(&scores))
                        .for_each(|(row, score)| summary.add(row, score.as_ref()));
                    let scored = rows.iter().filter(|row| row.skip.is_none());
                    let pairs: Vec<_> = scored.map(|row| self.pair_of(row, pair)).collect();
                    for run in pairs.chunk_by(PartialEq::eq) {
                        *summary.pairs.entry(run[0].to_string()).or_default() += run.len();
                    }
                    sink.write(&name, rows, scores, |row| self.pair_of(row, pair))
                })?);
            }
            summary.locked += sink.finish(last.as_ref().and_then(Reader::document))?;
        }
        Ok(summary)
    }

    /// Hands `take` each row of `inputs` with its file, its pair and its score, with all the checks
    /// run. A tally that lacks a file would be wrong, so none is left out. `output` will be written.
    pub(crate) fn walk(
        &self,
        inputs: &Inputs,
        output: Option<&Path>,
        mut take: impl FnMut(&str, Row, LanguagePair, Option<Score>),
    ) -> Result<(), Error> {
        let sources = self.sources(inputs, None)?;
        let survey = self.survey(inputs, &sources, false)?;
        survey.left_out.into_iter().try_for_each(Err)?;
        let mut job = Job::new(self, inputs, &survey.inputs)?;
        self.protect(&sources, output)?;
        self.prepare(&job.pairs.pairs, true)?;
        for input in survey.inputs {
            let (name, pair) = (input.source.file.name(), job.pairs.pair);
            job.score(input, true, |rows, scores| {
                for (row, score) in rows.into_iter().zip(scores) {
                    let pair = self.pair_of(&row, pair);
                    take(&name, row, pair, score);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn sources(&self, inputs: &Inputs, output: Option<&Path>) -> Result<Vec<Source>, Error> {
        let options = inputs.options_for(self.fixed_pair()?.map(Languages::from));
        inputs.sources(&options, output, self.progress)
    }

    fn protect<'p>(
        &'p self,
        sources: &'p [Source],
        written: impl IntoIterator<Item = &'p Path>,
    ) -> Result<(), Error> {
        let read = (sources.iter().flat_map(Source::paths))
            .chain(self.model.path())
            .chain(self.glossaries.iter().map(|glossary| &*glossary.path));
        protect(written, Content::Text, read)
    }
}

/// A job that is being scored, file by file.
struct Job<'a> {
    triage: &'a Triage<'a>,
    inputs: &'a Inputs,
    pairs: JobPairs,
    progress: WholeJob<'a>,
    earlier: Earlier,
}

impl<'a> Job<'a> {
    fn new(triage: &'a Triage, inputs: &'a Inputs, surveyed: &[Surveyed]) -> Result<Self, Error> {
        let total = surveyed.iter().map(|input| input.rows).sum::<Option<_>>();
        Ok(Self {
            triage,
            inputs,
            pairs: triage.job_pairs(surveyed)?,
            progress: WholeJob {
                inner: triage.progress,
                before: 0,
                total: total.unwrap_or(0),
            },
            earlier: Earlier::default(),
        })
    }

    /// Hands `take` each batch of `input` with its scores. Returns the reader, which is at its end.
    fn score(
        &mut self,
        input: Surveyed,
        at_any_threshold: bool,
        mut take: impl FnMut(Vec<Row>, Vec<Option<Score>>) -> Result<(), Error>,
    ) -> Result<Reader, Error> {
        let (mut reader, taken) = match input.opened {
            Some(opened) => opened,
            None => (self.inputs.read(input.source, &input.options)?, Vec::new()),
        };
        let first = (!taken.is_empty()).then_some(Ok(taken));
        for rows in first
            .into_iter()
            .chain(from_fn(|| next_batch(&mut reader).transpose()))
        {
            let rows = rows?;
            let mut scores =
                self.triage
                    .judge_all(&rows, self.pairs.pair, at_any_threshold, &self.progress)?;
            for (row, score) in rows.iter().zip(&mut scores) {
                if let Some(score) = score {
                    (self.earlier).compare(self.triage, self.pairs.pair, row, score);
                }
            }
            self.progress.before += rows.len();
            take(rows, scores)?;
        }
        Ok(reader)
    }
}

/// Reports a batch's scoring as a part of the job's.
struct WholeJob<'a> {
    inner: &'a dyn Progress,
    before: usize,
    /// Zero if a pipe is among the inputs.
    total: usize,
}

impl Progress for WholeJob<'_> {
    fn report(&self, stage: Stage, done: usize, total: usize) {
        match stage {
            Stage::Scoring => self.inner.report(stage, self.before + done, self.total),
            _ => self.inner.report(stage, done, total),
        }
    }

    fn notice(&self, message: &str) {
        self.inner.notice(message);
    }

    fn is_cancelled(&self) -> bool {
        self.inner.is_cancelled()
    }
}
