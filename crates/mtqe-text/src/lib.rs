#![doc = include_str!("../README.md")]

mod abbreviation;
mod address;
mod chars;
mod detokenize;
mod normalize;
mod pairing;
pub mod pieces;
mod predicates;
mod preprocess;
mod quotes;
mod rules;
mod scan;
mod sentences;
mod token;

pub use address::{find_file_names, find_urls, is_file_name, is_url};
pub use chars::is_unspaced;
pub use detokenize::{Detokenized, capitalize_first, detokenize};
pub use mtqe_core::Segment;
pub use pairing::{pair_sentences, pair_sentences_by};
pub use predicates::{ends_sentence, is_number, is_punctuation, is_quote};
pub use preprocess::{DUMMY, Rewritten, mask_addresses, remove_redundant_punctuation};
pub use rules::hter_by_rule;
pub use sentences::split_sentences;
pub use token::{Token, Tokenization, char_ranges, tokenize};
