#![doc = include_str!("../README.md")]

mod accuracy;
pub mod conllu;
mod dependency;
mod error;
mod hash;
mod parser;
mod steps;
mod tagger;
mod tree;
mod treebank;
mod weights;

pub use accuracy::Accuracy;
pub use conllu::Sentence;
pub use error::TrainError;
pub use mtqe_core::{Cancelled, Progress, Silent, Stage};
pub use parser::{Parse, Parser, Settings};
