//! The system's input. Features are computed from a [`Segment`], which holds no post-edit or label.

use mtqe_core::{Segment, Side};
use serde::Serialize;

/// A tokenised English source and its German machine translation.
pub(crate) type Tokenised = Segment<Vec<String>>;

/// Names one of a pipeline's segments as a row to learn from, and gives the truth about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TrainingRow {
    /// The segment's index.
    pub row: usize,
    /// The post-edit's tokens. Every [`Target`](crate::Target) but HTER needs them.
    pub post_edit: Option<Vec<String>>,
    /// The label, from 0 to 100.
    pub hter: f64,
}

/// The value for the language of `side`.
pub(crate) fn pick<T>(side: Side, english: T, german: T) -> T {
    match side {
        Side::Source => english,
        Side::Mt => german,
    }
}
