//! Section 3.2.3: scores under a large language model.

use crate::column::Feature;
use crate::tally::mean;

/// The share of training word types that count as rare.
const RARE_SHARE: f64 = 0.3;

/// What the web LM features are computed from: the log10 probability of each word in turn, and
/// last of the sentence's end.
#[derive(Clone, Copy, Debug)]
pub struct WebLm<'a> {
    /// The source.
    pub source: &'a [f32],
    /// The translation.
    pub mt: &'a [f32],
    /// The translation with its compounds split.
    pub mt_split: &'a [f32],
    /// The translation without its punctuation.
    pub mt_unpunctuated: &'a [f32],
    /// Each word of the translation on its own, with no context and no sentence end.
    pub mt_unigrams: &'a [f32],
    /// A word is rare up to this unigram score. See [`rare_threshold`].
    pub rare_threshold: f32,
}

impl WebLm<'_> {
    /// The values of [`Group::WebLm`](crate::Group::WebLm).
    pub fn values(&self) -> Vec<f64> {
        FEATURES.iter().map(|feature| feature.2(self)).collect()
    }
}

/// Given the unigram score of each word type of the training translations, the threshold that
/// marks the share nearest to 30% of them as rare. Many types tie, so it is seldom exactly 30%.
pub fn rare_threshold(mut scores: Vec<f32>) -> f32 {
    scores.sort_by(f32::total_cmp);
    let wanted = RARE_SHARE * scores.len() as f64;
    let mut marked = 0;
    let candidates = scores.chunk_by(PartialEq::eq).map(|tied| {
        marked += tied.len();
        ((marked as f64 - wanted).abs(), tied[0])
    });
    let nearest = candidates.min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or(f32::MIN, |(_, threshold)| threshold)
}

type Measure = fn(&WebLm) -> f64;

#[rustfmt::skip]
pub(crate) const FEATURES: &[Feature<Measure>] = &[
    ("src", "log probability of the source, per word", |lm| per_word(lm.source)),
    ("mt", "log probability of the translation, per word", |lm| per_word(lm.mt)),
    ("mt_split", "the same with compounds split", |lm| per_word(lm.mt_split)),
    ("mt_unpunctuated", "the same without punctuation", |lm| per_word(lm.mt_unpunctuated)),
    ("mt_rare", "share of rare words in the translation",
        |lm| mean(lm.mt_unigrams.iter().map(|&score| score <= lm.rare_threshold))),
];

fn per_word(scores: &[f32]) -> f64 {
    mean(scores.iter().copied())
}
