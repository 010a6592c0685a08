//! What a network is trained to predict.
//!
//! The rating has Huber's loss, and every other output the cross-entropy, whose gradient for a
//! logit x and a target t is `sigmoid(x) - t`. A lesson of several sentences has one label: its
//! HTER and rating are their means by length, and its odds of an error are the sum of theirs.

use mtqe_core::{Harm, Side};
use mtqe_learn::sigmoid;
use mtqe_text::pieces::Place;

use super::pass::Pass;
use super::{Batch, EDITED, ERROR, HTER, OUTPUTS, RATING, RISK, TAGS, WRONG};
use crate::evidence::Piece;
use crate::lesson::Lesson;

/// For each subword. A kind of harm is known for few of them.
const TAG_WEIGHTS: [f32; TAGS] = [0.05, 0.1, 0.05, 0.05, 0.05];
const OUTPUT_WEIGHTS: [f32; OUTPUTS] = [2.0, 0.5, 1.0, 0.5];
/// A rating that is further off than this pulls no harder.
const HUBER: f32 = 1.5;

/// A set's offset for each output, for the edited words of each side, and for the wrong words.
pub(super) const OFFSETS: usize = OUTPUTS + 3;

/// A lesson, cut and encoded.
pub(crate) struct Row<'a> {
    pub(crate) lesson: &'a Lesson,
    pub(crate) set: usize,
    pub(crate) pieces: Vec<(Place, Piece<'a>)>,
}

/// The loss's gradients.
pub(super) struct Slopes {
    pub(super) tags: Vec<[f32; TAGS]>,
    pub(super) outputs: Vec<[f32; OUTPUTS]>,
    /// [`OFFSETS`] for each set.
    pub(super) offsets: Vec<f32>,
}

impl Slopes {
    /// For the mean loss of `rows`, whose pieces are the pairs of `batch`.
    pub(super) fn new(pass: &Pass, batch: &Batch, rows: &[&Row], offsets: &[f32]) -> Self {
        let mut slopes = Self {
            tags: vec![[0.0; TAGS]; pass.tags.len()],
            outputs: Vec::new(),
            offsets: vec![0.0; offsets.len()],
        };
        let share = 1.0 / rows.len() as f32;
        for row in rows {
            slopes.add_tags(pass, batch, row, offsets, share);
            slopes.add_outputs(pass, batch, row, offsets, share);
        }
        slopes
    }

    fn add_tags(&mut self, pass: &Pass, batch: &Batch, row: &Row, offsets: &[f32], share: f32) {
        let mut texts = batch.texts[2 * self.outputs.len()..].iter();
        for (place, piece) in &row.pieces {
            for (side, text) in Side::BOTH.into_iter().zip(&mut texts) {
                let Some(tags) = row.lesson.tags.side(side).get(place.side(side).clone()) else {
                    continue;
                };
                for (at, span) in text.clone().zip(&piece.encoded.side(side).spans) {
                    let Some(tags) = tags[span.clone()].first() else {
                        continue;
                    };
                    let is = |kind| tags.harm.map(|harm| f32::from(harm == kind));
                    let targets = [
                        tags.edited,
                        tags.is_wrong.map(f32::from),
                        is(Harm::Negation),
                        is(Harm::Name),
                        is(Harm::Unmatched),
                    ];
                    for (tag, target) in targets.into_iter().enumerate() {
                        let Some(target) = target else { continue };
                        let offset = match tag {
                            EDITED => Some(row.set * OFFSETS + OUTPUTS + side as usize),
                            WRONG => Some(row.set * OFFSETS + OUTPUTS + 2),
                            _ => None,
                        };
                        let logit = pass.tags[at][tag] + offset.map_or(0.0, |at| offsets[at]);
                        let slope = share * TAG_WEIGHTS[tag] * (sigmoid(logit) - target);
                        self.tags[at][tag] = slope;
                        offset.into_iter().for_each(|at| self.offsets[at] += slope);
                    }
                }
            }
        }
    }

    fn add_outputs(&mut self, pass: &Pass, batch: &Batch, row: &Row, offsets: &[f32], share: f32) {
        let pairs = self.outputs.len()..self.outputs.len() + row.pieces.len();
        let outputs = &pass.outputs[pairs.clone()];
        let lengths: Vec<f32> =
            (pairs.map(|pair| batch.texts[2 * pair + 1].len() as f32)).collect();
        let length: f32 = lengths.iter().sum();
        let top = outputs
            .iter()
            .map(|pair| pair[RISK])
            .fold(f32::MIN, f32::max);
        let odds: f32 = outputs.iter().map(|pair| (pair[RISK] - top).exp()).sum();
        // How much the lesson's output moves with one pair's.
        let part = |pair: usize, output: usize| match output {
            RISK => (outputs[pair][RISK] - top).exp() / odds,
            _ => lengths[pair] / length,
        };
        let whole: [f32; OUTPUTS] = std::array::from_fn(|output| {
            let weighted =
                (0..outputs.len()).map(|pair| part(pair, output) * outputs[pair][output]);
            let own = if output == RISK {
                top + odds.ln()
            } else {
                weighted.sum()
            };
            own + offsets[row.set * OFFSETS + output]
        });

        let Lesson {
            hter, rating, risk, ..
        } = *row.lesson;
        let mut errors = [None; OUTPUTS];
        errors[HTER] = hter.map(|hter| sigmoid(whole[HTER]) - hter);
        errors[RATING] = rating.map(|rating| (whole[RATING] - rating).clamp(-HUBER, HUBER));
        errors[RISK] = risk.map(|risk| sigmoid(whole[RISK]) - risk);
        errors[ERROR] = errors[HTER].map(|error: f32| sigmoid(whole[ERROR]) - error.abs());
        let slopes: [f32; OUTPUTS] =
            std::array::from_fn(|at| share * OUTPUT_WEIGHTS[at] * errors[at].unwrap_or(0.0));
        for (output, slope) in slopes.iter().enumerate() {
            self.offsets[row.set * OFFSETS + output] += slope;
        }
        let of_pair = |pair| std::array::from_fn(|output| slopes[output] * part(pair, output));
        self.outputs.extend((0..outputs.len()).map(of_pair));
    }
}
