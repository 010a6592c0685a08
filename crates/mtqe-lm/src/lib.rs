#![doc = include_str!("../README.md")]

mod arpa;
mod error;
mod estimate;
#[cfg(any(feature = "client", feature = "server"))]
mod http;
mod model;
mod open;
mod scoring;
mod sentences;
mod vocabulary;

pub use arpa::ArpaProblem;
pub use error::Error;
pub use estimate::KneserNey;
#[cfg(feature = "client")]
pub use http::client::Client;
#[cfg(feature = "server")]
pub use http::server::Server;
pub use model::NgramModel;
pub use mtqe_core::Fault;
#[cfg(feature = "client")]
pub use mtqe_http::redact;
pub use mtqe_store::Stored;
pub use open::open;
pub use scoring::{LanguageModel, SentenceScore, WordScore};
pub use sentences::Sentences;

/// The longest n-gram that a model may hold.
pub const MAX_ORDER: usize = 16;

/// The most tokens in a corpus, and n-grams of one order in a model. Indices have 32 bits.
const MAX_ENTRIES: usize = 2_000_000_000;
