//! What stands for a piece of markup in prose.

use std::borrow::Cow;
use std::ops::Range;

/// The word that every variable reads as.
pub const VARIABLE: &str = "X";

/// A stretch of the text that is not read as it stands.
#[derive(Clone, Debug)]
pub(crate) struct Span<'a> {
    pub(crate) range: Range<usize>,
    pub(crate) reading: Reading<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reading<'a> {
    Nothing,
    /// A space if it stands between two words.
    Gap,
    /// A space.
    Break,
    /// [`VARIABLE`], as a word of its own.
    Variable,
    Text(Cow<'a, str>),
}
