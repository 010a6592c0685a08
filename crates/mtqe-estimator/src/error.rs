//! Why training, scoring or loading failed.

use mtqe_core::{Cancelled, Fault, TooLong};
use mtqe_language::{Language, LanguagePair};
use mtqe_words::MIN_ROWS;

use crate::kind::Kind;

/// An estimator's error. An `index` counts from 0 in the slice that was passed, and the messages
/// count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The kind does not work for these languages.
    #[error(
        "the `{kind}` kind works for {supported}, not {pair}; use the `fast` kind, which works for any pair"
    )]
    UnsupportedPair {
        /// The kind asked for.
        kind: Kind,
        /// The pair asked for.
        pair: LanguagePair,
        /// The pairs that the kind works for.
        supported: String,
    },
    /// The job's languages are not the model's.
    #[error(
        "the model is for {model}, not {job}; `mtqe train --pair {job}` makes one for that pair, and the built-in model needs no training"
    )]
    OtherPair {
        /// The job's languages.
        job: LanguagePair,
        /// The model's.
        model: LanguagePair,
    },
    /// LaBSE does not know a language.
    #[error(
        "`{language}` is not among the 109 languages of the built-in model and the `neural` kind; \
         `mtqe train --kind fast --pair {pair}` makes a model for any pair from post-edits"
    )]
    NotCovered {
        /// The language.
        language: Language,
        /// The pair that it is in.
        pair: LanguagePair,
    },
    /// The model to start from has no multilingual network.
    #[error("only the built-in model, or one that was adapted from it, can be adapted")]
    NotAdaptable,
    /// The kind was left out of this build.
    #[error("this build has no `{0}` kind; enable the `{0}` feature of mtqe-estimator")]
    NotBuilt(Kind),
    /// A training row has a text over the limit.
    #[error("row {}: {cause}", index + 1)]
    TooLong {
        /// The row.
        index: usize,
        /// Its length.
        cause: TooLong,
    },
    /// A training row has nothing to learn from.
    #[error("row {} has neither a post-edit nor an HTER label; training needs one of them", index + 1)]
    Unlabelled {
        /// The row.
        index: usize,
    },
    /// A label is negative or not finite.
    #[error("row {} has the label {value}; HTER is a number from 0 to 100", index + 1)]
    BadLabel {
        /// The row.
        index: usize,
        /// Its label.
        value: f64,
    },
    /// There are fewer rows than [`MIN_TRAINING_ROWS`](crate::MIN_TRAINING_ROWS).
    #[error(
        "training needs at least {MIN_ROWS} rows with different sources and a translation, \
         and there are {found}; add rows (some thousands give a good model)"
    )]
    TooFewRows {
        /// The usable rows.
        found: usize,
    },
    /// A pretrained model was named for a kind that takes none.
    #[error("only the `neural` kind takes a pretrained model, and the kind is `{0}`")]
    NeedlessPretrained(Kind),
    /// Evidence was left out of a model that is not trained on it from scratch.
    #[error("evidence can be left out only of `fast`, or of `neural` from scratch")]
    FixedEvidence,
    /// A T5 model was named for a pair that T5 does not know.
    #[error("T5 reads English to German, French or Romanian, not {0}; name no pretrained model")]
    NeedlessT5(LanguagePair),
    /// A pretrained model's files are not those that it had in training.
    #[error(
        "{0} is not the pretrained model that this model was trained with; restore it or train again"
    )]
    PretrainedChanged(String),
    /// A part of the estimator failed, such as the download of T5.
    #[error("{cause}")]
    Part {
        /// What the failure comes from.
        fault: Fault,
        /// The part's own error.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A model file could not be read or written.
    #[error(transparent)]
    Store(#[from] mtqe_store::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Whether the error comes from the input, the network, the disk, the caller's wish or a bug.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Part { fault, .. } => *fault,
            Self::Store(error) => error.fault(),
            Self::Cancelled(_) => Fault::Cancelled,
            _ => Fault::Input,
        }
    }

    pub(crate) fn part(
        fault: Fault,
        cause: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        let cause = Box::new(cause);
        match fault {
            Fault::Cancelled => Cancelled.into(),
            _ => Self::Part { fault, cause },
        }
    }
}

/// The rows were checked before any statistic is asked for.
impl From<mtqe_eval::Error> for Error {
    fn from(error: mtqe_eval::Error) -> Self {
        Self::part(Fault::Bug, error)
    }
}

impl From<mtqe_words::Error> for Error {
    fn from(error: mtqe_words::Error) -> Self {
        match error {
            mtqe_words::Error::TooFewRows { found } => Self::TooFewRows { found },
            other => Self::part(other.fault(), other),
        }
    }
}

#[cfg(feature = "neural")]
impl From<mtqe_translate::Error> for Error {
    fn from(error: mtqe_translate::Error) -> Self {
        Self::part(error.fault(), error)
    }
}

#[cfg(feature = "neural")]
impl From<mtqe_encoder::Error> for Error {
    fn from(error: mtqe_encoder::Error) -> Self {
        Self::part(error.fault(), error)
    }
}

#[cfg(feature = "neural")]
impl From<mtqe_multilingual::Error> for Error {
    fn from(error: mtqe_multilingual::Error) -> Self {
        Self::part(error.fault(), error)
    }
}

#[cfg(feature = "paper")]
impl From<mtqe_paper::Error> for Error {
    fn from(error: mtqe_paper::Error) -> Self {
        Self::part(error.fault(), error)
    }
}
