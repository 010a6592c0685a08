#![doc = include_str!("../README.md")]

mod compare;
mod error;
mod evaluation;
mod glossary;
mod hint;
mod input;
mod job;
mod judge;
mod meaning;
mod model;
mod output;
mod post_edits;
mod quote;
mod sentences;
mod summary;
mod survey;
mod triage;
mod verdict;

pub use compare::{Comparison, Engine, Gap, Mean};
pub use error::Error;
pub use evaluation::{Baseline, Evaluation, Guarantee, LIGHT, LengthAlone, Threshold};
pub use hint::hint;
pub use input::{Files, Inputs, check_stdin_once, is_standard_stream, open};
pub use judge::Judged;
pub use model::Model;
pub use mtqe_checks::Check;
pub use mtqe_core::{Fault, Finding, Progress, Severity, Side, Silent, Stage, Verdict};
pub use mtqe_estimator::Tokenization;
pub use mtqe_formats::{Cell, JsonRow, Row, Score, Skip};
pub use mtqe_language::LanguagePair;
pub use output::{Content, Format, Output, Target, printable, protect};
pub use post_edits::{hter_of_lines, train};
pub use quote::{Amount, BANDS, Quote, Tally};
pub use summary::{FailOn, Failure, Summary};
pub use triage::Triage;
