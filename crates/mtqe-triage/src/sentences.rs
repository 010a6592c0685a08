//! The model's share of the `sentences` check: one grossly wrong sentence among good ones.

use mtqe_checks::Check;
use mtqe_core::{Finding, Part, Severity, Side};

/// The built-in model gives an unrelated sentence of a few words about 60, and a longer one more.
/// Below this, human translations of news start to be held.
const GROSS_HTER: f64 = 55.0;
/// How far it must stand above the segment's best other sentence. A model that is out of its
/// domain scores them all high, and then the segment's own score tells.
const MARGIN: f64 = 35.0;
/// Models misjudge sentences of a word or two, such as list marks and interjections.
const MIN_CHARS: usize = 12;

/// An error for each such sentence of `parts` that `known` does not hold already.
pub(crate) fn grossly_wrong(parts: &[Part], known: &[Finding]) -> Vec<Finding> {
    let check = Check::Sentences.name();
    if (known.iter()).any(|finding| finding.check == check && finding.is_error()) {
        return Vec::new();
    }
    let best = parts.iter().map(|part| part.hter).fold(f64::MAX, f64::min);
    // A sentence with no twin is the rules' to judge, since they allow for merged sentences.
    let is_wrong = |part: &&Part| {
        let lengths = part.place.map(ExactSizeIterator::len);
        part.hter >= GROSS_HTER.max(best + MARGIN)
            && lengths.source.min(lengths.mt) > 0
            && lengths.source.max(lengths.mt) >= MIN_CHARS
    };
    let finding = |part: &Part| Finding {
        check,
        severity: Severity::Error,
        message: format!(
            "This sentence alone has a predicted HTER of {:.0}; compare it with its source",
            part.hter
        ),
        side: Side::Mt,
        start: part.place.mt.start,
        end: part.place.mt.end,
    };
    parts.iter().filter(is_wrong).map(finding).collect()
}

#[cfg(test)]
mod tests {
    use mtqe_core::Segment;

    use super::*;

    #[test]
    fn only_a_sentence_far_worse_than_its_neighbours_is_found() {
        for (scores, expected) in [
            (&[][..], &[][..]),
            (&[5.0, 95.0, 10.0], &[20]),
            (&[5.0, 50.0], &[]),
            (&[80.0, 95.0], &[]),
        ] {
            let part = |(index, &hter): (usize, &f64)| {
                let place = 20 * index..20 * index + 19;
                Part {
                    place: Segment::new(place.clone(), place),
                    hter,
                }
            };
            let parts: Vec<_> = scores.iter().enumerate().map(part).collect();
            let starts = grossly_wrong(&parts, &[]).into_iter();
            let starts: Vec<_> = starts.map(|finding| finding.start).collect();
            assert_eq!(starts, expected, "{scores:?}");
        }
    }
}
