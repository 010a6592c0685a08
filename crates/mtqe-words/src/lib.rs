#![doc = include_str!("../README.md")]

mod blend;
mod damage;
mod edits;
mod encoder;
mod error;
mod evidence;
mod form;
mod held_out;
mod memory;
mod model;
mod network;
mod options;
mod privacy;
mod reader;
mod readers;
mod recipe;
mod sample;
mod scoring;
mod surface;
#[cfg(feature = "t5")]
mod t5;
mod table;
mod train;

pub use error::Error;
pub use evidence::Evidence;
pub use model::WordModel;
pub use mtqe_core::{
    Cancelled, Example, Fault, HeldOut, Part, Prediction, Progress, Segment, Silent, Stage,
};
pub use mtqe_store::Stored;
pub use options::{MIN_ROWS, Options};
pub use reader::{Reader, Reading};
pub use train::Trained;
