#![doc = include_str!("../README.md")]

mod shared;

pub use mtqe_core::{Cancelled, Progress, Silent, Stage};
pub use shared::Shared;
