//! The models that read a segment, and the text that they are fitted on.

pub(crate) mod alignment;
pub(crate) mod baseline;
pub(crate) mod parsing;
pub(crate) mod translation;
pub(crate) mod web_lm;

use std::collections::HashMap;

use mtqe_align::SentencePair;
use mtqe_core::{Progress, RowsSeen, Stage};
use mtqe_lm::{KneserNey, NgramModel};
use serde::{Serialize, de::DeserializeOwned};

use crate::Error;
use crate::preprocess::{Prepared, Preprocessor};

/// A model that learns from post-edits, and so reads training rows only out of fold.
pub(crate) trait Analyser: Sized {
    type Analysis: Serialize + DeserializeOwned + Send;

    /// How its work is reported.
    const STAGE: Stage;

    fn fit(corpus: &Corpus) -> Result<Self, Error>;

    fn analyse(&self, segments: &[&Prepared]) -> Result<Vec<Self::Analysis>, Error>;

    /// Checks a loaded model, as [`mtqe_store::Stored::validate`] does.
    fn validate(&self) -> Result<(), String>;
}

/// What an analyser may learn from.
pub(crate) struct Corpus<'a> {
    pub(crate) rows: Vec<CorpusRow<'a>>,
    /// Tokenised general text, parallel to `german`.
    pub(crate) english: &'a [Vec<String>],
    pub(crate) german: &'a [Vec<String>],
    pub(crate) preprocessor: &'a Preprocessor,
    pub(crate) progress: Muted<'a>,
}

/// A training row.
pub(crate) struct CorpusRow<'a> {
    pub(crate) segment: &'a Prepared<'a>,
    pub(crate) post_edit: Option<&'a [String]>,
    /// The number under which it is private, unless rare text is kept.
    pub(crate) private: Option<u32>,
}

impl<'a> Corpus<'a> {
    fn is_private(&self) -> bool {
        self.rows.iter().any(|row| row.private.is_some())
    }

    /// Each training source with its best known translation.
    fn training_pairs(&self) -> Vec<SentencePair<'a>> {
        let pair = |row: &CorpusRow<'a>| SentencePair {
            source: &row.segment.original.source,
            target: row.post_edit.unwrap_or(&row.segment.original.mt),
            row: row.private,
        };
        self.rows.iter().map(pair).collect()
    }

    /// The training pairs, and then the general text.
    fn all_pairs(&self) -> Vec<SentencePair<'a>> {
        let mut pairs = self.training_pairs();
        let general = self.english.iter().zip(self.german);
        pairs.extend(general.map(|(source, target)| SentencePair {
            source,
            target,
            row: None,
        }));
        pairs
    }
}

/// The language model of `sentences`, each with the number under which it is private, if it is.
fn estimate(
    order: usize,
    sentences: impl Iterator<Item = (Option<u32>, impl AsRef<[String]>)>,
) -> Result<NgramModel, Error> {
    let mut estimator = KneserNey::new(order)?;
    for (private, tokens) in sentences {
        match private {
            Some(row) => estimator.add_private(row, tokens.as_ref())?,
            None => estimator.add(tokens.as_ref())?,
        }
    }
    Ok(estimator.estimate()?)
}

/// The tokens of `sentences` in order, with `None` for each private use of a rare word.
pub(crate) fn common_words<'a>(
    sentences: impl Iterator<Item = (Option<u32>, &'a Vec<String>)>,
) -> impl Iterator<Item = Option<&'a str>> {
    let uses: Vec<(Option<u32>, &str)> = sentences
        .flat_map(|(private, words)| words.iter().map(move |word| (private, word.as_str())))
        .collect();
    let mut seen = HashMap::<&str, RowsSeen>::new();
    for &(private, word) in &uses {
        (private.iter()).for_each(|&row| seen.entry(word).or_default().add(row));
    }
    (uses.into_iter())
        .map(move |(private, word)| (private.is_none() || seen[word].is_common()).then_some(word))
}

/// Passes on cancellation but no report, for work that is one step of a stage.
pub(crate) struct Muted<'a>(pub(crate) &'a dyn Progress);

impl Progress for Muted<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
