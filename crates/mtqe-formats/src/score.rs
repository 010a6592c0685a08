//! The result that is written for a row.

use mtqe_core::{Finding, Verdict, Word};

use crate::Cell;

/// The findings that a cell or a note lists, and the characters of each. Together they fit a cell
/// of Excel's.
const LISTED_FINDINGS: usize = 30;
const FINDING_CHARS: usize = 500;

/// The result for one [`Row`](crate::Row). Scores are written to one decimal place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// The predicted HTER, 0 to 100.
    pub hter: f64,
    /// The lower end of its 80% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// What is to be done with the segment, if a threshold was given.
    pub verdict: Option<Verdict>,
    /// What the checks found.
    pub findings: Vec<Finding>,
    /// The words of the translation, from a model that scores them.
    pub words: Option<Vec<Word>>,
    /// The words of the source, likewise.
    pub source_words: Option<Vec<Word>>,
    /// The probability of an error of meaning, where it was computed. It is written to three places.
    pub risk: Option<f32>,
}

impl Score {
    /// Whether a finding is an error, which keeps the segment from shipping at any threshold.
    pub fn is_held(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    pub(crate) fn risk_cell(&self) -> Option<Cell> {
        let risk = self.risk.filter(|risk| risk.is_finite())?;
        Some(Cell::Json(format!("{risk:.3}")))
    }

    /// The findings on one line, errors first: `error (numbers): … | warning (spaces): …`.
    pub(crate) fn list_findings(&self) -> String {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| finding.severity);
        let describe = |finding: &&Finding| {
            let mut message: String = finding.message.chars().take(FINDING_CHARS).collect();
            if message.len() < finding.message.len() {
                message.push('…');
            }
            format!("{} ({}): {message}", finding.severity.name(), finding.check)
        };
        let mut listed: Vec<_> = findings
            .iter()
            .take(LISTED_FINDINGS)
            .map(describe)
            .collect();
        if findings.len() > listed.len() {
            listed.push(format!("and {} more", findings.len() - listed.len()));
        }
        // XML cannot hold most control characters, or the last two of the first plane.
        let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        listed.join(" | ").replace(is_unfit, " ")
    }
}
