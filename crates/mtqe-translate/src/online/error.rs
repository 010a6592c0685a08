//! What can go wrong with a translation service.

use std::io;
use std::path::PathBuf;

use mtqe_core::Fault;

/// A failure of an [`Online`](super::Online) translator. It holds no key.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OnlineError {
    /// A text does not name a [`Service`](super::Service).
    #[error("`{text}` does not name a translation service: {problem}")]
    Name {
        /// As much of the text as can hold no secret.
        text: String,
        /// What to write.
        problem: &'static str,
    },
    /// A vendor's service was named without its key.
    #[error("{service} needs a key; put it in the environment variable {variable}")]
    NoKey {
        /// The service.
        service: String,
        /// Where its key is looked for.
        variable: &'static str,
    },
    /// A request failed for good.
    #[error("{address}, at sentence {}: {cause}; {remedy}. What was translated so far is cached", sentence + 1)]
    Request {
        /// Where it went.
        address: String,
        /// The first sentence in it, counted from 0.
        sentence: usize,
        /// What happened, with the server's own words.
        cause: String,
        /// What to do.
        remedy: String,
        /// Whether trying later can help.
        fault: Fault,
    },
    /// The file of paid translations cannot be used.
    #[error("cannot keep translations in {}: {cause}; choose a cache folder that can be written", path.display())]
    Cache {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
}

impl OnlineError {
    pub(crate) fn fault(&self) -> Fault {
        match self {
            Self::Name { .. } | Self::NoKey { .. } => Fault::Input,
            Self::Request { fault, .. } => *fault,
            Self::Cache { .. } => Fault::Storage,
        }
    }
}
