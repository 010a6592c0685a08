//! The product after a ReLU. In a trained T5 about 5% of the hidden units fire for a token (Li et
//! al. 2023, "The lazy neuron phenomenon"), so adding up their weights beats a dense product. It
//! also spares these activations, which have the largest outliers, from being quantised.

use mtqe_nn::Rows;
use mtqe_nn::Tensor;
use mtqe_nn::linear::{Linear, Quantized};
use mtqe_nn::vector::{CHUNK, Chunk, add_weighted, prefetch, push_chunks};
use rayon::prelude::*;
use rten_simd::{Isa, SimdOp};

/// A row spreads its share of the prefetching over this many units, which most rows reach.
const PREFETCH_TURNS: usize = 64;

/// For each row, the index and the value of each unit that fires.
#[derive(Default)]
pub(super) struct Firing(Vec<Vec<(u32, f32)>>);

/// A weight matrix in f16.
pub(super) struct SparseLinear {
    /// For each chunk of the outputs, every input's weights. One panel fits the L2 cache.
    panels: Vec<Vec<Chunk>>,
}

impl Firing {
    /// Becomes `ReLU(input × weightsᵀ)`.
    pub(super) fn set(&mut self, weights: &Linear, input: &Quantized) {
        self.0.resize_with(input.rows(), Vec::new);
        self.0.iter_mut().for_each(Vec::clear);
        weights.for_each_part(
            input,
            #[inline(always)]
            |row, start, part| {
                let units = &mut self.0[row];
                part.for_each_positive(
                    #[inline(always)]
                    |offset, value| units.push(((start + offset) as u32, value)),
                );
            },
        );
    }
}

impl SparseLinear {
    pub(super) fn new(weights: Tensor) -> Self {
        let panel = |index: usize| {
            let rows: [_; CHUNK] = std::array::from_fn(|row| weights.row(index * CHUNK + row));
            let mut panel = Vec::with_capacity(weights.columns);
            for input in 0..weights.columns {
                push_chunks([&rows.each_ref().map(|row| row[input])], &mut panel);
            }
            panel
        };
        Self {
            panels: (0..weights.rows / CHUNK)
                .into_par_iter()
                .map(panel)
                .collect(),
        }
    }

    /// `output += input × weightsᵀ`.
    pub(super) fn add_to(&self, input: &Firing, output: &mut Rows) {
        Product {
            panels: &self.panels,
            input,
            output,
        }
        .dispatch();
    }
}

struct Product<'a> {
    panels: &'a [Vec<Chunk>],
    input: &'a Firing,
    output: &'a mut Rows,
}

impl SimdOp for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        for (index, panel) in self.panels.iter().enumerate() {
            // A panel is read at random, so the rows take turns to fetch the next one in order.
            let upcoming = self.panels.get(index + 1).unwrap_or(panel);
            let share = upcoming.len().div_ceil(self.input.0.len());
            for (row, (units, output)) in
                self.input.0.iter().zip(self.output.iter_mut()).enumerate()
            {
                let terms = units.iter().enumerate().map(|(turn, &(unit, value))| {
                    prefetch(isa, upcoming, row * share + turn * share / PREFETCH_TURNS);
                    (value, &panel[unit as usize])
                });
                add_weighted(isa, terms, 1.0, &mut output.as_chunks_mut().0[index]);
            }
        }
    }
}
