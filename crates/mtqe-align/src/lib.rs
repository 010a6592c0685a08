#![doc = include_str!("../README.md")]

mod aligner;
mod bitext;
mod grid;
mod hash;
mod ibm1;
mod links;
mod partner;
mod private;
mod symmetrize;
mod train;

pub use aligner::{Aligner, WordAlignment};
pub use hash::{hash_word, hash_words};
pub use ibm1::TranslationTable;
pub use links::{Error, LineError, Link, parse_links, read_links, write_links};
pub use mtqe_core::{Cancelled, Progress, Silent, Stage};
pub use mtqe_store::Stored;
pub use partner::Partner;
pub use private::SentencePair;
