//! What a check reports.

use serde::Serialize;

use crate::Side;

/// A fault that a check found in a segment, with its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The check's name, as `--skip-check` takes it.
    pub check: &'static str,
    /// Whether it holds the segment.
    pub severity: Severity,
    /// What is wrong, for a translator to act on.
    pub message: String,
    /// The text that the place is in.
    pub side: Side,
    /// The characters (Unicode scalar values) before the place.
    pub start: usize,
    /// The characters up to the end of the place.
    pub end: usize,
}

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The segment must not ship, whatever its score.
    Error,
    /// It is worth a look, and does not hold the segment.
    Warning,
}

impl Finding {
    /// Whether it holds the segment.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}
