//! Why training or judging failed.

use mtqe_core::{Cancelled, Fault};

/// An error of this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The encoder failed.
    #[error(transparent)]
    Encoder(#[from] mtqe_encoder::Error),
    /// The encoder is not the one of the training.
    #[error("the model was trained on another encoder's states; give it that encoder")]
    WrongEncoder,
    /// There is nothing to train on.
    #[error("training needs a lesson with text on both sides")]
    NoLessons,
    /// A lesson's tags do not match its tokens.
    #[error("a lesson of `{0}` has tags, but not one for each token")]
    Tags(String),
    /// The rows are too few to adapt on.
    #[error(transparent)]
    Folds(#[from] mtqe_eval::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Encoder(error) => error.fault(),
            Self::Cancelled(_) => Fault::Cancelled,
            _ => Fault::Input,
        }
    }
}
