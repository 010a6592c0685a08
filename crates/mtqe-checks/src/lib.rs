#![doc = include_str!("../README.md")]

mod address;
mod check;
mod checker;
mod context;
mod difference;
mod rule;
mod rules;
mod vocabulary;
mod words;

pub use check::{Check, UnknownCheck};
pub use checker::Checker;
pub use mtqe_core::{Finding, MaxLength, Segment, Severity, Side, Term};
pub use mtqe_language::LanguagePair;
pub use rule::{Description, Example};
pub use rules::consistency::Consistency;
pub use rules::language::identify_pair;
pub use rules::meaning::meaning_finding;
