//! What a job came to.

use std::collections::BTreeMap;

use mtqe_core::{Finding, Severity, Verdict};
use mtqe_formats::{Row, Score, Skipped};
use mtqe_language::LanguagePair;

use crate::Error;

/// The counts of a finished job.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The segments that got a score.
    pub scored: usize,
    /// The others, by reason.
    pub skipped: Skipped,
    /// The segments that ship. This and the next two are zero without a threshold.
    pub to_ship: usize,
    /// The segments that need an editor.
    pub to_edit: usize,
    /// The segments over the threshold that a person has approved.
    pub approved: usize,
    /// The segments that an error holds, whatever their score.
    pub held: usize,
    /// How many findings there are of each severity and check.
    pub findings: BTreeMap<(Severity, &'static str), usize>,
    /// The segments that were scored in each pair of languages.
    pub pairs: BTreeMap<String, usize>,
    /// The pair of the segments that declare none, if it was told from their text.
    pub identified: Option<LanguagePair>,
    /// Why each file of another language pair was left out. The job is whole only if it is empty.
    pub left_out: Vec<Error>,
    hter_sum: f64,
}

impl Summary {
    /// The mean predicted HTER, if anything was scored.
    pub fn mean_hter(&self) -> Option<f64> {
        (self.scored > 0).then(|| self.hter_sum / self.scored as f64)
    }

    pub(crate) fn rows(&self) -> usize {
        self.scored + self.skipped.total()
    }

    pub(crate) fn add(&mut self, row: &Row, score: Option<&Score>) {
        if let Some(reason) = row.skip {
            self.skipped.add(reason);
        }
        let Some(score) = score else {
            return;
        };
        self.scored += 1;
        self.hter_sum += score.hter;
        self.held += usize::from(score.findings.iter().any(Finding::is_error));
        match score.verdict {
            Some(Verdict::Ship) => self.to_ship += 1,
            Some(Verdict::Edit) => self.to_edit += 1,
            Some(Verdict::Approved) => self.approved += 1,
            None => {}
        }
        for finding in &score.findings {
            let count = self.findings.entry((finding.severity, finding.check));
            *count.or_default() += 1;
        }
    }
}
