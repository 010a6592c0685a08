//! From rows to scores, findings and verdicts.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use mtqe_checks::{Check, Checker, identify_pair, meaning_finding};
use mtqe_core::{Finding, Meaning, Progress, Segment, Severity, Silent, Term, TooLong, Verdict};
use mtqe_estimator::{Estimate, Tokenization};
use mtqe_formats::{Row, Score};
use mtqe_language::LanguagePair;
use rayon::prelude::*;

use crate::glossary::Glossary;
use crate::survey::complete;
use crate::verdict::{Gate, shown};
use crate::{Error, Model, sentences};

/// A model, the checks and a threshold. It can be shared between threads.
///
/// [`new`](Self::new) has every check on and no threshold, and the other builders change one
/// setting each.
pub struct Triage<'a> {
    pub(crate) model: &'a Model,
    pub(crate) pair: Option<LanguagePair>,
    pub(crate) threshold: Option<f64>,
    pub(crate) tokenization: Tokenization,
    pub(crate) progress: &'a dyn Progress,
    pub(crate) glossaries: Vec<Glossary>,
    skipped: Vec<Check>,
    terms: Vec<Term>,
    /// One for each pair of locales that has come up.
    checkers: Mutex<HashMap<LanguagePair, Checker>>,
}

/// A row's score, unless the row is marked as skipped.
type Judged = Result<Option<Score>, TooLong>;

impl<'a> Triage<'a> {
    /// Triage with `model`.
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            pair: None,
            threshold: None,
            tokenization: Tokenization::Raw,
            progress: &Silent,
            glossaries: Vec::new(),
            skipped: Vec::new(),
            terms: Vec::new(),
            checkers: Mutex::default(),
        }
    }

    /// Gives each segment a verdict. It ships if its HTER is at most `threshold` and no finding is
    /// an error. The `meaning` check then runs with any model, and so needs LaBSE.
    pub fn threshold(mut self, threshold: impl Into<Option<f64>>) -> Self {
        self.threshold = threshold.into();
        self
    }

    /// States the languages, whatever the files declare. Their regions tell the checks how numbers
    /// and dates are written.
    pub fn pair(mut self, pair: impl Into<Option<LanguagePair>>) -> Self {
        self.pair = pair.into();
        self
    }

    /// Turns checks off.
    pub fn skip(mut self, checks: impl IntoIterator<Item = Check>) -> Self {
        self.skipped.extend(checks);
        self.checkers = Mutex::default();
        self
    }

    /// Adds terms that are required or forbidden.
    pub fn terms(mut self, terms: impl IntoIterator<Item = Term>) -> Self {
        self.terms.extend(terms);
        self.checkers = Mutex::default();
        self
    }

    /// Adds the terms of a CSV, TSV, xlsx or TBX file. Give any [`pair`](Self::pair) first.
    pub fn glossary(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let glossary = Glossary::open(path.as_ref())?;
        // So that a fault in it shows before any scoring.
        if let Some(pair) = self.fixed_pair()? {
            glossary.terms(pair)?;
        }
        self.glossaries.push(glossary);
        self.checkers = Mutex::default();
        Ok(self)
    }

    /// Says whether the text is tokenised already.
    pub fn tokenization(mut self, tokenization: Tokenization) -> Self {
        self.tokenization = tokenization;
        self
    }

    /// Shows the work, and what was decided about the files, to `progress`, which can cancel it.
    pub fn progress(mut self, progress: &'a dyn Progress) -> Self {
        self.progress = progress;
        self
    }

    /// One result for each of `rows`, in order: its score, `None` if it is marked as skipped, or an
    /// error of its own.
    ///
    /// No result depends on the other rows, unless the built-in model is told no pair: it then takes
    /// that of the rows which declare none from their text as a whole.
    pub fn judge(&self, rows: &[Row]) -> Result<Vec<Result<Option<Score>, TooLong>>, Error> {
        self.judge_with(rows, self.pair_of_rows(rows)?, false, self.progress)
    }

    /// As [`judge`](Self::judge), where one bad row fails them all. The findings must hold
    /// `at_any_threshold` if their reader can move it.
    pub(crate) fn judge_all(
        &self,
        rows: &[Row],
        job: LanguagePair,
        at_any_threshold: bool,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Score>>, Error> {
        let judged = self
            .judge_with(rows, job, at_any_threshold, progress)?
            .into_iter()
            .enumerate();
        judged
            .map(|(index, score)| score.map_err(|cause| Error::TooLong { index, cause }))
            .collect()
    }

    /// The model's own languages, or those that the built-in model takes if nothing tells others.
    pub(crate) fn usual_pair(&self) -> LanguagePair {
        self.model.estimator().info().pair
    }

    /// The stated languages, or else the model's, unless it takes any.
    pub(crate) fn fixed_pair(&self) -> Result<Option<LanguagePair>, Error> {
        let estimator = self.model.estimator();
        self.pair
            .map(|pair| estimator.check_pair(pair))
            .transpose()?;
        Ok(self
            .pair
            .or((!estimator.info().is_multilingual).then(|| self.usual_pair())))
    }

    /// The languages of the segments that declare none.
    pub(crate) fn job_pair(&self, undeclared: &[Segment<&str>]) -> Result<LanguagePair, Error> {
        let usual = self.usual_pair();
        let identified = || identify_pair(undeclared, Some(usual));
        Ok(self.fixed_pair()?.or_else(identified).unwrap_or(usual))
    }

    pub(crate) fn pair_of_rows(&self, rows: &[Row]) -> Result<LanguagePair, Error> {
        let undeclared = rows
            .iter()
            .filter(|row| row.skip.is_none() && row.pair.is_none());
        self.job_pair(&undeclared.map(segment).collect::<Vec<_>>())
    }

    /// A row's locales: those stated, else those declared, else the job's.
    pub(crate) fn pair_of(&self, row: &Row, job: LanguagePair) -> LanguagePair {
        let completed = || row.lone_language.map(|lone| complete(lone, job));
        self.settle(row.pair.or_else(completed), job)
    }

    /// The locales of the rows that have `declared` these.
    pub(crate) fn settle(&self, declared: Option<LanguagePair>, job: LanguagePair) -> LanguagePair {
        let takes_any = self.pair.is_none() && self.model.estimator().info().is_multilingual;
        // `--pair en-de` says nothing against a file's `de-CH`.
        let is_open = self.pair.is_none() || job == job.bare();
        let declared = declared.filter(|pair| takes_any || is_open && pair.bare() == job.bare());
        declared.unwrap_or(job)
    }

    pub(crate) fn runs(&self, check: Check) -> bool {
        !self.skipped.contains(&check)
    }

    /// Reads the glossaries and loads the `meaning` check, so that a fault shows before any output.
    pub(crate) fn prepare(
        &self,
        pairs: &[LanguagePair],
        at_any_threshold: bool,
    ) -> Result<(), Error> {
        for &pair in pairs {
            self.checker(pair)?;
            if self.asks_judge(at_any_threshold) && self.model.judge(pair, self.progress)?.is_none()
            {
                self.progress.notice(&format!(
                    "The `meaning` check does not know {pair}, so a changed meaning can ship."
                ));
            }
        }
        Ok(())
    }

    /// Whether the `meaning` check needs the built-in network beside the model.
    fn asks_judge(&self, at_any_threshold: bool) -> bool {
        let has_verdicts = at_any_threshold || self.threshold.is_some();
        has_verdicts && self.runs(Check::Meaning) && !self.model.judges_meaning()
    }

    fn judge_with(
        &self,
        rows: &[Row],
        job: LanguagePair,
        at_any_threshold: bool,
        progress: &dyn Progress,
    ) -> Result<Vec<Judged>, Error> {
        let mut by_pair: HashMap<_, Vec<_>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            if row.skip.is_none() {
                by_pair
                    .entry(self.pair_of(row, job))
                    .or_default()
                    .push(index);
            }
        }
        let mut judged = vec![Ok(None); rows.len()];
        for (pair, indices) in by_pair {
            let rows: Vec<&Row> = indices.iter().map(|&index| &rows[index]).collect();
            let scores = self.judge_in(pair, &rows, at_any_threshold, progress)?;
            for (index, score) in indices.into_iter().zip(scores) {
                judged[index] = score.map(Some);
            }
        }
        Ok(judged)
    }

    fn judge_in(
        &self,
        pair: LanguagePair,
        rows: &[&Row],
        at_any_threshold: bool,
        progress: &dyn Progress,
    ) -> Result<Vec<Result<Score, TooLong>>, Error> {
        let segments: Vec<_> = rows.iter().map(|row| segment(row)).collect();
        let estimates = (self.model.estimator().scorer())
            .pair(pair)
            .tokenization(self.tokenization)
            .progress(progress)
            .score(&segments)?;
        let checker = self.checker(pair)?;
        let mut scores: Vec<_> = (rows, estimates)
            .into_par_iter()
            .map(|(row, estimate)| Ok(self.score(row, estimate?, &checker)))
            .collect();
        if self.asks_judge(at_any_threshold) {
            // The check is slow, and cannot change an `edit`.
            let scored = rows
                .iter()
                .zip(&mut scores)
                .filter_map(|(row, score)| Some((row, score.as_mut().ok()?)));
            let open: Vec<_> = scored
                .filter(|(_, score)| at_any_threshold || score.verdict != Some(Verdict::Edit))
                .collect();
            let segments: Vec<_> = open.iter().map(|(row, _)| segment(row)).collect();
            let meanings = self
                .model
                .meanings(&segments, (pair, self.tokenization), progress)?;
            for ((row, score), meaning) in open.into_iter().zip(meanings) {
                self.conclude(row, score, meaning);
            }
        }
        Ok(scores)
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

    fn checker(&self, pair: LanguagePair) -> Result<Checker, Error> {
        let checkers = || self.checkers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(checker) = checkers().get(&pair) {
            return Ok(checker.clone());
        }
        let mut terms = self.terms.clone();
        for glossary in &self.glossaries {
            terms.extend(glossary.terms(pair)?);
        }
        let checker = (self.skipped.iter().copied()).fold(Checker::new(pair), Checker::skip);
        let checker = checker.glossary(terms);
        checkers().insert(pair, checker.clone());
        Ok(checker)
    }
}

pub(crate) fn segment(row: &Row) -> Segment<&str> {
    Segment::new(&row.source, &row.mt)
}
