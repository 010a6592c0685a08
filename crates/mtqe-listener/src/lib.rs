#![doc = include_str!("../README.md")]

mod bodies;
mod budget;
mod connection;
mod listener;
mod refusal;
mod signals;
mod socket;

pub use bodies::{Bodies, MAX_BODY_BYTES, Upload};
pub use budget::{Budget, Share};
pub use listener::Listener;
pub use refusal::Refusal;
