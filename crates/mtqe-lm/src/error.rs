//! Why a model could not be read, estimated or asked.

use std::io;
use std::path::PathBuf;

use mtqe_core::Fault;

use crate::{ArpaProblem, MAX_ENTRIES, MAX_ORDER};

/// Every failure of this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A failure in a named file.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// An ARPA file is malformed.
    #[error("line {line}: {problem}")]
    Arpa {
        /// Where, counted from 1.
        line: usize,
        /// What is wrong there.
        problem: ArpaProblem,
    },
    /// The file is in another format than ARPA.
    #[error("this is {format}, not an ARPA file; {remedy}")]
    NotArpa {
        /// What it seems to be.
        format: &'static str,
        /// How to get an ARPA file.
        remedy: &'static str,
    },
    /// A model in mtqe's own format cannot be loaded.
    #[error(transparent)]
    Stored(#[from] mtqe_store::Error),
    /// The operating system or the decompressor refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The order is out of range.
    #[error("a model's order must be from 1 to {MAX_ORDER}, not {0}; 3 to 5 is usual")]
    Order(usize),
    /// There is nothing to estimate from.
    #[error("there are no sentences to estimate a language model from")]
    EmptyCorpus,
    /// The corpus or model is too large.
    #[error("a model holds at most {MAX_ENTRIES} tokens, or n-grams of one order; use less text")]
    TooLarge,
    /// A server's address, or the proxy for it, cannot be used.
    #[error("language model server: {0}")]
    Address(String),
    /// A model behind a server gave no usable answer.
    #[error("language model server {address}: {cause}")]
    Remote {
        /// The server's address, without credentials.
        address: String,
        /// What went wrong, and what to check.
        cause: String,
    },
}

impl Error {
    /// What the error comes from.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Remote { .. } => Fault::Network,
            _ => Fault::Input,
        }
    }
}
