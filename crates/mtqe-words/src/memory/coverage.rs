//! How much of each side the other renders, by the lexicon or by a like spelling.
//!
//! A lexicon without rare words knows no name or term, and those are often spelt alike in both
//! languages.

use mtqe_learn::mean;

use crate::form::Form;

/// The features of one side of a sentence.
pub(super) const SUMMARY: usize = 5;
/// Shorter words are too often alike by chance, and count only if they are equal.
const LEAST_CHARS: usize = 4;
/// A likeness in this range covers a word in part, and one above it in full.
const LIKENESS: (f32, f32) = (0.3, 0.7);
/// A word with less cover than this is taken to have no counterpart.
const UNCOVERED: f32 = 0.4;

/// For each word of one side, from 0 to 1.
pub(super) struct Coverage {
    /// Its greatest likeness to a word of the other side.
    pub(super) likeness: Vec<f32>,
    /// The greater of that, stretched over [`LIKENESS`], and the strength of its link.
    pub(super) cover: Vec<f32>,
}

impl Coverage {
    pub(super) fn new(forms: &[Form], others: &[Form], strengths: &[f32]) -> Self {
        let best = |form| {
            others
                .iter()
                .map(|other| likeness(form, other))
                .fold(0.0, f32::max)
        };
        let likeness: Vec<f32> = forms.iter().map(best).collect();
        let cover = |(likeness, &strength): (&f32, &f32)| {
            ((likeness - LIKENESS.0) / (LIKENESS.1 - LIKENESS.0)).clamp(strength.max(0.0), 1.0)
        };
        let cover = likeness.iter().zip(strengths).map(cover).collect();
        Self { likeness, cover }
    }

    /// The mean likeness; the mean cover by characters, and in the second half; and the shares of
    /// the words that are uncovered, and in the longest run of such.
    pub(super) fn summary(&self, forms: &[Form]) -> [f32; SUMMARY] {
        let chars = forms.iter().map(|form| form.chars as f32);
        let covered_chars = self
            .cover
            .iter()
            .zip(chars.clone())
            .map(|(cover, chars)| cover * chars);
        let runs = self
            .cover
            .split(|&cover| cover >= UNCOVERED)
            .map(<[f32]>::len);
        let share = |words: usize| words as f32 / forms.len() as f32;
        [
            mean(self.likeness.iter().copied()),
            covered_chars.sum::<f32>() / chars.sum::<f32>().max(1.0),
            mean(self.cover[forms.len() / 2..].iter().copied()),
            share(runs.clone().sum()),
            share(runs.max().unwrap_or(0)),
        ]
    }
}

/// Dice's coefficient of the two sets of letter pairs: `2 |A ∩ B| / (|A| + |B|)`.
fn likeness(a: &Form, b: &Form) -> f32 {
    if a.chars.min(b.chars) < LEAST_CHARS {
        return f32::from(a.word == b.word);
    }
    let (a, b) = (a.letter_pairs, b.letter_pairs);
    2.0 * (a & b).count_ones() as f32 / (a.count_ones() + b.count_ones()).max(1) as f32
}
