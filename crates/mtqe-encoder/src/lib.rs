#![doc = include_str!("../README.md")]

mod archive;
mod config;
mod encoder;
mod error;
mod languages;
mod network;
mod recent;
mod states;
mod vocabulary;

pub use encoder::{Encoded, Encoder};
pub use error::Error;
pub use languages::covers;
pub use mtqe_core::{Fault, Progress, Silent, Stage};
pub use mtqe_data::{Hub, ModelFiles, ModelSource};
pub use mtqe_nn::Rows;
pub use states::States;
