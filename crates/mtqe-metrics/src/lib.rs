#![doc = include_str!("../README.md")]

mod bleu;
mod chrf;
mod corpus;
mod intern;
mod matches;
mod space;
mod ter;

pub use bleu::{Bleu, BleuStats, MAX_ORDER, Smoothing, tokenize_13a};
pub use chrf::{Chrf, ChrfStats, NgramCounts};
pub use corpus::{CorpusError, CorpusScore};
pub use ter::{Edit, EditAlignment, Ter, TerStats, TokenEdit, hter};
