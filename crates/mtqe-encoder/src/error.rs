//! Why the encoder could not be loaded or run.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use mtqe_core::{Cancelled, Fault};

/// An error of this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model's files could not be found or downloaded.
    #[error(transparent)]
    Fetch(#[from] mtqe_data::Error),
    /// The weights cannot be used.
    #[error(transparent)]
    Checkpoint(#[from] mtqe_nn::Error),
    /// Another of the model's files cannot be used.
    #[error("{} is not a usable part of a BERT model: {problem}", path.display())]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The folder of kept states could not be read or written.
    #[error("cannot keep states in {}: {cause}", path.display())]
    Archive {
        /// The folder, or a file in it.
        path: PathBuf,
        /// What the operating system said.
        cause: std::io::Error,
    },
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Fetch(error) => error.fault(),
            Self::Checkpoint(_) | Self::Model { .. } => Fault::Input,
            Self::Archive { .. } => Fault::Storage,
            Self::Cancelled(_) => Fault::Cancelled,
        }
    }

    pub(crate) fn model(path: &Path, problem: impl Display) -> Self {
        Self::Model {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }
}

/// Parses one of the model's JSON files.
pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = std::fs::read(path).map_err(|error| Error::model(path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| Error::model(path, error))
}
