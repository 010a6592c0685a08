//! What a model says of a segment.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Segment, Side};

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
    /// For each token of the source, the probability that its translation is edited, likewise.
    pub source_p_bad: Option<Vec<f32>>,
    /// What the multilingual network makes of its meaning, if the model has that network.
    pub meaning: Option<Meaning>,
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

/// A word of the translation, or of its source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// The characters (Unicode scalar values) before the word in its text as it was given.
    pub start: usize,
    /// The characters up to the end of the word.
    pub end: usize,
    /// The probability that an editor replaces, deletes or moves the word.
    pub p_bad: f32,
}

/// How well a translation keeps the meaning of its source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meaning {
    /// The probability that it has an error of meaning.
    pub risk: f32,
    /// How people would rate it, in standard deviations from an average MT. Higher is better.
    pub rating: f32,
    /// One for each sentence whose own risk is over the model's limit.
    pub errors: Vec<Suspect>,
}

/// The words of a sentence that are likeliest to hold an error of meaning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    /// The probability that the sentence has such an error.
    pub risk: f32,
    /// What kind it would be.
    pub harm: Harm,
    /// The text that the words are in.
    pub side: Side,
    /// Where they are: in tokens, or in characters wherever the segment was given as text.
    pub place: Range<usize>,
}

/// A kind of error of meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Harm {
    /// One side is negated, and the other is not.
    Negation,
    /// A name became another.
    Name,
    /// Words have no counterpart: the source's were left out, or the translation's were added.
    Unmatched,
    /// Words were mistranslated in some other way.
    Other,
}
