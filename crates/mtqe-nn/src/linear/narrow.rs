//! Integer products on x86 without VNNI, summed in 16 bits.
//!
//! A library kernel widens every pair of products to 32 bits, which takes a second multiplication.
//! This one widens once for [`SPAN`] columns. Each 16-bit lane holds half of a span's products, and
//! wraps freely: only its final value must fit. By Cauchy-Schwarz,
//!
//! ```text
//! |Σ (x - zero point) w| ≤ ‖x - zero point‖ ‖w‖
//! ```
//!
//! so steps that keep both norms under their limits make every sum exact.

use std::arch::x86_64::*;

/// The columns between two widenings.
const SPAN: usize = 128;
/// The limits of a lane's norms, in levels: for weights, and for activations.
const NORMS: [f32; 2] = [150.0, 208.0];
/// What rounding can add to a norm: ½ √(SPAN / 2).
const ROUNDING: f32 = 4.0;
const _: () = assert!((NORMS[0] + ROUNDING) * (NORMS[1] + ROUNDING) < i16::MAX as f32);
/// The columns that one instruction multiplies for an output.
const QUAD: usize = 4;
/// A tile is so many rows by so many outputs, which fills the 16 registers.
const TILE_ROWS: usize = 6;
const TILE_OUTPUTS: usize = 16;

/// Proof that the CPU has AVX2.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

/// A cache line: two vectors.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line<T>(T);

pub(super) struct Weights {
    _avx2: Avx2,
    /// For each tile of outputs, each quad of columns.
    levels: Vec<Line<[[i8; QUAD]; TILE_OUTPUTS]>>,
    /// For each tile of outputs and each span, the negated sum of each lane's weights.
    sums: Vec<Line<[[i16; 2]; TILE_OUTPUTS]>>,
    outputs: usize,
    depth: usize,
}

pub(super) struct Activations {
    /// For each tile of rows, each quad of columns.
    levels: Vec<[[u8; QUAD]; TILE_ROWS]>,
    zero_points: Vec<u8>,
    depth: usize,
}

impl Avx2 {
    pub(super) fn new() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// The steps at which the largest norm of a lane of `row` is at each of [`NORMS`].
    pub(super) fn least_steps(self, row: &[f32]) -> [f32; 2] {
        // SAFETY: `self` proves AVX2.
        let norm = unsafe { largest_norm(row) };
        NORMS.map(|limit| norm / limit)
    }
}

#[target_feature(enable = "avx2")]
fn largest_norm(row: &[f32]) -> f32 {
    let mut largest = 0.0_f32;
    for span in row.chunks(SPAN) {
        let mut squares = [0.0; 32];
        for values in span.chunks(squares.len()) {
            for (square, value) in squares.iter_mut().zip(values) {
                *square += value * value;
            }
        }
        let mut lanes = [0.0; QUAD];
        for quad in squares.as_chunks::<QUAD>().0 {
            lanes = std::array::from_fn(|column| lanes[column] + quad[column]);
        }
        largest = largest.max(lanes[0] + lanes[1]).max(lanes[2] + lanes[3]);
    }
    largest.sqrt()
}

impl Weights {
    /// `levels` has a row of `depth` for each output.
    pub(super) fn new(avx2: Avx2, levels: &[i8], depth: usize) -> Self {
        let outputs = levels.len() / depth;
        let (tiles, quads, spans) = (
            outputs.div_ceil(TILE_OUTPUTS),
            depth.div_ceil(QUAD),
            depth.div_ceil(SPAN),
        );
        let mut packed = vec![Line([[0; QUAD]; TILE_OUTPUTS]); tiles * quads];
        let mut sums = vec![Line([[0_i16; 2]; TILE_OUTPUTS]); tiles * spans];
        for (output, row) in levels.chunks_exact(depth).enumerate() {
            let (tile, slot) = (output / TILE_OUTPUTS, output % TILE_OUTPUTS);
            for (index, quad) in padded_quads(row).enumerate() {
                packed[tile * quads + index].0[slot] = quad;
                let lanes = &mut sums[tile * spans + index * QUAD / SPAN].0[slot];
                lanes[0] -= i16::from(quad[0]) + i16::from(quad[1]);
                lanes[1] -= i16::from(quad[2]) + i16::from(quad[3]);
            }
        }
        Self {
            _avx2: avx2,
            levels: packed,
            sums,
            outputs,
            depth,
        }
    }

    /// The sums of each row of `input` with each output.
    pub(super) fn multiply<'a>(&self, input: &Activations, buffer: &'a mut Vec<i32>) -> &'a [i32] {
        assert_eq!(
            input.depth, self.depth,
            "the input is as wide as the weights"
        );
        buffer.resize(input.zero_points.len() * self.outputs, 0);
        let quads = self.depth.div_ceil(QUAD);
        let panels = (self.levels.chunks_exact(quads))
            .zip(self.sums.chunks_exact(self.depth.div_ceil(SPAN)));
        for (index, (weights, sums)) in panels.enumerate() {
            let first = index * TILE_OUTPUTS;
            let count = TILE_OUTPUTS.min(self.outputs - first);
            let tiles = (input.levels.chunks_exact(quads))
                .zip(input.zero_points.chunks(TILE_ROWS))
                .zip(buffer.chunks_mut(TILE_ROWS * self.outputs));
            for ((levels, zero_points), output) in tiles {
                let kernel = match zero_points.len() {
                    1..=2 => tile::<2>,
                    3..=4 => tile::<4>,
                    _ => tile::<TILE_ROWS>,
                };
                // SAFETY: `self._avx2` proves AVX2.
                let totals = unsafe { kernel(levels, zero_points, weights, sums) };
                for (row, totals) in output.chunks_exact_mut(self.outputs).zip(&totals) {
                    match row[first..].first_chunk_mut() {
                        Some(whole) => *whole = *totals,
                        None => row[first..].copy_from_slice(&totals[..count]),
                    }
                }
            }
        }
        buffer
    }
}

impl Activations {
    /// `levels` has a row for each zero point.
    pub(super) fn new(levels: &[u8], zero_points: Vec<u8>) -> Self {
        let depth = levels.len() / zero_points.len();
        let quads = depth.div_ceil(QUAD);
        let tiles = zero_points.len().div_ceil(TILE_ROWS);
        let mut packed = vec![[[0; QUAD]; TILE_ROWS]; tiles * quads];
        for (index, row) in levels.chunks_exact(depth).enumerate() {
            let tile = &mut packed[index / TILE_ROWS * quads..][..quads];
            let slot = index % TILE_ROWS;
            padded_quads(row)
                .enumerate()
                .for_each(|(at, quad)| tile[at][slot] = quad);
        }
        Self {
            levels: packed,
            zero_points,
            depth,
        }
    }
}

fn padded_quads<T: Copy + Default>(row: &[T]) -> impl Iterator<Item = [T; QUAD]> {
    let (whole, rest) = row.as_chunks();
    let last = (!rest.is_empty())
        .then(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or_default()));
    whole.iter().copied().chain(last)
}

/// The sums of the first `ROWS` rows of a tile.
#[target_feature(enable = "avx2")]
fn tile<const ROWS: usize>(
    levels: &[[[u8; QUAD]; TILE_ROWS]],
    zero_points: &[u8],
    weights: &[Line<[[i8; QUAD]; TILE_OUTPUTS]>],
    sums: &[Line<[[i16; 2]; TILE_OUTPUTS]>],
) -> [[i32; TILE_OUTPUTS]; TILE_ROWS] {
    let mut zero = [_mm256_setzero_si256(); ROWS];
    for (lanes, &point) in zero.iter_mut().zip(zero_points) {
        *lanes = _mm256_set1_epi16(point.into());
    }
    let mut totals = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
    let spans = (levels.chunks(SPAN / QUAD)).zip(weights.chunks(SPAN / QUAD));
    for ((levels, weights), sums) in spans.zip(sums) {
        let sums = vectors(sums);
        let mut lanes = [sums; ROWS];
        for row in 0..ROWS {
            for half in 0..2 {
                lanes[row][half] = _mm256_mullo_epi16(sums[half], zero[row]);
            }
        }
        for (quads, weights) in levels.iter().zip(weights) {
            let weights = vectors(weights);
            for row in 0..ROWS {
                let quad = _mm256_set1_epi32(i32::from_ne_bytes(quads[row]));
                for half in 0..2 {
                    let products = _mm256_maddubs_epi16(quad, weights[half]);
                    lanes[row][half] = _mm256_add_epi16(lanes[row][half], products);
                }
            }
        }
        for row in 0..ROWS {
            for half in 0..2 {
                let wide = _mm256_madd_epi16(lanes[row][half], _mm256_set1_epi16(1));
                totals[row][half] = _mm256_add_epi32(totals[row][half], wide);
            }
        }
    }
    // SAFETY: both are plain integers of the same size.
    unsafe { std::mem::transmute(totals) }
}

#[inline(always)]
fn vectors<T>(line: &Line<T>) -> [__m256i; 2] {
    const { assert!(size_of::<T>() == size_of::<[__m256i; 2]>()) };
    // SAFETY: a line is aligned, and the lines of this module are 64 bytes of plain integers.
    unsafe { *std::ptr::from_ref(line).cast() }
}
