#![doc = include_str!("../README.md")]

mod adamw;
mod halves;
mod layers;
mod lstm;
mod math;
mod matrix;
mod packing;
mod scaler;

pub use adamw::{AdamW, initial_weights, pace};
pub use halves::Halves;
pub use layers::{Dropout, Gradient, Linear, rectify, rectify_backward};
pub use lstm::{GATES, Lstm, Tape};
pub use math::{mean, sigmoid};
pub use matrix::{Factor, rows};
pub use packing::Packing;
pub use rten_tensor::Matrix;
pub use scaler::Scaler;
