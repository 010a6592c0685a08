//! Section 3.2.1: the organisers' 17 features, in their order.

use std::collections::HashSet;

use crate::column::Feature;
use crate::frequencies::Frequencies;
use crate::tally::{count, mean};

/// The two columns that the paper drops after its baseline row (section 4.2).
pub const WEAK_BASELINE_COLUMNS: [&str; 2] =
    ["baseline.src_unigrams_q1", "baseline.src_trigrams_q1"];

/// What the baseline features are computed from.
#[derive(Clone, Copy)]
pub struct Baseline<'a> {
    /// The source's tokens.
    pub source: &'a [String],
    /// The translation's tokens.
    pub mt: &'a [String],
    /// The source's log10 probability under a language model.
    pub source_lm: f64,
    /// The translation's log10 probability under a language model.
    pub mt_lm: f64,
    /// The n-gram counts of a source-language corpus.
    pub frequencies: &'a Frequencies,
    /// How many translations of a source word an IBM 1 table has above a probability.
    pub translations: &'a dyn Fn(&str, f64) -> usize,
}

impl Baseline<'_> {
    /// The values of [`Group::Baseline`](crate::Group::Baseline).
    pub fn values(&self) -> Vec<f64> {
        FEATURES.iter().map(|feature| feature.2(self)).collect()
    }

    fn mean_over_source(&self, value: impl Fn(&String) -> f64) -> f64 {
        mean(self.source.iter().map(value))
    }
}

/// The organisers' counts leave out quotation marks and brackets.
fn is_clause_mark(token: &str) -> bool {
    matches!(token, "." | "," | ":" | ";" | "?" | "!")
}

type Measure = fn(&Baseline) -> f64;

#[rustfmt::skip]
pub(crate) const FEATURES: &[Feature<Measure>] = &[
    ("src_tokens", "tokens in the source", |b| b.source.len() as f64),
    ("mt_tokens", "tokens in the translation", |b| b.mt.len() as f64),
    ("src_token_length", "mean characters in a source token",
        |b| b.mean_over_source(|word| word.chars().count() as f64)),
    ("src_lm", "log probability of the source", |b| b.source_lm),
    ("mt_lm", "log probability of the translation", |b| b.mt_lm),
    ("mt_repetition", "tokens for each word type in the translation",
        |b| b.mt.len() as f64 / b.mt.iter().collect::<HashSet<_>>().len().max(1) as f64),
    ("src_translations", "mean IBM 1 translations of a source word, above 0.2",
        |b| b.mean_over_source(|word| (b.translations)(word, 0.2) as f64)),
    ("src_translations_weighted", "the same above 0.01, weighted by inverse word frequency",
        |b| b.mean_over_source(|word| {
            (b.translations)(word, 0.01) as f64 / f64::from(b.frequencies.of_word(word).max(1))
        })),
    ("src_unigrams_q1", "share of source words in the rarest quartile",
        |b| b.frequencies.rare_share(b.source, 1)),
    ("src_unigrams_q4", "share of source words in the most frequent quartile",
        |b| b.frequencies.frequent_share(b.source, 1)),
    ("src_bigrams_q1", "share of source bigrams in the rarest quartile",
        |b| b.frequencies.rare_share(b.source, 2)),
    ("src_bigrams_q4", "share of source bigrams in the most frequent quartile",
        |b| b.frequencies.frequent_share(b.source, 2)),
    ("src_trigrams_q1", "share of source trigrams in the rarest quartile",
        |b| b.frequencies.rare_share(b.source, 3)),
    ("src_trigrams_q4", "share of source trigrams in the most frequent quartile",
        |b| b.frequencies.frequent_share(b.source, 3)),
    ("src_seen", "share of source words seen in the corpus",
        |b| mean(b.source.iter().map(|word| b.frequencies.of_word(word) > 0))),
    ("src_punctuation", "marks .,:;?! in the source", |b| count(b.source, is_clause_mark)),
    ("mt_punctuation", "marks .,:;?! in the translation", |b| count(b.mt, is_clause_mark)),
];
