//! Why a checkpoint cannot be used.

use std::io;
use std::path::PathBuf;

use mtqe_core::Fault;

/// Why a checkpoint cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The file is damaged, or belongs to another model.
    #[error("{} is not a usable checkpoint: {problem}", path.display())]
    Content {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        Fault::Input
    }
}
