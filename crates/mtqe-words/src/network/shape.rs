//! The sizes of a network, and the order in which a model file holds its matrices.

use std::ops::Range;

use mtqe_learn::GATES;
use serde::{Deserialize, Serialize};

/// The targets of a position. The first is whether it is edited; the others only shape training.
pub(crate) const TAGS: usize = 5;
/// The outputs that are averaged over the sentence: its score and its auxiliary output.
pub(super) const POOLED: usize = 2;
/// The logits of a position.
pub(super) const OUTPUTS: usize = TAGS + POOLED;
/// The width of a symbol's embedding.
pub(super) const EMBEDDING: usize = 16;
/// The most inputs that one stored matrix projects. Model files depend on it.
pub(super) const BLOCK_INPUTS: usize = 672;
/// No width of a stored network reaches this, so that products of sizes cannot overflow.
const WIDTH_LIMIT: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(crate) features: usize,
    pub(crate) states: usize,
    /// The symbols of a position.
    pub(crate) slots: usize,
    /// The rows of the embedding table.
    pub(crate) symbols: usize,
    /// The width that the inputs are projected to.
    pub(crate) width: usize,
    /// The units of each direction, and of the layer above them.
    pub(crate) units: usize,
}

impl Shape {
    pub(super) fn inputs(&self) -> usize {
        self.features + self.states
    }

    /// The inputs of each of the matrices that project them.
    pub(super) fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.inputs()).step_by(BLOCK_INPUTS);
        starts.map(|start| start..self.inputs().min(start + BLOCK_INPUTS))
    }

    /// The rows and columns of each matrix: two for each direction of the LSTM, three for the
    /// layer above, the output layer, then the projections of the embeddings and of each block of
    /// inputs. An extra row is a bias.
    pub(super) fn matrices(&self) -> Vec<(usize, usize)> {
        let Self { width, units, .. } = *self;
        let lstm = [(width + 1, GATES * units), (units, GATES * units)];
        let head = [width, units, units].map(|inputs| (inputs + 1, units));
        let (output, embedded) = ((units + 1, OUTPUTS), (self.slots * EMBEDDING + 1, width));
        let blocks: Vec<_> = self
            .blocks()
            .map(|block| (block.len() + 1, width))
            .collect();
        [&lstm[..], &lstm, &head, &[output, embedded], &blocks].concat()
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_in_range = |size: &usize| (1..WIDTH_LIMIT).contains(size);
        [self.features, self.width, self.units]
            .iter()
            .all(is_in_range)
            && self.states.max(self.slots) < WIDTH_LIMIT
            && self.symbols < WIDTH_LIMIT.pow(2) / EMBEDDING
    }
}
