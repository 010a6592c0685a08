//! SMO steps on one working set, with the second-order choice of pairs of Fan, Chen and Lin (2005).

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

use super::loss::Loss;

/// Stands in for the zero curvature between two equal rows.
const LEAST_CURVATURE: f32 = 1e-9;
/// A multiple of every instruction set's vector width.
const LANES: usize = 16;
const LANE_NUMBERS: [f32; LANES] = [
    0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
];

/// The dual problem over a few rows, with all other coefficients fixed.
///
/// The `f32` columns are padded to whole vectors with rows that can neither rise nor fall.
pub(super) struct Subproblem<'a> {
    /// The rows' square kernel matrix.
    block: &'a [f32],
    loss: Loss,
    coefficients: Vec<f64>,
    residuals: Vec<f32>,
    rise_offsets: Vec<f32>,
    fall_offsets: Vec<f32>,
    diagonal: Vec<f32>,
}

impl<'a> Subproblem<'a> {
    /// Takes the rows' square kernel matrix, and each row's coefficient and residual.
    pub(super) fn new(
        block: &'a mut Vec<f32>,
        loss: Loss,
        rows: impl Iterator<Item = (f64, f64)>,
    ) -> Self {
        let (coefficients, residuals): (Vec<f64>, Vec<f64>) = rows.unzip();
        let size = coefficients.len();
        let column = |padding: f32, value: &dyn Fn(usize) -> f64| -> Vec<f32> {
            let padded = 0..size.next_multiple_of(LANES);
            padded
                .map(|row| {
                    if row < size {
                        value(row) as f32
                    } else {
                        padding
                    }
                })
                .collect()
        };
        // A padded kernel row runs on into the next, so the last needs something to run into.
        block.extend([0.0; LANES]);
        Self {
            residuals: column(0.0, &|row| residuals[row]),
            rise_offsets: column(f32::NEG_INFINITY, &|row| {
                loss.rise_offset(coefficients[row])
            }),
            fall_offsets: column(f32::INFINITY, &|row| loss.fall_offset(coefficients[row])),
            diagonal: column(0.0, &|row| block[row * size + row].into()),
            block,
            loss,
            coefficients,
        }
    }

    /// Steps until the gap is under `goal`, at most `limit` times, and returns how many it took.
    pub(super) fn solve(&mut self, goal: f32, limit: usize) -> usize {
        Solve {
            problem: self,
            goal,
            limit,
        }
        .dispatch()
    }

    pub(super) fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    #[inline(always)]
    fn kernel_row(&self, row: usize) -> &'a [f32] {
        &self.block[row * self.coefficients.len()..][..self.residuals.len()]
    }

    /// Updates the residuals for a step, and finds the row with the highest rise.
    #[inline(always)]
    fn update_and_find_riser<I: Isa>(
        &mut self,
        isa: I,
        up: usize,
        down: usize,
        step: f32,
    ) -> usize {
        let ops = isa.f32();
        let lanes = ops.len();
        let kernels = self
            .kernel_row(up)
            .chunks_exact(lanes)
            .zip(self.kernel_row(down).chunks_exact(lanes));
        let rows = self
            .residuals
            .chunks_exact_mut(lanes)
            .zip(self.rise_offsets.chunks_exact(lanes));
        let step = ops.splat(step);
        let mut highest = ArgMax::new(isa);
        for ((residuals, offsets), (up, down)) in rows.zip(kernels) {
            let change = ops.sub(ops.load(down), ops.load(up));
            let updated = ops.mul_add(step, change, ops.load(residuals));
            ops.store(updated, residuals);
            highest.push(ops.add(updated, ops.load(offsets)));
        }
        highest.position()
    }

    /// The row whose fall, paired with the rise of `up`, lowers the objective most, unless no
    /// row's gap reaches `goal`. A pair gains its squared gap over its curvature.
    #[inline(always)]
    fn find_faller<I: Isa>(&self, isa: I, up: usize, goal: f32) -> Option<usize> {
        let ops = isa.f32();
        let lanes = ops.len();
        let rows = self
            .residuals
            .chunks_exact(lanes)
            .zip(self.fall_offsets.chunks_exact(lanes));
        let kernels = self
            .kernel_row(up)
            .chunks_exact(lanes)
            .zip(self.diagonal.chunks_exact(lanes));
        let rise = ops.splat(self.residuals[up] + self.rise_offsets[up]);
        let (own, least) = (ops.splat(self.diagonal[up]), ops.splat(LEAST_CURVATURE));
        let mut widest = ops.zero();
        let mut best = ArgMax::new(isa);
        for ((residuals, offsets), (kernel, diagonal)) in rows.zip(kernels) {
            let fall = ops.add(ops.load(residuals), ops.load(offsets));
            let gap = ops.max(ops.sub(rise, fall), ops.zero());
            let curvature = ops.mul_add(
                ops.splat(-2.0),
                ops.load(kernel),
                ops.add(own, ops.load(diagonal)),
            );
            widest = ops.max(widest, gap);
            best.push(ops.div(ops.mul(gap, gap), ops.max(curvature, least)));
        }
        let unsolved = widest.to_array().into_iter().any(|gap| gap > goal);
        unsolved.then_some(best.position())
    }

    /// Moves weight from `down` to `up`, as far as pays and the box allows. Returns how much.
    #[inline(always)]
    fn step(&mut self, up: usize, down: usize) -> f32 {
        let gap = (self.residuals[up] + self.rise_offsets[up])
            - (self.residuals[down] + self.fall_offsets[down]);
        let curvature = self.diagonal[up] + self.diagonal[down] - 2.0 * self.kernel_row(up)[down];
        let (high, low) = (self.coefficients[up], self.coefficients[down]);
        let (ceiling, floor) = (self.loss.ceiling(high), -self.loss.ceiling(-low));
        let step = f64::from(gap / curvature.max(LEAST_CURVATURE))
            .min(ceiling - high)
            .min(low - floor);
        // A coefficient that reaches its limit must equal it exactly.
        self.set(
            up,
            if step >= ceiling - high {
                ceiling
            } else {
                high + step
            },
        );
        self.set(
            down,
            if step >= low - floor {
                floor
            } else {
                low - step
            },
        );
        step as f32
    }

    #[inline(always)]
    fn set(&mut self, row: usize, coefficient: f64) {
        self.coefficients[row] = coefficient;
        self.rise_offsets[row] = self.loss.rise_offset(coefficient) as f32;
        self.fall_offsets[row] = self.loss.fall_offset(coefficient) as f32;
    }
}

struct Solve<'a, 'b> {
    problem: &'a mut Subproblem<'b>,
    goal: f32,
    limit: usize,
}

impl SimdOp for Solve<'_, '_> {
    type Output = usize;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> usize {
        let Self {
            problem,
            goal,
            limit,
        } = self;
        let (mut up, mut down, mut step) = (0, 0, 0.0);
        for taken in 0..limit {
            up = problem.update_and_find_riser(isa, up, down, step);
            match problem.find_faller(isa, up, goal) {
                // Only an overflow can single out a padding row.
                Some(row) if row.max(up) < problem.coefficients.len() => down = row,
                _ => return taken,
            }
            step = problem.step(up, down);
        }
        limit
    }
}

/// Finds the position of the highest element in a run of vectors.
struct ArgMax<I: Isa> {
    isa: I,
    highest: I::F32,
    /// Positions are held as floats, which are exact at this size.
    positions: I::F32,
    next: I::F32,
}

impl<I: Isa> ArgMax<I> {
    #[inline(always)]
    fn new(isa: I) -> Self {
        let ops = isa.f32();
        Self {
            isa,
            highest: ops.splat(f32::NEG_INFINITY),
            positions: ops.zero(),
            next: ops.load(&LANE_NUMBERS),
        }
    }

    #[inline(always)]
    fn push(&mut self, values: I::F32) {
        let ops = self.isa.f32();
        self.positions = ops.select(self.next, self.positions, ops.gt(values, self.highest));
        self.highest = ops.max(values, self.highest);
        self.next = ops.add(self.next, ops.splat(ops.len() as f32));
    }

    #[inline(always)]
    fn position(&self) -> usize {
        let mut best = (f32::NEG_INFINITY, 0.0);
        for lane in self
            .highest
            .to_array()
            .into_iter()
            .zip(self.positions.to_array())
        {
            if lane.0 > best.0 {
                best = lane;
            }
        }
        best.1 as usize
    }
}
