//! Why a server could not start.

use std::io;
use std::net::SocketAddr;

use crate::guard::MIN_TOKEN_CHARS;

/// A failure to start. No request makes a running server fail.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address cannot be had.
    #[error("cannot listen at {address}: {cause}; give a free HOST:PORT")]
    Listen {
        /// As it was given.
        address: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The address is not loopback, and there is no token.
    #[error("other machines can reach {0}, so it needs a token")]
    NoToken(SocketAddr),
    /// The token could be guessed, or could not be sent in a header.
    #[error("a token needs at least {MIN_TOKEN_CHARS} ASCII characters, and no spaces")]
    WeakToken,
    /// Requests could not tell two models apart.
    #[error("two models are called `{0}`; rename one of the files")]
    SameName(String),
    /// A model or a glossary cannot be loaded.
    #[error(transparent)]
    Load(#[from] mtqe_triage::Error),
    /// The system gives no more threads.
    #[error("cannot start the threads that score: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}
