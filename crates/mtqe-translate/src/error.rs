//! What can go wrong in loading, translating and scoring.

use std::io;
use std::path::{Path, PathBuf};

use mtqe_core::{Cancelled, Fault};

/// A failure to load a translator or to use one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// A file of translations is not Unicode text.
    #[error("{name}, line {line}: this is not UTF-8 text; save the file as UTF-8")]
    Encoding {
        /// The file.
        name: String,
        /// The first bad line, counted from 1.
        line: usize,
    },
    /// A file of translations is not parallel to the sentences.
    #[error(
        "{name} has {lines} lines, but there are {sentences} sentences to translate; it needs one \
         line for each sentence, in order, and blank lines count"
    )]
    RowCount {
        /// The file.
        name: String,
        /// Lines in the file.
        lines: usize,
        /// Sentences to translate.
        sentences: usize,
    },
    /// One of a model's files is damaged, or belongs to another kind of model.
    #[error(
        "{} is not part of a usable T5 model: {problem}. If the file is damaged, delete it and \
         fetch it again",
        path.display()
    )]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A model's files cannot be found, downloaded or verified.
    #[cfg(feature = "t5")]
    #[error(transparent)]
    Download(#[from] mtqe_data::Error),
    /// A translation service is misnamed, or failed.
    #[cfg(feature = "online")]
    #[error(transparent)]
    Online(#[from] crate::OnlineError),
    /// The model's tokeniser failed on a text.
    #[error("the model's tokenizer.json cannot split a text into subwords: {0}")]
    Tokenizer(String),
    /// A text is too long to score.
    #[error(
        "the {side} of pair {} has {subwords} subwords, and at most {limit} can be scored; cut \
         it into sentences or windows",
        index + 1
    )]
    TooLong {
        /// The pair's place in the batch, counted from 0.
        index: usize,
        /// `"source"` or `"target"`.
        side: &'static str,
        /// Subwords in the text.
        subwords: usize,
        /// The most that a side may have.
        limit: usize,
    },
    /// States were asked of a layer that the model lacks.
    #[error("there is no decoder layer {layer}; this model has layers 1 to {layers}")]
    NoSuchLayer {
        /// The layer asked for.
        layer: usize,
        /// Layers in the decoder.
        layers: usize,
    },
    /// The caller's [`Progress`](crate::Progress) stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            #[cfg(feature = "t5")]
            Self::Download(error) => error.fault(),
            #[cfg(feature = "online")]
            Self::Online(error) => error.fault(),
            Self::Cancelled(_) => Fault::Cancelled,
            _ => Fault::Input,
        }
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Read {
            path: path.to_owned(),
            cause,
        }
    }

    #[cfg(feature = "t5")]
    pub(crate) fn model(path: &Path, problem: impl ToString) -> Self {
        Self::Model {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }
}

#[cfg(feature = "t5")]
impl From<mtqe_nn::Error> for Error {
    fn from(error: mtqe_nn::Error) -> Self {
        match error {
            mtqe_nn::Error::Read { path, cause } => Self::Read { path, cause },
            mtqe_nn::Error::Content { path, problem } => Self::Model { path, problem },
        }
    }
}
