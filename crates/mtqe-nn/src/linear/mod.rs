//! Matrix products in int8: weights have a scale for each output, activations for each row.

mod library;
#[cfg(target_arch = "x86_64")]
mod narrow;

use rayon::prelude::*;

use crate::vector::{min_max, quantize, vectorized};
use crate::{Rows, Tensor};

/// Outputs computed at a time, so that their integer sums are rescaled while still in cache.
pub const BLOCK: usize = 256;

/// The largest magnitude of a quantised weight. Without VNNI, x86 adds pairs of products in 16
/// bits, which 2 × 255 × 64 just fits.
pub fn weight_limit() -> f32 {
    if library::may_saturate() { 64.0 } else { 127.0 }
}

/// The code that multiplies on this CPU.
#[derive(Clone, Copy)]
enum Kernel {
    Library,
    #[cfg(target_arch = "x86_64")]
    Narrow(narrow::Avx2),
}

/// One side of a product, as a [`Kernel`] wants it.
enum Packed<L, N> {
    Library(L),
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    Narrow(N),
}

#[cfg(not(target_arch = "x86_64"))]
mod narrow {
    pub(super) enum Weights {}
    pub(super) enum Activations {}
}

impl Kernel {
    fn chosen() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = narrow::Avx2::new().filter(|_| library::may_saturate()) {
            return Self::Narrow(avx2);
        }
        Self::Library
    }

    /// The finest steps at which the kernel sums `row` exactly: as weights, and as activations.
    fn least_steps(self, #[allow(unused_variables)] row: &[f32]) -> [f32; 2] {
        match self {
            Self::Library => [0.0; 2],
            #[cfg(target_arch = "x86_64")]
            Self::Narrow(avx2) => avx2.least_steps(row),
        }
    }
}

/// A weight matrix, quantised and packed. Its products panic on an input of another width.
pub struct Linear {
    blocks: Vec<Block>,
    outputs: usize,
}

struct Block {
    weights: Packed<library::Weights, narrow::Weights>,
    scales: Vec<f32>,
}

/// Activations, quantised and packed.
pub struct Quantized {
    /// `None` for no rows, which cannot be packed.
    values: Option<Packed<library::Activations, narrow::Activations>>,
    scales: Vec<f32>,
}

/// Up to [`BLOCK`] columns of one row of a product, not yet rescaled.
pub struct Part<'a> {
    sums: &'a [i32],
    scales: &'a [f32],
    row_scale: f32,
}

impl Linear {
    /// Joins `tensors` of one shape into one layer, whose outputs are theirs end to end.
    pub fn new(tensors: &[Tensor]) -> Self {
        let Tensor { rows, columns, .. } = tensors[0];
        let read =
            |output: usize, row: &mut [f32]| tensors[output / rows].read_row(output % rows, row);
        Self::from_rows([rows * tensors.len(), columns], 1.0, read)
    }

    /// The weights of each output are `factor` times what `read` writes for it.
    pub fn from_rows(
        [outputs, columns]: [usize; 2],
        factor: f32,
        read: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Self {
        let (limit, kernel) = (weight_limit(), Kernel::chosen());
        let block = |start: usize| {
            let count = BLOCK.min(outputs - start);
            let mut row = vec![0.0; columns];
            let mut bytes = vec![0; count * columns];
            let scales = (start..)
                .zip(bytes.chunks_exact_mut(columns))
                .map(|(output, bytes)| {
                    read(output, &mut row);
                    let (min, max) = min_max(&row);
                    let scale = step(max.max(-min), limit).max(kernel.least_steps(&row)[0]);
                    quantize(&row, scale, 128, bytes);
                    scale * factor
                })
                .collect();
            let signed: Vec<i8> = bytes.into_iter().map(|byte| (byte ^ 128) as i8).collect();
            let weights = match kernel {
                Kernel::Library => Packed::Library(library::Weights::new(&signed, columns)),
                #[cfg(target_arch = "x86_64")]
                Kernel::Narrow(avx2) => {
                    Packed::Narrow(narrow::Weights::new(avx2, &signed, columns))
                }
            };
            Block { weights, scales }
        };
        let starts = (0..outputs).into_par_iter().step_by(BLOCK);
        Self {
            blocks: starts.map(block).collect(),
            outputs,
        }
    }

    /// `output = input × weightsᵀ`.
    pub fn apply(&self, input: &Quantized, output: &mut Rows) {
        output.reshape(input.rows(), self.outputs);
        self.for_each_part(
            input,
            #[inline(always)]
            |row, start, part| part.write(&mut output.row_mut(row)[start..]),
        );
    }

    /// `output += input × weightsᵀ`.
    pub fn add_to(&self, input: &Quantized, output: &mut Rows) {
        self.for_each_part(
            input,
            #[inline(always)]
            |row, start, part| {
                for (sum, value) in output.row_mut(row)[start..].iter_mut().zip(part.values()) {
                    *sum += value;
                }
            },
        );
    }

    /// Hands `take` each row of the product in parts, from left to right, with the row's index
    /// and the part's first column.
    pub fn for_each_part(&self, input: &Quantized, mut take: impl FnMut(usize, usize, Part)) {
        let Some(values) = &input.values else { return };
        let mut buffer = Vec::new();
        for (index, block) in self.blocks.iter().enumerate() {
            let width = block.scales.len();
            let sums: &[i32] = match (&block.weights, values) {
                (Packed::Library(weights), Packed::Library(values)) => {
                    weights.multiply(values, &mut buffer)
                }
                #[cfg(target_arch = "x86_64")]
                (Packed::Narrow(weights), Packed::Narrow(values)) => {
                    weights.multiply(values, &mut buffer)
                }
                _ => unreachable!("a process has one kernel"),
            };
            vectorized(
                #[inline(always)]
                || {
                    for (row, sums) in sums.chunks_exact(width).enumerate() {
                        let (scales, row_scale) = (&block.scales[..], input.scales[row]);
                        take(
                            row,
                            index * BLOCK,
                            Part {
                                sums,
                                scales,
                                row_scale,
                            },
                        );
                    }
                },
            );
        }
    }
}

impl Part<'_> {
    /// The values, rescaled.
    #[inline(always)]
    pub fn values(&self) -> impl Iterator<Item = f32> {
        let scaled = |(&sum, scale): (&i32, &f32)| sum as f32 * scale * self.row_scale;
        self.sums.iter().zip(self.scales).map(scaled)
    }

    /// Hands `take` the offset and the value of each positive one, which is quick if they are few.
    #[inline(always)]
    pub fn for_each_positive(&self, mut take: impl FnMut(usize, f32)) {
        let mut take =
            |at: usize| take(at, self.sums[at] as f32 * self.scales[at] * self.row_scale);
        let (groups, rest) = self.sums.as_chunks::<64>();
        for (group, sums) in groups.iter().enumerate() {
            let mut mask = 0_u64;
            for (bit, &sum) in sums.iter().enumerate() {
                mask |= u64::from(sum > 0) << bit;
            }
            while mask != 0 {
                take(64 * group + mask.trailing_zeros() as usize);
                mask &= mask - 1;
            }
        }
        (self.width() - rest.len()..self.width())
            .filter(|&at| self.sums[at] > 0)
            .for_each(take);
    }

    /// Writes the values at the start of `output`.
    #[inline(always)]
    pub fn write(&self, output: &mut [f32]) {
        for (slot, value) in output.iter_mut().zip(self.values()) {
            *slot = value;
        }
    }

    /// How many columns it has.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.sums.len()
    }
}

impl Quantized {
    /// Spreads each row's own range over all 256 levels. T5's outliers lie on one side of zero,
    /// where a symmetric range would waste half of the levels.
    pub fn new(rows: &Rows) -> Self {
        let kernel = Kernel::chosen();
        let mut bytes = vec![0; rows.as_slice().len()];
        let (scales, zero_points): (Vec<f32>, Vec<u8>) = rows
            .iter()
            .zip(bytes.chunks_exact_mut(rows.width()))
            .map(|(row, bytes)| {
                let (min, max) = min_max(row);
                let min = min.min(0.0);
                let scale = step(max.max(0.0) - min, 255.0).max(kernel.least_steps(row)[1]);
                let zero_point = (0.5 - min / scale) as u8;
                quantize(row, scale, zero_point, bytes);
                (scale, zero_point)
            })
            .unzip();
        let pack = || match kernel {
            Kernel::Library => Packed::Library(library::Activations::new(&bytes, &zero_points)),
            #[cfg(target_arch = "x86_64")]
            Kernel::Narrow(_) => Packed::Narrow(narrow::Activations::new(&bytes, zero_points)),
        };
        let values = (!rows.is_empty()).then(pack);
        Self { values, scales }
    }

    /// How many rows it has.
    #[inline]
    pub fn rows(&self) -> usize {
        self.scales.len()
    }
}

/// The distance between levels, which is never too small to divide by.
fn step(range: f32, levels: f32) -> f32 {
    (range / levels).max(1e-20)
}
