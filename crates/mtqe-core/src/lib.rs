#![doc = include_str!("../README.md")]

mod fault;
mod finding;
mod job;
mod memo;
mod prediction;
mod progress;
mod rows_seen;
mod segment;
pub mod spreadsheet;
mod steps;

pub use fault::Fault;
pub use finding::{Finding, Severity};
pub use job::{MaxLength, Term, Verdict};
pub use memo::Memo;
pub use prediction::{Harm, HeldOut, Meaning, Part, Prediction, Suspect, Word};
pub use progress::{Cancelled, Progress, Silent, Stage};
pub use rows_seen::RowsSeen;
pub use segment::{Example, MAX_SEGMENT_CHARS, Segment, Side, TooLong};
pub use steps::Steps;
