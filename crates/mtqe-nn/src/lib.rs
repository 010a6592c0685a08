#![doc = include_str!("../README.md")]

pub mod attention;
mod checkpoint;
mod error;
pub mod linear;
mod rows;
mod shared;
pub mod vector;
pub mod workers;

pub use checkpoint::{Checkpoint, Tensor};
pub use error::Error;
pub use mtqe_core::{Cancelled, Fault, Progress, Silent};
pub use rows::Rows;
pub use shared::Shared;
