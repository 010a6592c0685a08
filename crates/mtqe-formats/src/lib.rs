#![doc = include_str!("../README.md")]

mod cat;
mod cell;
mod columns;
mod error;
mod examples;
mod glossary;
mod header;
mod history;
mod input;
mod json_row;
mod language;
mod language_names;
pub mod limits;
mod lines;
mod messages;
mod names;
mod number;
mod options;
mod parallel;
mod pipe;
mod reader;
mod role;
mod row;
mod score;
mod sheet;
mod structure;
mod table;
mod text;
mod word_count;
mod writer;
mod xml;

pub use cat::{Document, HandOver};
pub use cell::Cell;
pub use error::{Error, Problem};
pub use examples::Examples;
pub use glossary::read_terms;
pub use header::Header;
pub use input::{Input, Kind};
pub use json_row::JsonRow;
pub use language::Languages;
pub use lines::{Lines, read_lines};
pub use mtqe_core::{
    Example, Fault, Finding, MaxLength, Segment, Severity, Side, Term, TooLong, Verdict, Word,
};
pub use mtqe_language::{Language, LanguagePair};
pub use number::parse_number;
pub use options::{BlankPostEdit, Columns, Options, Scale};
pub use reader::Reader;
pub use role::Role;
pub use row::{Row, Skip, Skipped};
pub use score::Score;
pub use table::{Objects, Table, TableRow};
pub use writer::{Format, Writer};
