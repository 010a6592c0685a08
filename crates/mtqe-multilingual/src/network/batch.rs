//! Pairs of sentences as one matrix.

use std::ops::Range;

use mtqe_core::Side;
use mtqe_encoder::Rows;
use mtqe_learn::{Packing, Scaler};
use mtqe_nn::vector::vectorized;

use crate::evidence::Piece;

/// Its texts are each pair's source and then its translation, so the other side of text `t` is
/// `t ^ 1`.
pub(crate) struct Batch {
    /// Standardised, with a row for each subword.
    pub(crate) inputs: Vec<f32>,
    /// The rows of each text.
    pub(crate) texts: Vec<Range<usize>>,
    /// Each text's soft alignment.
    pub(super) weights: Vec<Rows>,
    /// The rows of each position, in the LSTM's order.
    pub(super) positions: Vec<Range<usize>>,
    /// Our row for each row in that order.
    pub(super) packed: Vec<usize>,
}

impl Batch {
    pub(crate) fn new(pieces: &[&Piece], scaler: &Scaler) -> Self {
        let sides = pieces
            .iter()
            .flat_map(|piece| Side::BOTH.map(|side| piece.encoded.side(side)));
        let lengths: Vec<usize> = sides.map(|text| text.ids.len()).collect();
        let mut inputs = Vec::with_capacity(lengths.iter().sum::<usize>() * scaler.width());
        let (mut texts, mut weights) = (Vec::<Range<usize>>::new(), Vec::new());
        for evidence in pieces.iter().map(|piece| piece.evidence()) {
            for side in [evidence.source, evidence.mt] {
                let (first, start) = (texts.last().map_or(0, |last| last.end), inputs.len());
                inputs.extend_from_slice(side.inputs.as_slice());
                vectorized(
                    #[inline(always)]
                    || scaler.apply(&mut inputs[start..]),
                );
                texts.push(first..first + side.inputs.len());
                weights.push(side.weights);
            }
        }
        let Packing { positions, rows } = Packing::new(&lengths);
        let packed = (rows
            .iter()
            .map(|&(text, position)| texts[text].start + position))
        .collect();
        Self {
            inputs,
            texts,
            weights,
            positions,
            packed,
        }
    }
}
