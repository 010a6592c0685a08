//! A whole job, from files to files.

use std::collections::HashMap;

use mtqe_checks::{Check, Consistency};
use mtqe_core::{Progress, Stage};
use mtqe_formats::{Languages, Options, Reader, Row, Score};
use mtqe_language::LanguagePair;

use crate::input::{Source, next_batch};
use crate::output::plan::{Surveyed, plan};
use crate::output::sink::Sink;
use crate::triage::segment;
use crate::{Content, Error, Inputs, Output, Summary, Triage, protect};

impl Triage<'_> {
    /// Scores and checks every segment of `inputs`, and writes them to `output`.
    ///
    /// Files are read through once before any scoring, and an output file appears whole or not at
    /// all. Among several files, those of another language pair go in [`Summary::left_out`].
    pub fn run(&self, inputs: &Inputs, mut output: Output) -> Result<Summary, Error> {
        let pair = self.job_pair()?;
        let mut options = inputs.options_for(pair.into());
        let sources = inputs.sources(&options, output.folder(), self.progress)?;
        let survey = |options: &Options| self.survey(inputs, &sources, options, &output);
        // A stated pair overrides only where nothing is in it. Among files that are, one of another
        // pair is a stray. A pipe cannot be tried both ways.
        let can_try = self.pair.is_none() || sources.iter().all(Source::can_be_reread);
        let (surveyed, left_out) = match can_try.then(|| survey(&options)) {
            Some(Ok(found)) => found,
            Some(Err(error)) if self.pair.is_none() || !error.is_other_pair() => return Err(error),
            _ => {
                options = inputs.options_for(Languages::from(pair).overriding());
                survey(&options)?
            }
        };
        let mut summary = Summary::default();
        summary.left_out = left_out;
        let total = surveyed.iter().map(|input| input.rows).sum::<Option<_>>();
        let planned = plan(surveyed, &output)?;
        let read = (sources.iter().flat_map(Source::paths))
            .chain(self.model.path())
            .chain(self.glossaries.iter().map(|glossary| &*glossary.path));
        let written = planned.iter().filter_map(|planned| planned.path.as_deref());
        protect(written, Content::Text, read)?;

        let mut consistency = HashMap::new();
        for planned in planned {
            let mut sink = Sink::new(&planned, &mut output, self)?;
            // A document has an output to itself, and is written from its reader.
            let mut last = None;
            for input in planned.inputs {
                let (name, reopen) = (input.source.file.name(), || {
                    inputs.read(input.source, &options)
                });
                let reader = last.insert(input.opened.map_or_else(reopen, Ok)?);
                while let Some(rows) = next_batch(reader)? {
                    let progress = WholeJob {
                        inner: self.progress,
                        before: summary.rows(),
                        total: total.unwrap_or(0),
                    };
                    let mut scores = self.judge_all(&rows, &progress)?;
                    for (row, score) in rows.iter().zip(&mut scores) {
                        self.compare_with_earlier(row, score, pair, &mut consistency);
                        summary.add(row, score.as_ref());
                    }
                    sink.write(&name, rows, scores)?;
                }
            }
            sink.finish(last.as_ref().and_then(Reader::document))?;
        }
        Ok(summary)
    }

    /// Looks through each source. Those of another pair are left out, with the reason, unless all are.
    fn survey<'s>(
        &self,
        inputs: &Inputs,
        sources: &'s [Source],
        options: &Options,
        output: &Output,
    ) -> Result<(Vec<Surveyed<'s>>, Vec<Error>), Error> {
        let mut left_out = Vec::new();
        let (mut surveyed, mut rows) = (Vec::<Surveyed>::new(), 0);
        let shares_output = output.folder().is_none();
        for source in sources {
            self.progress.proceed()?;
            let look = |reader: Reader| {
                for notice in reader.notices() {
                    self.progress.notice(notice);
                }
                Surveyed::new(source, reader, if shares_output { rows } else { 0 })
            };
            match inputs.read(source, options).and_then(look) {
                Err(error) if error.is_other_pair() => left_out.push(error),
                input => rows += surveyed.push_mut(input?).rows.unwrap_or(0),
            }
        }
        if surveyed.is_empty() && !left_out.is_empty() {
            return Err(left_out.swap_remove(0));
        }
        Ok((surveyed, left_out))
    }

    /// Adds the warning that an equal source has had another translation into the same locale.
    fn compare_with_earlier(
        &self,
        row: &Row,
        score: &mut Option<Score>,
        job: LanguagePair,
        seen: &mut HashMap<LanguagePair, Consistency>,
    ) {
        if let Some(score) = score.as_mut().filter(|_| self.runs(Check::Consistency)) {
            let seen = seen.entry(self.pair_of(row, job)).or_default();
            score.findings.extend(seen.check(segment(row)));
        }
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
