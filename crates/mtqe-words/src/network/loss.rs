//! What a network is trained to predict.
//!
//! Every output has the cross-entropy `w (ln(1 + eˣ) - x t)`, for its logit x, a target t from
//! 0 to 1 and a weight w. The gradient of that is `w (sigmoid(x) - t)`. The loss is the mean over
//! the positions for the tags, plus the mean over the sentences for the pooled outputs.

use mtqe_learn::sigmoid;

use super::batch::{Batch, Sequence};
use super::pass::Pass;
use super::shape::{OUTPUTS, POOLED, TAGS};

pub(super) const TAG_WEIGHTS: [f32; TAGS] = [1.0, 0.5, 0.5, 0.5, 0.5];
/// For the score and the auxiliary output. A sentence's one label is soon learnt by heart if it
/// weighs more.
pub(super) const POOLED_WEIGHTS: [f32; POOLED] = [0.8, 0.5];

/// A sequence and what to predict of it.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub(crate) sequence: &'a Sequence,
    /// The tags of each position, if they are known.
    pub(crate) tags: Option<&'a [[f32; TAGS]]>,
    /// The sentence's score, from 0 to 1.
    pub(crate) score: f32,
    /// The auxiliary output's target, from 0 to 1. Without one it is the score's absolute error.
    pub(crate) auxiliary: Option<f32>,
}

/// The gradient of the loss for each row's logits.
pub(super) fn of_logits(pass: &Pass, batch: &Batch, lessons: &[Lesson]) -> Vec<[f32; OUTPUTS]> {
    let of_sequence = |(lesson, logits): (&Lesson, &[f32; POOLED])| {
        let [score, auxiliary] = logits.map(sigmoid);
        let error = score - lesson.score;
        let slopes = [error, auxiliary - lesson.auxiliary.unwrap_or(error.abs())];
        // Each of the sequence's rows has an equal part in the mean.
        let share = 1.0 / (lessons.len() * lesson.sequence.len) as f32;
        [0, 1].map(|output| share * POOLED_WEIGHTS[output] * slopes[output])
    };
    let of_pooled: Vec<_> = lessons.iter().zip(&pass.pooled).map(of_sequence).collect();
    let share = 1.0 / batch.rows.len() as f32;
    let of_row = |(&(index, position), logits): (&(usize, usize), &[f32; OUTPUTS])| {
        let mut slopes = [0.0; OUTPUTS];
        if let Some(tags) = lessons[index].tags {
            for tag in 0..TAGS {
                slopes[tag] =
                    share * TAG_WEIGHTS[tag] * (sigmoid(logits[tag]) - tags[position][tag]);
            }
        }
        slopes[TAGS..].copy_from_slice(&of_pooled[index]);
        slopes
    };
    batch.rows.iter().zip(&pass.logits).map(of_row).collect()
}
