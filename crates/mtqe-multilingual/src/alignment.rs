//! Matches the subwords of two texts by the cosines of their states.

use mtqe_core::{Segment, Side};
use mtqe_encoder::{Encoded, Rows};
use mtqe_learn::{Factor, rows};

/// A subword's weights over the other side are the softmax of this many times its cosines.
const SHARPNESS: f32 = 20.0;

pub(crate) struct Alignment {
    pub(crate) states: Segment<Rows>,
    /// For each subword of a side, its cosine with each of the other.
    pub(crate) cosines: Segment<Rows>,
    /// For each subword of a side, the nearest of the other.
    pub(crate) best: Segment<Vec<usize>>,
}

pub(crate) fn other(side: Side) -> Side {
    match side {
        Side::Source => Side::Mt,
        Side::Mt => Side::Source,
    }
}

impl Alignment {
    pub(crate) fn new(encoded: Segment<&Encoded>) -> Self {
        let states = encoded.map(|text| text.states.to_rows());
        let norms = states.map(|states| states.iter().map(norm).collect::<Vec<_>>());
        let Segment { source, mt } = states.map(|side| rows(side.as_slice(), side.width()));
        let products = Factor::new(mt.transposed()).product(source, None);
        let mut of_source = Rows::new(products, norms.mt.len());
        for (row, own) in of_source.iter_mut().zip(&norms.source) {
            (row.iter_mut().zip(&norms.mt)).for_each(|(cosine, other)| *cosine /= own * other);
        }
        let columns = (0..norms.mt.len()).flat_map(|at| of_source.iter().map(move |row| row[at]));
        let of_mt = Rows::new(columns.collect(), norms.source.len());
        let cosines = Segment::new(of_source, of_mt);
        let nearest = |row: &[f32]| (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b]));
        let best = cosines.map(|side| side.iter().filter_map(nearest).collect());
        Self {
            states,
            cosines,
            best,
        }
    }

    /// For each subword of `side`, its weight on each of the other.
    pub(crate) fn weights(&self, side: Side) -> Rows {
        let mut weights = self.cosines.side(side).clone();
        for (row, &best) in weights.iter_mut().zip(self.best.side(side)) {
            let top = row[best];
            (row.iter_mut()).for_each(|value| *value = (SHARPNESS * (*value - top)).exp());
            let sum: f32 = row.iter().sum();
            row.iter_mut().for_each(|value| *value /= sum);
        }
        weights
    }

    /// Whether subword `at` of `side` is the nearest of its own nearest.
    pub(crate) fn is_mutual(&self, side: Side, at: usize) -> bool {
        self.best.side(other(side))[self.best.side(side)[at]] == at
    }
}

/// In eight sums, so that it is vectorised.
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    let rest = left_rest.iter().zip(right_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

/// Never zero, so that it can be divided by.
pub(crate) fn norm(row: &[f32]) -> f32 {
    dot(row, row).sqrt().max(1e-9)
}
