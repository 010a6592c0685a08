#![doc = include_str!("../README.md")]

mod address;
mod client;
mod error;
mod proxy;
mod request;
mod response;
mod retry;

pub use address::{Address, redact};
pub use client::{Client, MAX_REDIRECTS};
pub use error::Error;
pub use mtqe_core::{Cancelled, Fault, Progress, Silent};
pub use proxy::Proxies;
pub use request::Request;
pub use response::Response;
pub use retry::Retries;
