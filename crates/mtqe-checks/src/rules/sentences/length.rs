//! How long a translation should be.

use mtqe_core::Segment;
use mtqe_language::Language;

/// A language's usual length over that of English, and its spread over the usual spread. They are
/// the median and the standard deviation on the tuning half of NTREX-128's news.
#[rustfmt::skip]
const SCALES: [(&str, f32, f32); 30] = [
    ("ar", 0.91, 1.2), ("bg", 1.09, 1.0), ("cs", 0.97, 0.9), ("da", 1.02, 0.9), ("de", 1.18, 0.9),
    ("el", 1.20, 1.0), ("en", 1.00, 0.9), ("es", 1.15, 0.9), ("fi", 1.09, 1.0), ("fr", 1.18, 1.0),
    ("he", 0.80, 1.0), ("hi", 1.05, 1.0), ("hu", 1.11, 1.1), ("id", 1.15, 0.9), ("it", 1.17, 0.9),
    ("ja", 0.90, 1.1), ("ko", 1.05, 1.2), ("nb", 1.01, 0.9), ("nl", 1.17, 1.0), ("pl", 1.12, 1.2),
    ("pt", 1.07, 0.9), ("ro", 1.17, 1.2), ("ru", 1.10, 1.2), ("sk", 1.02, 0.9), ("sv", 1.01, 0.9),
    ("th", 0.96, 1.1), ("tr", 1.06, 1.1), ("uk", 1.05, 1.1), ("vi", 1.10, 1.1), ("zh", 1.04, 1.3),
];
/// For any other language: the middle of the table, and a spread that allows for being off.
const UNKNOWN: Scale = Scale {
    ratio: 1.07,
    spread: 1.4,
};

/// Letters added to both lengths, since an abbreviation may stand for several words.
const PADDING: f32 = 10.0;
/// The part of the log ratio's standard deviation that does not shrink with length.
const STYLE: f32 = 0.08;
/// The variance of a length for each letter.
const NOISE: f32 = 1.4;

/// How one language's lengths compare with English.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    ratio: f32,
    spread: f32,
}

impl Scale {
    pub(super) fn of(language: &Language) -> Self {
        let known = SCALES.iter().find(|(code, ..)| *code == language.code());
        known.map_or(UNKNOWN, |&(_, ratio, spread)| Self { ratio, spread })
    }

    /// The length of `text` in letters of English.
    pub(super) fn length(&self, text: &str) -> f32 {
        let letters = if text.is_ascii() {
            text.len() as f32
        } else {
            text.chars().map(weight).sum()
        };
        letters / self.ratio
    }
}

/// By how many standard deviations the translation is longer than it should be:
/// ln((mt + PADDING) / (source + PADDING)) / (spread · √(STYLE² + NOISE / mean length)).
pub(super) fn deviation(lengths: Segment<f32>, scales: &Segment<Scale>) -> f32 {
    let (source, mt) = (lengths.source + PADDING, lengths.mt + PADDING);
    let variance = STYLE.powi(2) + NOISE / ((source + mt) / 2.0);
    (mt / source).ln() / (scales.source.spread.max(scales.mt.spread) * variance.sqrt())
}

/// The letters that a character stands for.
fn weight(c: char) -> f32 {
    match c {
        '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5C7}' | '\u{64B}'..='\u{65F}' => 0.0, // Accents, vowel points
        '\u{1200}'..='\u{137F}' => 1.7,                                               // Ethiopic
        '\u{3041}'..='\u{30FF}' => 1.5,                                               // Kana
        '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}' => 3.5,                   // Han
        '\u{AC00}'..='\u{D7A3}' => 2.4,                                               // Hangul
        _ => 1.0,
    }
}
