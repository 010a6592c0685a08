//! What a model says of a segment.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Segment;

/// What a model expects of one segment of tokens, before any interval is put around it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    /// The HTER, from 0 to 100.
    pub hter: f64,
    /// The model's own guess at how far off `hter` is, in points. It is not calibrated. It is
    /// `None` where a rule gave the score.
    pub expected_error: Option<f64>,
    /// For each token of the translation, the probability that it is edited, if the model tells.
    pub p_bad: Option<Vec<f32>>,
    /// The sentences, if the model cut the segment into several. `hter` is their mean by length.
    pub parts: Vec<Part>,
}

/// A sentence of a longer segment, with its translation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Where it is on each side: in tokens in a [`Prediction`], and in characters wherever the
    /// segment was given as text. One side may be empty.
    pub place: Segment<Range<usize>>,
    /// Its own HTER, from 0 to 100.
    pub hter: f64,
}

/// The prediction for a training row that was left out of fitting.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldOut {
    /// The row's place among those given.
    pub index: usize,
    /// Its true HTER.
    pub label: f64,
    /// What was predicted.
    pub prediction: Prediction,
}

/// A word of the translation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// The characters (Unicode scalar values) before the word in the translation as it was given.
    pub start: usize,
    /// The characters up to the end of the word.
    pub end: usize,
    /// The probability that an editor replaces, deletes or moves the word.
    pub p_bad: f32,
}
