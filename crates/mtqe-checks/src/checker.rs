//! Runs the rules over a segment.

use std::fmt;
use std::sync::Arc;

use mtqe_core::{Finding, MaxLength, Memo, Segment, Term};
use mtqe_language::LanguagePair;

use crate::Check;
use crate::context::Context;
use crate::rule::{Report, Rule, Setup};

/// The checks, prepared for one pair of languages. Clones share their data.
#[derive(Clone)]
pub struct Checker {
    setup: Setup,
    skipped: Vec<Check>,
    rules: Vec<(Check, Arc<dyn Rule>)>,
}

impl Checker {
    /// Every check, with no glossary. A pair's rules are prepared once for the whole process.
    pub fn new(pair: LanguagePair) -> Self {
        static PREPARED: Memo<LanguagePair, Checker> = Memo::new();
        PREPARED.get(pair, || {
            let setup = Setup {
                pair,
                glossary: Arc::default(),
            };
            let rules = (Check::ALL.iter())
                .filter_map(|&check| Some((check, check.prepare(&setup)?)))
                .collect();
            Self {
                setup,
                skipped: Vec::new(),
                rules,
            }
        })
    }

    /// Turns one check off.
    #[must_use]
    pub fn skip(mut self, check: Check) -> Self {
        self.skipped.push(check);
        self.rules.retain(|(kept, _)| *kept != check);
        self
    }

    /// Sets the terms that are required or forbidden.
    #[must_use]
    pub fn glossary(mut self, terms: impl Into<Arc<[Term]>>) -> Self {
        self.setup.glossary = terms.into();
        // No other rule reads the glossary.
        let rule = |&check: &Check| {
            let kept = self.rules.iter().find(|(kept, _)| *kept == check);
            match check {
                Check::Terms if self.runs(check) => Some((check, check.prepare(&self.setup)?)),
                _ => kept.cloned(),
            }
        };
        self.rules = Check::ALL.iter().filter_map(rule).collect();
        self
    }

    /// The same checks and glossary for another pair.
    #[must_use]
    pub fn for_pair(&self, pair: LanguagePair) -> Self {
        let checker = (self.skipped.iter().copied()).fold(Self::new(pair), Self::skip);
        checker.glossary(self.setup.glossary.clone())
    }

    /// The languages that it checks.
    pub fn pair(&self) -> LanguagePair {
        self.setup.pair
    }

    /// Whether `check` is on.
    pub fn runs(&self, check: Check) -> bool {
        !self.skipped.contains(&check)
    }

    /// The faults of a segment, errors first.
    pub fn check(&self, segment: Segment<&str>) -> Vec<Finding> {
        self.check_within(segment, None)
    }

    /// As [`check`](Self::check), for a row whose file may limit the translation's length.
    pub fn check_within(
        &self,
        segment: Segment<&str>,
        max_length: Option<MaxLength>,
    ) -> Vec<Finding> {
        let context = Context::new(self.setup.pair, segment, max_length);
        // An empty translation has lost everything, which one finding says best.
        let is_empty = segment.mt.trim().is_empty();
        let mut findings = Vec::new();
        for (check, rule) in &self.rules {
            if !is_empty || *check == Check::Empty {
                let mut report = Report::default();
                rule.check(&context, &mut report);
                findings.extend(report.finish(check.name(), &context));
            }
        }
        findings.sort_by_key(|finding| finding.severity);
        findings
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Checker"))
            .field("pair", &self.setup.pair)
            .field("skipped", &self.skipped)
            .finish_non_exhaustive()
    }
}
