//! Why a stored file could not be written or read.

use std::io;
use std::path::{Path, PathBuf};

use mtqe_core::Fault;

/// A [`Problem`] and the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}{problem}", path.as_ref().map(|path| format!("{}: ", path.display())).unwrap_or_default())]
pub struct Error {
    /// The file, unless the bytes came from a reader or from memory.
    pub path: Option<PathBuf>,
    /// What is wrong.
    pub problem: Problem,
}

/// What can be wrong with a stored file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The operating system refused.
    #[error("{0}")]
    Io(io::Error),
    /// The magic number is missing.
    #[error("this is not an mtqe model file; check the path")]
    Foreign,
    /// The file ends early.
    #[error("the file is cut short after {found} bytes; copy it again or train the model again")]
    Cut {
        /// The bytes present.
        found: usize,
    },
    /// The checksum or the content is wrong.
    #[error("the file is corrupt ({0}); copy it again or train the model again")]
    Corrupt(String),
    /// The file holds another type of model.
    #[error("the file holds a model of type `{found}`, but one of type `{expected}` is needed")]
    WrongKind {
        /// The type in the file.
        found: String,
        /// The type asked for.
        expected: &'static str,
    },
    /// A later release wrote the file.
    #[error(
        "the file has format version {found}, and this release reads up to version {supported}; \
         upgrade mtqe"
    )]
    Newer {
        /// The version in the file.
        found: u32,
        /// The newest version that this build reads.
        supported: u32,
    },
    /// The value's `Serialize` implementation failed.
    #[error("the value cannot be stored: {0}")]
    Unserialisable(String),
}

impl Error {
    /// What the error comes from. A file that is missing or damaged is the caller's input.
    pub fn fault(&self) -> Fault {
        match &self.problem {
            Problem::Io(error) if error.kind() != io::ErrorKind::NotFound => Fault::Storage,
            Problem::Unserialisable(_) => Fault::Bug,
            _ => Fault::Input,
        }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self {
            path: Some(path.to_owned()),
            ..self
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self {
            path: None,
            problem,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Problem::Io(error).into()
    }
}
