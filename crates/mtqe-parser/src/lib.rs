#![doc = include_str!("../README.md")]

mod accuracy;
pub mod conllu;
mod dependency;
mod error;
mod hash;
mod parser;
mod steps;
mod tagger;
mod text;
mod tree;
mod treebank;
mod weights;

pub use accuracy::Accuracy;
pub use conllu::Sentence;
pub use error::TrainError;
pub use mtqe_core::{Cancelled, Progress, Silent, Stage};
#[cfg(feature = "download")]
pub use mtqe_data::Store;
pub use mtqe_store::Stored;
pub use parser::{Parse, Parser, Settings};
#[cfg(feature = "download")]
pub use text::FetchError;
pub use text::{Parsed, TextParser, Token};
