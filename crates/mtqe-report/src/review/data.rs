//! What the page's script is given, so that it needs no rule about languages, markup or formulas.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use icu_locale::{Direction, LocaleDirectionality};
use mtqe_core::spreadsheet::guard;
use mtqe_language::{Language, LanguagePair};
use mtqe_markup::Markup;
use serde::Serialize;

use super::{Review, ReviewSegment};

#[derive(Serialize)]
pub(super) struct Data<'a> {
    likely: f64,
    pairs: Vec<Pair>,
    segments: Vec<Entry<'a>>,
    /// Each text that a spreadsheet would run, with what the download has in its place.
    guarded: Vec<(&'a str, String)>,
}

#[derive(Serialize)]
struct Pair {
    name: String,
    source: Writing,
    mt: Writing,
}

/// The values of HTML's attributes of these names.
#[derive(Serialize)]
struct Writing {
    lang: String,
    dir: &'static str,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    segment: &'a ReviewSegment,
    /// An index into [`Data::pairs`].
    pair: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    source_codes: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mt_codes: Vec<[usize; 2]>,
}

impl<'a> Data<'a> {
    pub(super) fn of(segments: &'a [ReviewSegment]) -> Self {
        let (mut pairs, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |pair| {
            *indices.entry(pair).or_insert_with(|| {
                pairs.push(Pair::of(pair));
                pairs.len() - 1
            })
        };
        let entries = segments.iter().map(|segment| Entry {
            segment,
            pair: segment.pair.map(&mut index_of),
            source_codes: codes(&segment.source),
            mt_codes: codes(&segment.mt),
        });
        let guarded = (segments.iter().flat_map(cells)).filter_map(|text| match guard(text) {
            Cow::Owned(guarded) => Some((text, guarded)),
            Cow::Borrowed(_) => None,
        });
        Self {
            likely: Review::LIKELY,
            segments: entries.collect(),
            pairs,
            guarded: Vec::from_iter(BTreeMap::from_iter(guarded)),
        }
    }
}

impl Pair {
    fn of(pair: LanguagePair) -> Self {
        Self {
            name: pair.to_string(),
            source: Writing::of(pair.source()),
            mt: Writing::of(pair.target()),
        }
    }
}

impl Writing {
    fn of(language: &Language) -> Self {
        Self {
            lang: language.to_string(),
            dir: match LocaleDirectionality::new_extended().get(&language.identifier()) {
                Some(Direction::LeftToRight) => "ltr",
                Some(Direction::RightToLeft) => "rtl",
                _ => "auto",
            },
        }
    }
}

/// The job's own texts that start a cell of the download.
fn cells(segment: &ReviewSegment) -> impl Iterator<Item = &str> {
    let own = [&segment.id, &segment.source, &segment.mt, &segment.status];
    let details = (segment.details.iter()).flat_map(|(name, value)| [name, value]);
    own.into_iter().chain(details).map(String::as_str)
}

/// Where the tags and placeholders of `text` start and end, in characters.
fn codes(text: &str) -> Vec<[usize; 2]> {
    let mut spans: Vec<_> = Markup::of(text).spans().collect();
    spans.sort_unstable_by_key(|span| span.start);
    let (mut bytes, mut characters) = (0, 0);
    let mut count_to = |offset| {
        characters += text[bytes..offset].chars().count();
        bytes = offset;
        characters
    };
    (spans.into_iter())
        .map(|span| [span.start, span.end].map(&mut count_to))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_direction_is_that_of_the_language_and_its_script() {
        for (tag, expected) in [
            ("de", "ltr"),
            ("ar-EG", "rtl"),
            ("iw", "rtl"),
            ("dv", "rtl"),
            ("ckb", "rtl"),
            ("pa", "ltr"),
            ("pa-PK", "rtl"),
            ("az-Arab", "rtl"),
            ("ar-Latn", "ltr"),
            ("xx", "auto"),
        ] {
            assert_eq!(Writing::of(&tag.parse().unwrap()).dir, expected, "{tag}");
        }
    }

    #[test]
    fn codes_are_placed_in_characters() {
        assert!(codes("1 < 2").is_empty());
        assert_eq!(codes("👍<b>ü</b> %s"), [[1, 4], [5, 9], [10, 12]]);
    }

    #[test]
    fn every_formula_has_its_guard_once() {
        let segment = ReviewSegment {
            id: "@id".into(),
            source: "=1+1".into(),
            mt: "-1,5".into(),
            details: vec![("+name".into(), " =A1".into())],
            ..ReviewSegment::default()
        };
        let segments = [segment.clone(), segment];
        let expected = [" =A1", "+name", "=1+1", "@id"].map(|text| (text, format!("'{text}")));
        assert_eq!(Data::of(&segments).guarded, expected);
    }
}
