#![doc = include_str!("../README.md")]

mod adapter;
mod alignment;
pub mod damage;
mod error;
mod evidence;
mod judgement;
mod lesson;
mod model;
mod network;
mod pieces;
mod reader;
mod train;

pub use adapter::Adapter;
pub use error::Error;
pub use judgement::{Judgement, Sentence};
pub use lesson::{Lesson, Origin, Set, Tags};
pub use model::Model;
pub use mtqe_core::{Fault, Harm, Progress, Segment, Side, Silent, Suspect};
pub use mtqe_encoder::Encoder;
pub use mtqe_store::Stored;
pub use reader::WordReader;
pub use train::Options;
