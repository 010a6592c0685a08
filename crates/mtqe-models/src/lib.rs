#![doc = include_str!("../README.md")]

mod error;
mod fit;
mod grid;
mod importance;
mod kernel;
mod regressor;
mod scaler;
mod selection;
mod smo;
mod solver;
mod stand_ins;
mod svr;

pub use error::Error;
pub use grid::{GridPoint, GridReport, GridSearch, Tuned};
pub use importance::Forest;
pub use kernel::Kernel;
pub use mtqe_core::{Cancelled, Progress, Silent, Stage};
pub use mtqe_store::Stored;
pub use regressor::Regressor;
pub use scaler::Scaler;
pub use selection::{ColumnTest, Selection};
pub use solver::Solver;
pub use svr::{Svr, SvrParams};
