#![doc = include_str!("../README.md")]

mod checksum;
mod download;
mod environment;
mod error;
mod hub;
mod manifest;
mod model;
mod source;
mod store;

pub use checksum::sha256;
pub use environment::cache_dir;
pub use error::{Error, Failure, MissingFile};
pub use hub::Hub;
pub use manifest::{Resource, resources};
pub use model::ModelFiles;
pub use mtqe_core::{Cancelled, Fault, Progress, Silent, Stage};
pub use source::ModelSource;
pub use store::Store;
