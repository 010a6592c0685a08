//! A module for each check, with its `DESCRIPTION` and a `prepare` that makes its rule.

pub(crate) mod addresses;
pub(crate) mod brackets;
pub(crate) mod characters;
pub(crate) mod codes;
pub(crate) mod consistency;
pub(crate) mod doubled_words;
pub(crate) mod edge_spaces;
pub(crate) mod empty;
pub(crate) mod end_punctuation;
pub(crate) mod language;
pub(crate) mod length;
pub(crate) mod meaning;
pub(crate) mod names;
pub(crate) mod numbers;
pub(crate) mod placeholders;
pub(crate) mod sentences;
pub(crate) mod swapped_codes;
pub(crate) mod terms;
pub(crate) mod units;
