//! The one rule that says whether a segment ships.

use mtqe_core::Verdict;
use mtqe_formats::Score;

/// A segment's verdict at every threshold. The review page is given this and not the rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gate {
    /// The lowest threshold at which it ships, unless an error holds it.
    pub(crate) ships_from: Option<f64>,
    /// Its verdict where it does not ship.
    pub(crate) otherwise: Verdict,
}

impl Gate {
    /// A person's approval outweighs a score, but not an error.
    pub(crate) fn new(score: &Score, is_approved: bool) -> Self {
        let is_held = score.is_held();
        Self {
            ships_from: (!is_held).then_some(score.hter),
            otherwise: if is_approved && !is_held {
                Verdict::Approved
            } else {
                Verdict::Edit
            },
        }
    }

    pub(crate) fn verdict(self, threshold: f64) -> Verdict {
        match self.ships_from {
            Some(lowest) if lowest <= threshold => Verdict::Ship,
            _ => self.otherwise,
        }
    }
}

/// An HTER as it is shown. Verdicts are taken on this, so that they agree with what the user sees.
pub(crate) fn shown(hter: f64) -> f64 {
    (hter * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use mtqe_core::{Finding, Severity, Side};

    use super::*;

    #[test]
    fn only_a_low_score_with_no_error_ships() {
        use Severity::{Error, Warning};
        use Verdict::{Approved, Edit, Ship};
        for (hter, severity, is_approved, expected) in [
            (15.04, None, false, Ship),
            (15.06, None, false, Edit),
            (f64::NAN, None, false, Edit),
            (0.0, Some(Warning), false, Ship),
            (0.0, Some(Error), false, Edit),
            (0.0, None, true, Ship),
            (60.0, Some(Warning), true, Approved),
            (60.0, Some(Error), true, Edit),
        ] {
            let finding = |severity| Finding {
                check: "numbers",
                severity,
                message: String::new(),
                side: Side::Mt,
                start: 0,
                end: 1,
            };
            let score = Score {
                hter: shown(hter),
                findings: severity.map(finding).into_iter().collect(),
                ..Score::default()
            };
            let verdict = Gate::new(&score, is_approved).verdict(15.0);
            assert_eq!(verdict, expected, "{score:?}, approved: {is_approved}");
        }
    }
}
