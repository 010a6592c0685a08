//! What a comparison finds.

use std::ops::Range;

use mtqe_core::{Segment, Severity};

/// The quantities of a segment that agree, and those that do not. All ranges count bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// The rightly translated quantities that are in digits on at least one side, in the order of the source.
    /// No two overlap, and none overlaps an error.
    pub matches: Vec<Match>,
    /// The faults.
    pub mismatches: Vec<Mismatch>,
}

/// A quantity and its right translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// A whole number with its separators, sign and scale word, or a whole date or time.
    pub number: Segment<Range<usize>>,
    /// The same with its unit or currency, wherever each side puts it.
    pub with_unit: Segment<Range<usize>>,
}

/// A quantity that the translation does not render as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// What is wrong.
    pub kind: MismatchKind,
    /// An error, or a warning where the translation may well be right.
    pub severity: Severity,
    /// The quantity with its unit, on each side that has it. At least one has.
    pub place: Segment<Option<Range<usize>>>,
}

/// What is wrong with a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MismatchKind {
    /// Only the source has it.
    Lost,
    /// Only the translation has it.
    Added,
    /// The translation has another value in its place.
    Changed,
    /// A minus or ± was lost or added, or a < became another sign.
    Sign,
    /// It changed places with another value: 12 Nm and 24 hours became 24 Nm and 12 hours.
    Swapped,
    /// It was copied, and the target locale reads the copy as another value: 1,500 in German.
    Misread,
    /// It was copied, in a form that the target locale does not write: 12/31/2024 in German.
    Foreign,
    /// The value is the same, and the unit or currency is another.
    UnitChanged,
    /// The value is the same, and its unit or currency is gone.
    UnitLost,
    /// The value is the same, and has gained a unit or currency.
    UnitAdded,
    /// It is given in another unit, with a value to match: 5 miles as 8 km. Never an error.
    Converted,
}

impl Comparison {
    /// Whether a mismatch is an error.
    pub fn has_error(&self) -> bool {
        self.mismatches
            .iter()
            .any(|mismatch| mismatch.severity == Severity::Error)
    }
}

impl MismatchKind {
    /// Whether it is about the unit, and not the value.
    pub fn is_of_unit(self) -> bool {
        matches!(
            self,
            Self::UnitChanged | Self::UnitLost | Self::UnitAdded | Self::Converted
        )
    }
}

impl Mismatch {
    pub(crate) fn new(
        kind: MismatchKind,
        severity: Severity,
        [source, mt]: [Option<Range<usize>>; 2],
    ) -> Self {
        Self {
            kind,
            severity,
            place: Segment::new(source, mt),
        }
    }
}
