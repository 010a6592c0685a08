//! The JSON protocol that the client and the server share. The README specifies it.

#[cfg(feature = "client")]
pub(crate) mod client;
#[cfg(feature = "server")]
pub(crate) mod server;

use serde::{Deserialize, Serialize};

const SCORE_PATH: &str = "/v1/score";
const UNIGRAMS_PATH: &str = "/v1/unigrams";

/// A request's sentences, or the answer's scores for them.
#[derive(Serialize, Deserialize)]
struct SentenceList<T> {
    sentences: T,
}

/// A request's words, or the answer's scores for them.
#[derive(Serialize, Deserialize)]
struct WordList<T> {
    words: T,
}
