//! From rows to scores, findings and verdicts.

use std::collections::HashMap;

use mtqe_checks::{Check, Checker, Consistency, meaning_finding};
use mtqe_core::{Finding, Meaning, Progress, Segment, Severity, TooLong, Verdict};
use mtqe_estimator::Estimate;
use mtqe_formats::{Row, Score};
use mtqe_language::LanguagePair;
use rayon::prelude::*;

use crate::triage::segment;
use crate::verdict::{Gate, shown};
use crate::{Error, Triage, sentences};

/// A row's score, `None` if the row is marked as skipped, or an error of its own.
pub type Judged = Result<Option<Score>, TooLong>;

/// Rows that are judged under one set of settings.
#[derive(Clone, Copy)]
struct Part<'a> {
    triage: &'a Triage<'a>,
    rows: &'a [Row],
    /// For whatever a row does not declare.
    pair: LanguagePair,
}

/// A row to score, among others of the same model and pair.
struct Task<'a> {
    triage: &'a Triage<'a>,
    row: &'a Row,
    /// The index of its part, and its index there.
    place: (usize, usize),
}

/// The translations that a job's sources have had so far, in each locale.
#[derive(Default)]
pub(crate) struct Earlier(HashMap<LanguagePair, Consistency>);

impl Triage<'_> {
    /// One result for each of `rows`, in order, as the command gives for a job of these rows.
    ///
    /// The other rows bear on a result in two ways only: the `consistency` check warns of a source
    /// that an earlier row translates differently, and if the built-in model is told no pair, it
    /// takes [that of their text](Self::pair_of_rows).
    pub fn judge(&self, rows: &[Row]) -> Result<Vec<Judged>, Error> {
        Ok(Self::judge_together(&[(self, rows)])?.swap_remove(0))
    }

    /// What [`judge`](Self::judge) gives for each of several jobs, none of which bears on another.
    /// Their rows go through a model together, which is faster for small jobs. An error fails them
    /// all, and only the first job's [`progress`](Self::progress) is heeded.
    pub fn judge_together(jobs: &[(&Triage, &[Row])]) -> Result<Vec<Vec<Judged>>, Error> {
        let Some((first, _)) = jobs.first() else {
            return Ok(Vec::new());
        };
        let parts = jobs.par_iter().map(|&(triage, rows)| {
            let pair = triage.pair_of_rows(rows)?;
            Ok(Part { triage, rows, pair })
        });
        let parts: Vec<_> = parts.collect::<Result<_, Error>>()?;
        let mut judged = judge_parts(&parts, false, first.progress)?;
        for (Part { triage, rows, pair }, judged) in parts.into_iter().zip(&mut judged) {
            let mut earlier = Earlier::default();
            for (row, score) in rows.iter().zip(judged) {
                if let Ok(Some(score)) = score {
                    earlier.compare(triage, pair, row, score);
                }
            }
        }
        Ok(judged)
    }

    /// Judges some rows of a job without comparing them, and one bad row fails them all. The
    /// findings must hold `at_any_threshold` if their reader can move it.
    pub(crate) fn judge_all(
        &self,
        rows: &[Row],
        pair: LanguagePair,
        at_any_threshold: bool,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Score>>, Error> {
        let triage = self;
        let judged = judge_parts(&[Part { triage, rows, pair }], at_any_threshold, progress)?;
        (judged.into_iter().flatten().enumerate())
            .map(|(index, score)| score.map_err(|cause| Error::TooLong { index, cause }))
            .collect()
    }

    fn score(&self, row: &Row, estimate: Estimate, checker: &Checker) -> Score {
        let source = row.source_to_check();
        let mut findings = checker.check_within(Segment::new(&source, &row.mt), row.max_length);
        if self.runs(Check::Sentences) {
            let wrong = sentences::grossly_wrong(&estimate.sentences, &findings);
            findings.splice(..0, wrong);
        }
        let mut score = Score {
            hter: shown(estimate.hter),
            low: shown(estimate.low),
            high: shown(estimate.high),
            words: estimate.words,
            source_words: estimate.source_words,
            findings,
            ..Score::default()
        };
        self.conclude(row, &mut score, estimate.meaning);
        score
    }

    /// Adds the risk and its findings, and gives the verdict.
    fn conclude(&self, row: &Row, score: &mut Score, meaning: Option<Meaning>) {
        if let Some(Meaning { risk, errors, .. }) = meaning {
            score.risk = Some(risk);
            let errors = errors.iter().filter(|_| self.runs(Check::Meaning));
            let after_errors = score
                .findings
                .iter()
                .rposition(Finding::is_error)
                .map_or(0, |last| last + 1);
            // A model's doubt, like its score, does not outweigh a person's approval.
            let severity = if row.is_approved {
                Severity::Warning
            } else {
                Severity::Error
            };
            let findings = errors.map(|suspect| Finding {
                severity,
                ..meaning_finding(segment(row), suspect)
            });
            score.findings.splice(after_errors..after_errors, findings);
        }
        let gate = Gate::new(score, row.is_approved);
        score.verdict = self.threshold.map(|threshold| gate.verdict(threshold));
    }
}

fn judge_parts(
    parts: &[Part],
    at_any_threshold: bool,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Judged>>, Error> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for (part, &Part { triage, rows, pair }) in parts.iter().enumerate() {
        let model = std::ptr::from_ref(triage.model);
        for (index, row) in rows.iter().enumerate() {
            if row.skip.is_none() {
                let key = (triage.pair_of(row, pair), model, triage.tokenization as u8);
                let place = (part, index);
                (groups.entry(key).or_default()).push(Task { triage, row, place });
            }
        }
    }
    let unscored = |part: &Part| vec![Ok(None); part.rows.len()];
    let mut judged: Vec<_> = parts.iter().map(unscored).collect();
    for ((pair, ..), tasks) in groups {
        let scores = judge_tasks(pair, &tasks, at_any_threshold, progress)?;
        for (Task { place, .. }, score) in tasks.into_iter().zip(scores) {
            judged[place.0][place.1] = score.map(Some);
        }
    }
    Ok(judged)
}

/// `tasks` are some rows of one model and tokenisation, in the order of their parts.
fn judge_tasks(
    pair: LanguagePair,
    tasks: &[Task],
    at_any_threshold: bool,
    progress: &dyn Progress,
) -> Result<Vec<Result<Score, TooLong>>, Error> {
    let (model, tokenization) = (tasks[0].triage.model, tasks[0].triage.tokenization);
    let mut checkers = HashMap::new();
    for part in tasks.chunk_by(|one, next| one.place.0 == next.place.0) {
        checkers.insert(part[0].place.0, part[0].triage.checker(pair)?);
    }
    let segments: Vec<_> = tasks.iter().map(|task| segment(task.row)).collect();
    let estimates = (model.estimator().scorer())
        .pair(pair)
        .tokenization(tokenization)
        .progress(progress)
        .score(&segments)?;
    let mut scores: Vec<_> = (tasks, estimates)
        .into_par_iter()
        .map(|(task, estimate)| {
            let checker = &checkers[&task.place.0];
            Ok(task.triage.score(task.row, estimate?, checker))
        })
        .collect();

    // The `meaning` check is slow, and cannot change an `edit`.
    let open: Vec<_> = (tasks.iter().zip(&mut scores))
        .filter(|(task, _)| task.triage.asks_judge(at_any_threshold))
        .filter_map(|(task, score)| Some((task, score.as_mut().ok()?)))
        .filter(|(_, score)| at_any_threshold || score.verdict != Some(Verdict::Edit))
        .collect();
    let segments: Vec<_> = open.iter().map(|(task, _)| segment(task.row)).collect();
    let meanings = model.meanings(&segments, (pair, tokenization), progress)?;
    for ((task, score), meaning) in open.into_iter().zip(meanings) {
        task.triage.conclude(task.row, score, meaning);
    }
    Ok(scores)
}

impl Earlier {
    /// Adds the warning that an equal source has had another translation into the same locale.
    pub(crate) fn compare(
        &mut self,
        triage: &Triage,
        job: LanguagePair,
        row: &Row,
        score: &mut Score,
    ) {
        if triage.runs(Check::Consistency) {
            let seen = self.0.entry(triage.pair_of(row, job)).or_default();
            score.findings.extend(seen.check(segment(row)));
        }
    }
}
