//! The settings of a job, and the languages and checks that follow from them.

use std::path::Path;
use std::sync::Arc;

use mtqe_checks::{Check, Checker, identify_pair};
use mtqe_core::{Memo, Progress, Segment, Silent, Term};
use mtqe_estimator::Tokenization;
use mtqe_formats::Row;
use mtqe_language::LanguagePair;

use crate::glossary::Glossary;
use crate::survey::{SAMPLE_ROWS, complete, sample};
use crate::{Error, Model};

/// A model, the checks and a threshold. It can be shared between threads.
///
/// [`new`](Self::new) has every check on and no threshold, and the other builders change one
/// setting each. A clone shares the prepared glossaries, also under another pair or threshold.
#[derive(Clone)]
pub struct Triage<'a> {
    pub(crate) model: &'a Model,
    pub(crate) pair: Option<LanguagePair>,
    pub(crate) threshold: Option<f64>,
    pub(crate) tokenization: Tokenization,
    pub(crate) progress: &'a dyn Progress,
    pub(crate) glossaries: Vec<Glossary>,
    is_gate: bool,
    skipped: Vec<Check>,
    terms: Arc<Vec<Term>>,
    /// For the pairs of locales that have come up lately.
    checkers: Arc<Memo<LanguagePair, Checker>>,
}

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
            is_gate: false,
            skipped: Vec::new(),
            terms: Arc::default(),
            checkers: Arc::default(),
        }
    }

    /// Gives each segment a verdict. It ships if its HTER is at most `threshold` and no finding is
    /// an error. The `meaning` check then runs with any model, and so needs LaBSE.
    pub fn threshold(mut self, threshold: impl Into<Option<f64>>) -> Self {
        self.threshold = threshold.into();
        self
    }

    /// Says that the job will pass or fail by [its errors](crate::Summary::passes). The `meaning`
    /// check then runs as it does with a threshold.
    pub fn gate(mut self, is_gate: bool) -> Self {
        self.is_gate = is_gate;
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
        self.checkers = Arc::default();
        self
    }

    /// Adds terms that are required or forbidden.
    pub fn terms(mut self, terms: impl IntoIterator<Item = Term>) -> Self {
        Arc::make_mut(&mut self.terms).extend(terms);
        self.checkers = Arc::default();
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
        self.checkers = Arc::default();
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

    /// Fetches and loads all that a verdict needs now, which the first job does otherwise.
    pub fn preload(&self) -> Result<(), Error> {
        self.model.estimator().preload(self.progress)?;
        match self.fixed_pair()? {
            Some(pair) => self.prepare(&[pair], true),
            None => Ok(()),
        }
    }

    /// The model that it scores with.
    pub fn model(&self) -> &'a Model {
        self.model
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

    /// The languages of those of `rows` that declare none: the stated pair, else the model's, else
    /// what their text tells.
    pub fn pair_of_rows(&self, rows: &[Row]) -> Result<LanguagePair, Error> {
        let undeclared = rows
            .iter()
            .filter(|row| row.skip.is_none() && row.pair.is_none());
        self.job_pair(&undeclared.take(SAMPLE_ROWS).map(sample).collect::<Vec<_>>())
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

    /// Reads the glossaries and loads the pretrained models, so that a fault shows before any output.
    pub(crate) fn prepare(
        &self,
        pairs: &[LanguagePair],
        at_any_threshold: bool,
    ) -> Result<(), Error> {
        for &pair in pairs {
            self.checker(pair)?;
            let scorer = self.model.estimator().scorer().pair(pair);
            scorer.progress(self.progress).preload()?;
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
    pub(crate) fn asks_judge(&self, at_any_threshold: bool) -> bool {
        let has_verdicts = at_any_threshold || self.is_gate || self.threshold.is_some();
        has_verdicts && self.runs(Check::Meaning) && !self.model.judges_meaning()
    }

    pub(crate) fn checker(&self, pair: LanguagePair) -> Result<Checker, Error> {
        self.checkers.try_get(pair, || {
            let mut terms = self.terms.to_vec();
            for glossary in &self.glossaries {
                terms.extend(glossary.terms(pair)?);
            }
            let checker = (self.skipped.iter().copied()).fold(Checker::new(pair), Checker::skip);
            Ok(checker.glossary(terms))
        })
    }
}

pub(crate) fn segment(row: &Row) -> Segment<&str> {
    Segment::new(&row.source, &row.mt)
}
