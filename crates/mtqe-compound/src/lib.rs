#![doc = include_str!("../README.md")]

mod analogy;
mod counts;
#[cfg(feature = "download")]
mod download;
mod splitter;

#[cfg(feature = "download")]
pub use download::FetchError;
#[cfg(feature = "download")]
pub use mtqe_data::{Progress, Silent, Store};
pub use mtqe_store::Stored;
pub use splitter::{Part, Settings, Splitter};
