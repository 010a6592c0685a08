//! The models that read a segment, and the text that they are fitted on.

pub(crate) mod alignment;
pub(crate) mod baseline;
pub(crate) mod parsing;
pub(crate) mod translation;
pub(crate) mod web_lm;

use mtqe_core::{Progress, Stage};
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
    /// Training rows, each with its post-edit if it has one.
    pub(crate) rows: Vec<(&'a Prepared<'a>, Option<&'a [String]>)>,
    /// Tokenised general text, parallel to `german`.
    pub(crate) english: &'a [Vec<String>],
    pub(crate) german: &'a [Vec<String>],
    pub(crate) preprocessor: &'a Preprocessor,
    pub(crate) progress: Muted<'a>,
}

impl<'a> Corpus<'a> {
    /// Each training source with its best known translation.
    fn training_pairs(&self) -> impl Iterator<Item = (&'a [String], &'a [String])> {
        self.rows.iter().map(|(segment, post_edit)| {
            let original = segment.original;
            (&original.source[..], post_edit.unwrap_or(&original.mt))
        })
    }

    /// The training pairs, and then the general text.
    fn all_pairs(&self) -> Vec<(&'a [String], &'a [String])> {
        let general = self.english.iter().zip(self.german);
        let general = general.map(|(english, german)| (&english[..], &german[..]));
        self.training_pairs().chain(general).collect()
    }
}

/// Passes on cancellation but no report, for work that is one step of a stage.
pub(crate) struct Muted<'a>(pub(crate) &'a dyn Progress);

impl Progress for Muted<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
