#![doc = include_str!("../README.md")]

mod batch;
mod catalogue;
mod error;
mod guard;
mod lane;
mod metrics;
mod openapi;
mod request;
mod routes;
mod server;

pub use error::Error;
pub use server::Server;
