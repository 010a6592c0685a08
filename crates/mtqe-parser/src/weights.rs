//! Hashed perceptron weights, and their averaging.
//!
//! A feature's hash is an offset into one array, and its weights for all classes are the cells
//! from there on. Rows overlap, which costs no more than any other collision because few cells of
//! a row are ever updated. Weights are integers, so sums are exact and vectorise well.

use serde::{Deserialize, Serialize};

use crate::hash::mix;

/// Widths are multiples of this, so that the vectorised sum of two rows has no remainder.
pub(crate) const LANES: usize = 16;
/// The widest row.
pub(crate) const MAX_WIDTH: usize = 1024;
const MIN_BITS: u32 = 16;
const MAX_BITS: u32 = 26;
/// The largest averaged weight, which leaves room to sum a state's features in 16 bits.
const LARGEST_WEIGHT: f32 = 2000.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Sparse", try_from = "Sparse")]
pub(crate) struct Weights {
    bits: u32,
    /// The value in a cell of one perceptron update.
    unit: f32,
    cells: Vec<i16>,
}

impl Weights {
    fn zeros(bits: u32, unit: f32) -> Self {
        let cells = vec![0; (1 << bits) + MAX_WIDTH];
        Self { bits, unit, cells }
    }

    pub(crate) fn unit(&self) -> f32 {
        self.unit
    }

    /// The row of the feature that `template` makes of `atoms`.
    #[inline(always)]
    pub(crate) fn row<const N: usize>(&self, template: u64, atoms: [u64; N]) -> u32 {
        (mix(template, atoms) >> (64 - self.bits)) as u32
    }

    /// Starts to load the first `width` cells of `row`, so that cache misses overlap.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: u32, width: usize) {
        const CELLS_PER_LINE: usize = 32;
        let start = self.cells.as_ptr().wrapping_add(row as usize);
        for cell in (0..width).step_by(CELLS_PER_LINE) {
            prefetch(start.wrapping_add(cell));
        }
    }

    /// The sum of the first cell of each of `rows`.
    pub(crate) fn sum(&self, rows: &[u32]) -> i32 {
        rows.iter()
            .map(|&row| i32::from(self.cells[row as usize]))
            .sum()
    }

    /// Adds the first cells of each of `rows` to `sums`.
    #[inline(always)]
    pub(crate) fn add_rows(&self, rows: &[u32], sums: &mut [i16]) {
        for &row in rows {
            add(sums, &self.cells[row as usize..][..sums.len()]);
        }
    }
}

#[inline(always)]
pub(crate) fn add(sums: &mut [i16], cells: &[i16]) {
    for (sum, &cell) in sums.iter_mut().zip(cells) {
        *sum = sum.saturating_add(cell);
    }
}

/// The index of the first highest score.
#[inline(always)]
pub(crate) fn best(scores: &[i16]) -> usize {
    let highest = scores.iter().fold(i16::MIN, |a, &b| a.max(b));
    scores.iter().position(|&s| s == highest).unwrap_or(0)
}

#[inline(always)]
fn prefetch(cell: *const i16) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault at any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(cell.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = cell;
}

/// Weights in training.
pub(crate) struct Perceptron {
    current: Weights,
    /// Each cell's updates times their step, from which its mean over all steps follows.
    timed_updates: Vec<f32>,
    step: u64,
}

impl Perceptron {
    /// Zero weights with room for about `cells`.
    pub(crate) fn new(cells: usize) -> Self {
        let bits = cells.next_power_of_two().ilog2().clamp(MIN_BITS, MAX_BITS);
        let current = Weights::zeros(bits, 1.0);
        Self {
            timed_updates: vec![0.0; current.cells.len()],
            current,
            step: 0,
        }
    }

    pub(crate) fn current(&self) -> &Weights {
        &self.current
    }

    pub(crate) fn update(&mut self, cell: u32, change: i16) {
        let weight = &mut self.current.cells[cell as usize];
        *weight = weight.saturating_add(change);
        self.timed_updates[cell as usize] += f32::from(change) * self.step as f32;
    }

    pub(crate) fn finish_step(&mut self) {
        self.step += 1;
    }

    /// The mean of the weights after each step.
    pub(crate) fn averaged(self) -> Weights {
        let (mut weights, mut means) = (self.current, self.timed_updates);
        for (mean, &last) in means.iter_mut().zip(&weights.cells) {
            *mean = f32::from(last) - *mean / self.step.max(1) as f32;
        }
        let largest = means.iter().fold(1.0, |most, mean| mean.abs().max(most));
        weights.unit = LARGEST_WEIGHT / largest;
        for (cell, mean) in weights.cells.iter_mut().zip(means) {
            *cell = (mean * weights.unit + 0.5f32.copysign(mean)) as i16;
        }
        weights
    }
}

/// The saved form: each cell that is not zero, after the number of zeros before it.
#[derive(Serialize, Deserialize)]
struct Sparse {
    bits: u32,
    unit: f32,
    cells: Vec<(u32, i16)>,
}

impl From<Weights> for Sparse {
    fn from(Weights { bits, unit, cells }: Weights) -> Self {
        let runs = cells.split_inclusive(|&cell| cell != 0);
        let cells = runs
            .filter_map(|run| run.split_last())
            .map(|(&cell, zeros)| (zeros.len() as u32, cell))
            .collect();
        Self { bits, unit, cells }
    }
}

impl TryFrom<Sparse> for Weights {
    type Error = &'static str;

    fn try_from(sparse: Sparse) -> Result<Self, Self::Error> {
        if !(MIN_BITS..=MAX_BITS).contains(&sparse.bits) || !sparse.unit.is_normal() {
            return Err("a weight table has an impossible size or scale");
        }
        let mut weights = Self::zeros(sparse.bits, sparse.unit);
        let mut cells = weights.cells.iter_mut();
        for (zeros, weight) in sparse.cells {
            let cell = cells.nth(zeros as usize);
            *cell.ok_or("a weight lies outside its table")? = weight;
        }
        Ok(weights)
    }
}
