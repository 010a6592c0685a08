#![doc = include_str!("../README.md")]

mod chars;
mod comparison;
mod lexicon;
mod locale;
mod paired;
mod pairing;
mod quantity;
mod read;
mod relations;
mod tokens;
mod units;
mod unpaired;
mod value;

use std::ops::Range;
use std::sync::Arc;

pub use comparison::{Comparison, Match, Mismatch, MismatchKind};
pub use mtqe_core::{Segment, Severity};
pub use mtqe_language::LanguagePair;

use mtqe_core::{Memo, Side};

use crate::chars::{Class, class};
use crate::locale::Locale;
use crate::pairing::{Both, Pairs, Text};
use crate::relations::Wording;
use crate::tokens::Tokens;

/// Compares the quantities of sources and their translations, for one pair of languages.
///
/// Build it once and share it between threads.
pub struct Numbers {
    source: Locale,
    target: Locale,
    wordings: Both<Wording>,
}

impl Numbers {
    /// Loads what is known of the two languages, in their regions if the pair names any.
    pub fn new(pair: &LanguagePair) -> Self {
        Self {
            source: Locale::new(pair.source()),
            target: Locale::new(pair.target()),
            wordings: [pair.source(), pair.target()].map(|language| Wording::new(language.code())),
        }
    }

    /// As [`new`](Self::new), which takes milliseconds, but built once for the whole process.
    pub fn shared(pair: LanguagePair) -> Arc<Self> {
        static BUILT: Memo<LanguagePair, Arc<Numbers>> = Memo::new();
        BUILT.get(pair, || Arc::new(Self::new(&pair)))
    }

    /// Compares a segment's plain prose. Digits in markup, placeholders or addresses would count as numbers.
    pub fn compare(&self, segment: Segment<&str>) -> Comparison {
        let source = Tokens::new(segment.source, &self.source);
        if !source.may_have_number() && !segment.mt.contains(|c| class(c) == Class::Digit) {
            return Comparison::default();
        }
        let mut texts = [source, Tokens::new(segment.mt, &self.target)].map(Text::new);
        let pairs = pairing::pair(&mut texts);
        let mut mismatches = paired::judge(&texts, &pairs.single);
        mismatches.extend(unpaired::judge(&mut texts, &pairs.single));
        // Where a value or a unit is wrong, these would report it again.
        if mismatches
            .iter()
            .all(|found| found.severity != Severity::Error)
        {
            mismatches.extend(relations::lost_denominators(
                &texts,
                &pairs.single,
                &self.wordings[1],
            ));
            mismatches.extend(relations::reversals(&texts, &self.wordings));
        }
        // The fields of a date share one place, which is reported once.
        let start =
            |place: &Option<Range<usize>>| place.as_ref().map_or(usize::MAX, |range| range.start);
        mismatches.sort_by_key(|mismatch| {
            (
                start(&mismatch.place.source),
                start(&mismatch.place.mt),
                mismatch.severity,
                mismatch.kind == MismatchKind::Foreign,
            )
        });
        mismatches.dedup_by(|later, first| later.place == first.place);
        Comparison {
            matches: matches(&texts, pairs, &mismatches),
            mismatches,
        }
    }
}

/// The pairs that no error touches, each byte in at most one.
fn matches(texts: &Both<Text>, pairs: Pairs, mismatches: &[Mismatch]) -> Vec<Match> {
    let regrouped = pairs.regrouped.into_iter().map(|[source, mt]| {
        let number = Segment::new(source, mt);
        Match {
            with_unit: number.clone(),
            number,
        }
    });
    let single = pairs.single.iter().filter_map(|&[source, mt]| {
        let both = Segment::new(&texts[0].quantities[source], &texts[1].quantities[mt]);
        (both.source.is_in_digits() || both.mt.is_in_digits()).then(|| Match {
            number: both.map(|quantity| quantity.whole.clone()),
            with_unit: both.map(|quantity| quantity.wide.clone()),
        })
    });
    let mut matches: Vec<_> = regrouped.chain(single).collect();
    for side in [Side::Mt, Side::Source] {
        let errors = mismatches
            .iter()
            .filter(|mismatch| mismatch.severity == Severity::Error);
        let mut errors: Vec<_> = errors
            .filter_map(|mismatch| mismatch.place.side(side).clone())
            .collect();
        errors.sort_by_key(|range| range.start);
        let mut errors = errors.into_iter().peekable();
        matches.sort_by_key(|found| {
            (
                found.with_unit.side(side).start,
                usize::MAX - found.with_unit.side(side).end,
            )
        });
        let mut end = 0;
        matches.retain(|found| {
            let range = found.with_unit.side(side);
            while errors.next_if(|error| error.end <= range.start).is_some() {}
            let is_free =
                range.start >= end && errors.peek().is_none_or(|error| error.start >= range.end);
            end = if is_free { range.end } else { end };
            is_free
        });
    }
    matches
}
