//! Section 3.2.5: what the plain text and the word alignment show.

use std::collections::HashSet;

use mtqe_text::{DUMMY, Rewritten, is_quote};

use crate::column::Feature;
use crate::tally::{count, mean};

/// What the miscellaneous features are computed from.
#[derive(Clone, Copy, Debug)]
pub struct Miscellaneous<'a> {
    /// The preprocessed source.
    pub source: &'a Rewritten,
    /// The preprocessed translation.
    pub mt: &'a Rewritten,
    /// Whether the source had a URL before it was masked.
    pub has_url: bool,
    /// `(source, translation)` links between the tokens as they were before preprocessing.
    pub alignment: &'a [(usize, usize)],
}

impl Miscellaneous<'_> {
    /// The values of [`Group::Misc`](crate::Group::Misc).
    pub fn values(&self) -> Vec<f64> {
        FEATURES.iter().map(|feature| feature.2(self)).collect()
    }

    /// The links between preprocessed tokens. A masked URL has one link, not one for each piece.
    fn links(&self) -> HashSet<(usize, usize)> {
        let follow = |text: &Rewritten, original: usize| {
            let at = text
                .origins
                .partition_point(|origin| origin.end <= original);
            text.origins.get(at)?.contains(&original).then_some(at)
        };
        (self.alignment.iter())
            .filter_map(|&(from, to)| follow(self.source, from).zip(follow(self.mt, to)))
            .collect()
    }

    fn fertilities(&self) -> Vec<f64> {
        let mut fertilities = vec![0.0; self.source.origins.len()];
        for (from, _) in self.links() {
            fertilities[from] += 1.0;
        }
        fertilities
    }

    fn unaligned(&self) -> f64 {
        let aligned: HashSet<usize> = self.links().into_iter().map(|(_, to)| to).collect();
        (self.mt.origins.len() - aligned.len()) as f64
    }

    fn untranslated(&self) -> f64 {
        let source: HashSet<String> = self
            .source
            .tokens
            .iter()
            .map(|w| w.to_lowercase())
            .collect();
        count(&self.mt.tokens, |word| {
            word != DUMMY
                && word.contains(char::is_alphabetic)
                && source.contains(&word.to_lowercase())
        })
    }
}

type Measure = fn(&Miscellaneous) -> f64;

#[rustfmt::skip]
pub(crate) const FEATURES: &[Feature<Measure>] = &[
    ("src_quotes", "quotation marks in the source", |m| count(&m.source.tokens, is_quote)),
    ("mt_quotes", "quotation marks in the translation", |m| count(&m.mt.tokens, is_quote)),
    ("mt_odd_quotes", "whether their number is odd", |m| count(&m.mt.tokens, is_quote) % 2.0),
    ("mt_open_hyphens", "words of the translation that end in a hyphen",
        |m| count(&m.mt.tokens, |word| word.ends_with('-') && word.contains(char::is_alphanumeric))),
    ("url", "whether the source has a URL", |m| m.has_url.into()),
    ("mt_untranslated", "words of the translation that the source has too", |m| m.untranslated()),
    ("src_mean_links", "mean alignment links of a source word", |m| mean(m.fertilities())),
    ("src_most_links", "most alignment links of a source word",
        |m| m.fertilities().into_iter().fold(0.0, f64::max)),
    ("mt_unaligned", "unaligned words in the translation", |m| m.unaligned()),
];
