//! Evidence from a pretrained model.

use mtqe_core::{Progress, Segment};

use crate::error::Error;

/// A frozen model that says what it makes of a translation. With the `t5` feature,
/// `mtqe_translate::T5` is one.
pub trait Reader: Sync {
    /// One reading for each of `sentences`, which have from 1 to 100 tokens on each side.
    /// A reading must not depend on the other sentences.
    ///
    /// A call has up to some thousands of sentences, so it should stop when `progress` is
    /// cancelled. What it reports there is not shown.
    fn read(
        &self,
        sentences: &[&Segment<Vec<&str>>],
        progress: &dyn Progress,
    ) -> Result<Vec<Reading>, Error>;
}

/// Two matrices, row by row, with a row for each token of the translation and one for its end.
/// Their widths are the reader's choice and never vary.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// Measures with a meaning of their own, such as log-probabilities.
    pub measures: Vec<f32>,
    /// Hidden states, which are kept in 8 bits and trained on with heavy dropout.
    pub states: Vec<f32>,
}
