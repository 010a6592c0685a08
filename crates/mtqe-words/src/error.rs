//! Why training or prediction failed.

use mtqe_core::{Cancelled, Fault};

use crate::options::MIN_ROWS;

/// An error of this crate. An `index` counts from 0, and the messages count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A row has neither a post-edit nor a label from 0 to 100.
    #[error("row {} needs a post-edit, or an HTER label from 0 to 100", index + 1)]
    Unlabelled {
        /// The row.
        index: usize,
    },
    /// There are fewer usable rows than [`MIN_ROWS`].
    #[error(
        "training needs at least {MIN_ROWS} rows with different sources and a translation, \
         and there are {found}"
    )]
    TooFewRows {
        /// The usable rows.
        found: usize,
    },
    /// There are more or fewer readers than in training.
    #[error(
        "the number of pretrained models is {found}, and the model was trained with {expected}; \
         pass the same ones, in the same order"
    )]
    ReaderCount {
        /// The readers in training.
        expected: usize,
        /// The readers given.
        found: usize,
    },
    /// A reader gives other sizes than in training.
    #[error(
        "the model needs the same pretrained models that it was trained with, in the same order"
    )]
    WrongReader,
    /// A reader gave a number that is not finite.
    #[error("pretrained model {} gave a number that is not finite; its files may be damaged, so fetch them again", index + 1)]
    NotFinite {
        /// The reader.
        index: usize,
    },
    /// A reader failed. [`Error::reader`] makes it.
    #[error("{error}")]
    Reader {
        /// What the failure comes from.
        fault: Fault,
        /// The reader's own error.
        error: Box<dyn std::error::Error + Send + Sync>,
    },
    /// Folds could not be made.
    #[error(transparent)]
    Folds(#[from] mtqe_eval::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// The failure of a [`Reader`](crate::Reader). A cancellation becomes [`Error::Cancelled`].
    pub fn reader(
        fault: Fault,
        error: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        match fault {
            Fault::Cancelled => Cancelled.into(),
            _ => Self::Reader {
                fault,
                error: error.into(),
            },
        }
    }

    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Unlabelled { .. }
            | Self::TooFewRows { .. }
            | Self::ReaderCount { .. }
            | Self::WrongReader
            | Self::NotFinite { .. } => Fault::Input,
            Self::Reader { fault, .. } => *fault,
            // Enough rows were checked for before any folds are made.
            Self::Folds(_) => Fault::Bug,
            Self::Cancelled(_) => Fault::Cancelled,
        }
    }
}
