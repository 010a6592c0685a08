//! Translation edit rate (Snover et al. 2006): its options and statistics.

mod alignment;
mod beam;
mod bits;
mod guide;
mod search;
mod table;

use std::borrow::Cow;
use std::iter::Sum;
use std::ops::Add;

pub use alignment::{Edit, EditAlignment, TokenEdit};

use crate::intern::intern;

/// How much of a machine translation its post-edit changed, from 0 to 100: TER that ignores
/// letter case, capped at 100.
pub fn hter(mt: &[impl AsRef<str>], post_edit: &[impl AsRef<str>]) -> f64 {
    Ter::default().stats(mt, post_edit).score().min(100.0)
}

/// TER's settings. The default is that of tercom and sacrebleu: shifts, and case ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ter {
    /// Tokens that differ only in letter case differ.
    pub case_sensitive: bool,
    /// Moving a phrase is one edit. Without it, TER is the word error rate.
    pub shifts: bool,
}

impl Default for Ter {
    fn default() -> Self {
        Self {
            case_sensitive: false,
            shifts: true,
        }
    }
}

impl Ter {
    /// Counts the edits that turn `hypothesis` into `reference`.
    pub fn stats(&self, hypothesis: &[impl AsRef<str>], reference: &[impl AsRef<str>]) -> TerStats {
        self.align(hypothesis, reference).stats()
    }

    /// The fewest edits to any of the `references`, and their mean length. None at all counts as
    /// an empty one.
    pub fn stats_with_references<R: AsRef<str>>(
        &self,
        hypothesis: &[impl AsRef<str>],
        references: &[impl AsRef<[R]>],
    ) -> TerStats {
        let references = references.iter().map(AsRef::as_ref);
        let edits = references.clone().map(|r| self.stats(hypothesis, r).edits);
        let tokens: usize = references.clone().map(<[R]>::len).sum();
        TerStats {
            edits: edits.min().unwrap_or(hypothesis.len()),
            reference_length: tokens as f64 / references.len().max(1) as f64,
        }
    }

    /// Finds the edits that turn `hypothesis` into `reference`. They are never more than the plain
    /// word edit distance.
    pub fn align(
        &self,
        hypothesis: &[impl AsRef<str>],
        reference: &[impl AsRef<str>],
    ) -> EditAlignment {
        let (hypothesis, reference) = intern(
            hypothesis.iter().map(|token| self.key(token.as_ref())),
            reference.iter().map(|token| self.key(token.as_ref())),
        );
        search::align(hypothesis, &reference, self.shifts)
    }

    /// The settings in one line, to report beside a score.
    pub fn signature(&self) -> String {
        let case = if self.case_sensitive { "mixed" } else { "lc" };
        let shifts = if self.shifts { "yes" } else { "no" };
        let version = env!("CARGO_PKG_VERSION");
        format!("TER|case:{case}|shifts:{shifts}|mtqe:{version}")
    }

    fn key<'a>(&self, token: &'a str) -> Cow<'a, str> {
        if self.case_sensitive
            || token
                .bytes()
                .all(|b| b.is_ascii() && !b.is_ascii_uppercase())
        {
            Cow::Borrowed(token)
        } else {
            Cow::Owned(token.to_lowercase())
        }
    }
}

/// A segment's edit count and reference length. Their sum over segments is a corpus's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TerStats {
    /// Insertions, deletions, substitutions and shifts.
    pub edits: usize,
    /// The number of reference tokens; with several references, their mean.
    pub reference_length: f64,
}

impl TerStats {
    /// Edits for every 100 reference tokens, which may exceed 100. An empty reference gives 100,
    /// or 0 if the hypothesis is empty too.
    pub fn score(&self) -> f64 {
        if self.reference_length > 0.0 {
            100.0 * (self.edits as f64 / self.reference_length)
        } else {
            100.0 * self.edits.min(1) as f64
        }
    }
}

impl Add for TerStats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            edits: self.edits + other.edits,
            reference_length: self.reference_length + other.reference_length,
        }
    }
}

impl Sum for TerStats {
    fn sum<I: Iterator<Item = Self>>(segments: I) -> Self {
        segments.fold(Self::default(), Add::add)
    }
}
