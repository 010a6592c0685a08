//! A whole job, from files to files.

use std::collections::HashMap;
use std::iter::from_fn;

use mtqe_checks::{Check, Consistency};
use mtqe_core::{Progress, Stage};
use mtqe_formats::{Languages, Reader, Row, Score};
use mtqe_language::LanguagePair;

use crate::input::{Source, next_batch};
use crate::output::plan::{Planned, plan};
use crate::output::sink::Sink;
use crate::survey::{JobPairs, Survey};
use crate::triage::segment;
use crate::{Content, Error, Inputs, Output, Summary, Triage, protect};

impl Triage<'_> {
    /// Scores and checks every segment of `inputs`, and writes them to `output`.
    ///
    /// Files are read through once before any scoring, and an output file appears whole or not at
    /// all. Among several files, those in languages that the model does not know go
    /// in [`Summary::left_out`].
    pub fn run(&self, inputs: &Inputs, mut output: Output) -> Result<Summary, Error> {
        output.check(self.threshold)?;
        let fixed = self.fixed_pair()?;
        let options = inputs.options_for(fixed.map(Languages::from));
        let sources = inputs.sources(&options, output.folder(), self.progress)?;
        let Survey {
            inputs: surveyed,
            left_out,
        } = self.survey(inputs, &sources, &output)?;
        let JobPairs {
            pair,
            pairs,
            is_identified,
        } = self.job_pairs(&surveyed)?;
        let mut summary = Summary::default();
        summary.left_out = left_out;
        summary.identified = is_identified.then_some(pair);
        let total = surveyed.iter().map(|input| input.rows).sum::<Option<_>>();
        let planned = plan(surveyed, &output)?;
        let read = (sources.iter().flat_map(Source::paths))
            .chain(self.model.path())
            .chain(self.glossaries.iter().map(|glossary| &*glossary.path));
        let written = planned.iter().filter_map(|planned| planned.path.as_deref());
        protect(written, Content::Text, read)?;

        let has_page = planned.iter().any(Planned::is_page);
        self.prepare(&pairs, has_page)?;

        let mut consistency = HashMap::new();
        for planned in planned {
            let mut sink = Sink::new(&planned, &mut output, self)?;
            // A document has an output to itself, and is written from its reader.
            let (mut last, is_page) = (None, planned.is_page());
            for input in planned.inputs {
                let name = input.source.file.name();
                let reopen =
                    || Ok::<_, Error>((inputs.read(input.source, &input.options)?, Vec::new()));
                let (reader, taken) = input.opened.map_or_else(reopen, Ok)?;
                let reader = last.insert(reader);
                let first = (!taken.is_empty()).then_some(Ok(taken));
                for rows in first
                    .into_iter()
                    .chain(from_fn(|| next_batch(reader).transpose()))
                {
                    let rows = rows?;
                    let progress = WholeJob {
                        inner: self.progress,
                        before: summary.rows(),
                        total: total.unwrap_or(0),
                    };
                    let mut scores = self.judge_all(&rows, pair, is_page, &progress)?;
                    for (row, score) in rows.iter().zip(&mut scores) {
                        self.compare_with_earlier(row, score, pair, &mut consistency);
                        summary.add(row, score.as_ref());
                    }
                    let scored = rows.iter().filter(|row| row.skip.is_none());
                    let pairs: Vec<_> = scored.map(|row| self.pair_of(row, pair)).collect();
                    for run in pairs.chunk_by(PartialEq::eq) {
                        *summary.pairs.entry(run[0].to_string()).or_default() += run.len();
                    }
                    sink.write(&name, rows, scores, |row| self.pair_of(row, pair))?;
                }
            }
            summary.locked += sink.finish(last.as_ref().and_then(Reader::document))?;
        }
        Ok(summary)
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
