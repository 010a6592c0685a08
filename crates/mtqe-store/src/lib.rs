#![doc = include_str!("../README.md")]

mod atomic;
mod cache;
mod chunks;
mod container;
mod draft;
mod error;

pub use atomic::{AtomicFile, destination, write_atomic};
pub use cache::{Cache, Fingerprint, Key};
pub use chunks::read_chunks;
pub use container::{Stored, kind_of_file};
pub use draft::discard_drafts;
pub use error::{Error, Problem};
