//! chrF (Popović 2015) and chrF++ (Popović 2017): an F-score over character and word n-grams.

mod counts;
mod units;

use std::array;
use std::borrow::Cow;
use std::iter::Sum;
use std::ops::Add;

pub use counts::NgramCounts;

pub(crate) const CHARACTER_ORDER: usize = 6;
pub(crate) const WORD_ORDER: usize = 2;

/// chrF's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chrf {
    /// Count words and pairs of words too, which makes it chrF++.
    pub words: bool,
    /// Letters that differ only in case differ.
    pub case_sensitive: bool,
    /// How many times as much recall weighs as precision.
    pub beta: u32,
}

impl Default for Chrf {
    /// sacrebleu's default: chrF2, with letter case kept.
    fn default() -> Self {
        Self {
            words: false,
            case_sensitive: true,
            beta: 2,
        }
    }
}

impl Chrf {
    /// chrF++, which sacrebleu gives with a word order of 2.
    pub const PLUS_PLUS: Self = Self {
        words: true,
        case_sensitive: true,
        beta: 2,
    };

    /// Compares raw text with the first of the `references` that scores best. None at all counts
    /// as an empty one.
    pub fn stats(&self, hypothesis: &str, references: &[impl AsRef<str>]) -> ChrfStats {
        let hypothesis = self.fold(hypothesis);
        let each = references.iter().map(|reference| {
            let reference = self.fold(reference.as_ref());
            ChrfStats {
                characters: counts::count(units::characters(&hypothesis, &reference)),
                words: match self.words {
                    true => counts::count(units::words(&hypothesis, &reference)),
                    false => Default::default(),
                },
            }
        });
        let better = |best, next| match self.score(&next) > self.score(&best) {
            true => next,
            false => best,
        };
        each.reduce(better).unwrap_or_default()
    }

    /// The score, from 0 to 100: the F-score of the mean precision and the mean recall, over the
    /// orders that both sides are long enough to have.
    pub fn score(&self, stats: &ChrfStats) -> f64 {
        let words = stats.words.iter().filter(|_| self.words);
        let (mut precision, mut recall, mut orders) = (0.0, 0.0, 0.0);
        for counts in stats.characters.iter().chain(words) {
            if counts.hypothesis > 0 && counts.reference > 0 {
                precision += counts.matches as f64 / counts.hypothesis as f64;
                recall += counts.matches as f64 / counts.reference as f64;
                orders += 1.0;
            }
        }
        if recall == 0.0 {
            return 0.0;
        }
        let (precision, recall) = (precision / orders, recall / orders);
        let weight = f64::from(self.beta).powi(2);
        100.0 * ((1.0 + weight) * precision * recall / (weight * precision + recall))
    }

    fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.case_sensitive {
            true => Cow::Borrowed(text),
            false => Cow::Owned(text.to_lowercase()),
        }
    }
}

/// A segment's n-gram counts. Their sum over segments is a corpus's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChrfStats {
    /// For 1 to 6 characters, with white space left out.
    pub characters: [NgramCounts; CHARACTER_ORDER],
    /// For 1 and 2 words. They are 0 unless [`Chrf::words`] is set.
    pub words: [NgramCounts; WORD_ORDER],
}

impl Add for ChrfStats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            characters: array::from_fn(|order| self.characters[order] + other.characters[order]),
            words: array::from_fn(|order| self.words[order] + other.words[order]),
        }
    }
}

impl Sum for ChrfStats {
    fn sum<I: Iterator<Item = Self>>(segments: I) -> Self {
        segments.fold(Self::default(), Add::add)
    }
}
