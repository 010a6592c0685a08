#![doc = include_str!("../README.md")]

mod checksum;
mod download;
mod environment;
mod error;
mod hub;
mod ledger;
mod lock;
mod manifest;
mod source;
mod store;

pub use checksum::sha256;
pub use environment::cache_dir;
pub use error::{Error, Failure, MissingFile};
pub use hub::{Hub, ModelFiles};
pub use manifest::{Resource, resources};
pub use mtqe_core::{Cancelled, Fault, Progress, Silent, Stage};
pub use mtqe_http::{Client, Proxies};
pub use source::ModelSource;
pub use store::Store;
