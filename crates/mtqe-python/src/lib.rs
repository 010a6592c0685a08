//! `mtqe._native`, which the Python package in `python/mtqe` wraps and documents.
//!
//! Results cross as the JSON that the command writes, so the two cannot differ.

#[cfg(feature = "extension")]
mod native;
