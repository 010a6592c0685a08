//! Runs the rules over a segment.

use std::fmt;
use std::sync::Arc;

use mtqe_core::{Finding, MaxLength, Segment, Term};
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
    /// Every check, with no glossary.
    pub fn new(pair: LanguagePair) -> Self {
        Self::prepare(
            Setup {
                pair,
                glossary: Arc::default(),
            },
            Vec::new(),
        )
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
    pub fn glossary(self, terms: impl Into<Arc<[Term]>>) -> Self {
        Self::prepare(
            Setup {
                glossary: terms.into(),
                ..self.setup
            },
            self.skipped,
        )
    }

    /// The same checks and glossary for another pair.
    #[must_use]
    pub fn for_pair(&self, pair: LanguagePair) -> Self {
        Self::prepare(
            Setup {
                pair,
                ..self.setup.clone()
            },
            self.skipped.clone(),
        )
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

    fn prepare(setup: Setup, skipped: Vec<Check>) -> Self {
        let checks = Check::ALL.iter().filter(|check| !skipped.contains(check));
        let rules = checks
            .filter_map(|&check| Some((check, check.prepare(&setup)?)))
            .collect();
        Self {
            setup,
            skipped,
            rules,
        }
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
