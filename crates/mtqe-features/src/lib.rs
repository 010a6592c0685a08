#![doc = include_str!("../README.md")]

mod baseline;
mod catalogue;
mod column;
mod combinations;
mod frequencies;
mod matrix;
mod miscellaneous;
mod pseudo_refs;
mod syntax;
mod tally;
mod web_lm;

pub use baseline::{Baseline, WEAK_BASELINE_COLUMNS};
pub use column::{Column, Group};
pub use frequencies::Frequencies;
pub use matrix::{Error, Matrix};
pub use miscellaneous::Miscellaneous;
pub use pseudo_refs::PseudoRefs;
pub use syntax::{Syntax, Tree};
pub use web_lm::{WebLm, rare_threshold};
