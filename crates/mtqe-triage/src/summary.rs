//! What a job came to.

use std::collections::BTreeMap;

use mtqe_core::{Severity, Verdict};
use mtqe_formats::{Row, Score, Skipped};
use mtqe_language::LanguagePair;
use serde::{Serialize, Serializer};

use crate::Error;

/// The counts of a finished job.
#[derive(Debug, Default, Serialize)]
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
    /// The segments that need a translator: those held, to edit or untranslated.
    pub work: usize,
    /// The segments that have a lock of ours in the output, from this run or an earlier one.
    pub locked: usize,
    /// How many findings there are of each severity and check.
    #[serde(serialize_with = "by_severity")]
    pub findings: BTreeMap<(Severity, &'static str), usize>,
    /// The segments that were scored in each pair of languages.
    pub pairs: BTreeMap<String, usize>,
    /// The pair of the segments that declare none, if it was told from their text.
    pub identified: Option<LanguagePair>,
    /// Why each file of another language pair was left out. The job is whole only if it is empty.
    #[serde(skip)]
    pub left_out: Vec<Error>,
    #[serde(skip)]
    hter_sum: f64,
}

/// What a job may not have if it is to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailOn {
    /// Any [work](Summary::work) for a translator.
    Edit,
    /// A segment that an error holds.
    Error,
}

/// Why a job does not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// It has no segment that could be judged.
    #[error("nothing was scored")]
    NothingScored,
    /// This many files were not judged.
    #[error("{0} file(s) were left out")]
    LeftOut(usize),
    /// This many segments are held.
    #[error("errors hold {0} segment(s)")]
    Held(usize),
    /// This many segments need a translator.
    #[error("{0} segment(s) are to edit or untranslated")]
    Work(usize),
}

impl Summary {
    /// Whether the job passes, as a gate in continuous integration.
    pub fn passes(&self, fail_on: FailOn) -> Result<(), Failure> {
        match fail_on {
            _ if !self.left_out.is_empty() => Err(Failure::LeftOut(self.left_out.len())),
            _ if self.scored == 0 => Err(Failure::NothingScored),
            FailOn::Edit if self.work > 0 => Err(Failure::Work(self.work)),
            FailOn::Error if self.held > 0 => Err(Failure::Held(self.held)),
            _ => Ok(()),
        }
    }

    /// An error if files were [left out](Self::left_out).
    pub fn require_whole(self) -> Result<Self, Error> {
        match self.left_out[..] {
            [] => Ok(self),
            _ => Err(Error::LeftOut(self.left_out)),
        }
    }

    /// The mean predicted HTER, if anything was scored.
    pub fn mean_hter(&self) -> Option<f64> {
        (self.scored > 0).then(|| self.hter_sum / self.scored as f64)
    }

    pub(crate) fn add(&mut self, row: &Row, score: Option<&Score>) {
        self.work += usize::from(row.is_work(score));
        if let Some(reason) = row.skip {
            self.skipped.add(reason);
        }
        let Some(score) = score else {
            return;
        };
        self.scored += 1;
        self.hter_sum += score.hter;
        self.held += usize::from(score.is_held());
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

/// JSON's keys cannot be pairs.
fn by_severity<S: Serializer>(
    findings: &BTreeMap<(Severity, &'static str), usize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let of = |wanted: Severity| {
        let counts = findings.iter().filter(|(key, _)| key.0 == wanted);
        let counts = counts.map(|((_, check), count)| (check, count));
        (wanted, counts.collect::<BTreeMap<_, _>>())
    };
    serializer.collect_map([Severity::Error, Severity::Warning].map(of))
}
