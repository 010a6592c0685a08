//! From rows to scores, findings and verdicts.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use mtqe_checks::{Check, Checker};
use mtqe_core::{Progress, Segment, Silent, Term, TooLong};
use mtqe_estimator::{Estimate, Tokenization};
use mtqe_formats::{Row, Score};
use mtqe_language::LanguagePair;
use rayon::prelude::*;

use crate::glossary::Glossary;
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
    /// an error.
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
        glossary.terms(self.job_pair()?)?;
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
    /// error of its own. No result depends on the other rows.
    pub fn judge(&self, rows: &[Row]) -> Result<Vec<Result<Option<Score>, TooLong>>, Error> {
        self.judge_with(rows, self.progress)
    }

    /// As [`judge`](Self::judge), where one bad row fails them all.
    pub(crate) fn judge_all(
        &self,
        rows: &[Row],
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Score>>, Error> {
        let judged = self.judge_with(rows, progress)?.into_iter().enumerate();
        judged
            .map(|(index, score)| score.map_err(|cause| Error::TooLong { index, cause }))
            .collect()
    }

    /// The stated languages, or else the model's.
    pub(crate) fn job_pair(&self) -> Result<LanguagePair, Error> {
        let model = self.model.estimator().info().pair;
        match self.pair {
            Some(job) if job.bare() != model.bare() => Err(Error::OtherPair { job, model }),
            stated => Ok(stated.unwrap_or(model)),
        }
    }

    /// The locales of `row`: those stated, else those that its file declares, else the model's.
    pub(crate) fn pair_of(&self, row: &Row, job: LanguagePair) -> LanguagePair {
        // `--pair en-de` says nothing against a file's `de-CH`.
        let is_open = self.pair.is_none() || job == job.bare();
        let declared = row.pair.filter(|pair| is_open && pair.bare() == job.bare());
        declared.unwrap_or(job)
    }

    pub(crate) fn runs(&self, check: Check) -> bool {
        !self.skipped.contains(&check)
    }

    fn judge_with(&self, rows: &[Row], progress: &dyn Progress) -> Result<Vec<Judged>, Error> {
        let job = self.job_pair()?;
        let mut by_pair: HashMap<_, Vec<_>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            if row.skip.is_none() {
                let indices = by_pair.entry(self.pair_of(row, job));
                indices.or_default().push(index);
            }
        }
        let mut judged = vec![Ok(None); rows.len()];
        for (pair, indices) in by_pair {
            let segments: Vec<_> = indices.iter().map(|&index| segment(&rows[index])).collect();
            let estimates = (self.model.estimator().scorer())
                .pair(pair)
                .tokenization(self.tokenization)
                .progress(progress)
                .score(&segments)?;
            let checker = self.checker(pair)?;
            let scores: Vec<_> = (&indices, estimates)
                .into_par_iter()
                .map(|(&index, estimate)| Ok(Some(self.score(&rows[index], estimate?, &checker))))
                .collect();
            for (index, score) in indices.into_iter().zip(scores) {
                judged[index] = score;
            }
        }
        Ok(judged)
    }

    fn score(&self, row: &Row, estimate: Estimate, checker: &Checker) -> Score {
        let mut findings = checker.check_within(segment(row), row.max_length);
        if self.runs(Check::Sentences) {
            let wrong = sentences::grossly_wrong(&estimate.sentences, &findings);
            findings.splice(..0, wrong);
        }
        let mut score = Score {
            hter: shown(estimate.hter),
            low: shown(estimate.low),
            high: shown(estimate.high),
            verdict: None,
            words: estimate.words,
            findings,
        };
        let gate = Gate::new(&score, row.is_approved);
        score.verdict = self.threshold.map(|threshold| gate.verdict(threshold));
        score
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
