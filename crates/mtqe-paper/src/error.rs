//! Why the system could not be trained or applied.

use std::path::PathBuf;

use mtqe_core::{Cancelled, Fault};

/// A failure of one of the stages, or input that does not fit together.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A training row points past the segments, or two point at one.
    #[error("training row {0} does not name a segment of its own")]
    TrainingRow(usize),
    /// Given features or alignments are not parallel to the segments.
    #[error("there are {found} rows of {what} for {expected} segments")]
    Rows {
        /// What was given.
        what: &'static str,
        /// Its rows.
        found: usize,
        /// The segments.
        expected: usize,
    },
    /// The target is computed from post-edits, and an example has none.
    #[error("training row {} has no post-edit; add one, or predict HTER directly", .0 + 1)]
    NoPostEdit(usize),
    /// The pipeline uses something that exists only for its own segments.
    #[error("a model cannot score new text with {0}; train it without them")]
    NotPortable(&'static str),
    /// A loaded model needs servers that the environment does not list.
    #[error(
        "this model sends the text that it scores over the network; to allow that, add {0} to \
         the environment variable {variable}",
        variable = crate::outside::CONSENT
    )]
    NoConsent(String),
    /// A text file cannot be read.
    #[error("cannot read {} as UTF-8 text: {cause}", path.display())]
    Text {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: std::io::Error,
    },
    /// A file of the [`Resources`](crate::Resources) cannot be read.
    #[error(transparent)]
    Resource(mtqe_store::Error),
    /// A treebank cannot be trained on.
    #[error("{files}: {cause}")]
    Treebank {
        /// Its files.
        files: String,
        /// What is wrong with it.
        cause: mtqe_parser::TrainError,
    },
    /// A string is no file, service or model.
    #[error("that is no file of translations, nor yandex, deepl or openai:MODEL, and {0}")]
    UnknownTranslator(mtqe_data::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// See [`mtqe_parser::conllu::Error`].
    #[error(transparent)]
    Conllu(#[from] mtqe_parser::conllu::Error),
    /// See [`mtqe_data::Error`].
    #[error(transparent)]
    Data(#[from] mtqe_data::Error),
    /// See [`mtqe_eval::Error`].
    #[error(transparent)]
    Folds(#[from] mtqe_eval::Error),
    /// See [`mtqe_features::Error`].
    #[error(transparent)]
    Features(#[from] mtqe_features::Error),
    /// See [`mtqe_lm::Error`].
    #[error(transparent)]
    Lm(#[from] mtqe_lm::Error),
    /// See [`mtqe_models::Error`].
    #[error(transparent)]
    Regression(#[from] mtqe_models::Error),
    /// See [`mtqe_store::Error`].
    #[error(transparent)]
    Store(#[from] mtqe_store::Error),
    /// See [`mtqe_translate::Error`].
    #[error(transparent)]
    Translate(#[from] mtqe_translate::Error),
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Cancelled(_) | Self::Regression(mtqe_models::Error::Cancelled(_)) => {
                Fault::Cancelled
            }
            Self::Data(error) => error.fault(),
            Self::Translate(error) => error.fault(),
            Self::Lm(error) => error.fault(),
            Self::Store(_) => Fault::Storage,
            Self::TrainingRow(_)
            | Self::Rows { .. }
            | Self::NoPostEdit(_)
            | Self::NotPortable(_)
            | Self::NoConsent(_)
            | Self::Text { .. }
            | Self::Resource(_)
            | Self::Treebank { .. }
            | Self::UnknownTranslator(_)
            | Self::Conllu(_)
            | Self::Folds(_)
            | Self::Features(_)
            | Self::Regression(_) => Fault::Input,
        }
    }
}
