//! Sequential minimal optimisation for epsilon-SVR.
//!
//! With kernel matrix `K` and one signed coefficient for each row, the dual problem is
//!
//! ```text
//! minimise  b'Kb / 2 - y'b + epsilon |b|_1   where  sum(b) = 0  and  -C <= b_i <= C.
//! ```
//!
//! Raising `b_i` gains its *rise* per unit and lowering it loses its *fall*, both of which are the
//! residual `y_i - (Kb)_i` give or take epsilon. At the optimum no rise exceeds any fall, and as in
//! LIBSVM the solver stops when the largest such gap is under the tolerance.
//!
//! Each round shrinks the problem to the few hundred rows with the best rises and falls, takes SMO
//! steps on their kernel block, which fits the CPU's cache, and only then updates all residuals.
//! So a kernel row is read once a round, not once a step, and missing rows come from one product.

mod gram;
mod loss;
mod steps;

pub(crate) use gram::{Gram, RowCache};
use steps::Subproblem;

use self::loss::Loss;
use crate::Error;

/// The most rows in a round, and the most of them that carry over from the round before.
const WORKING_ROWS: usize = 768;
const KEPT_ROWS: usize = 448;
/// A round ends when its rows' gap is down to this share of the gap that it began with.
const ROUND_REDUCTION: f64 = 0.2;
const STEPS_PER_ROUND: usize = 50_000;
/// The solver gives up after this many steps for each row, or `LEAST_STEP_LIMIT` if that is more.
const STEPS_PER_ROW: usize = 2_000;
const LEAST_STEP_LIMIT: usize = 10_000_000;

/// The state of one fit. It can be solved again with another C, starting from where it is.
pub(crate) struct Smo<'a> {
    gram: &'a Gram<'a>,
    targets: &'a [f64],
    /// The rows being fitted. The others keep a zero coefficient, but their residuals are
    /// updated too, which gives their predictions for free.
    train: &'a [usize],
    loss: Loss,
    coefficients: Vec<f64>,
    residuals: Vec<f64>,
}

impl<'a> Smo<'a> {
    pub(crate) fn new(
        gram: &'a Gram<'a>,
        targets: &'a [f64],
        train: &'a [usize],
        epsilon: f64,
    ) -> Self {
        let loss = Loss { c: 1.0, epsilon };
        Self {
            gram,
            targets,
            train,
            loss,
            coefficients: vec![0.0; targets.len()],
            residuals: targets.to_vec(),
        }
    }

    /// Finds the optimum for `c`, and returns its bias.
    pub(crate) fn solve(&mut self, c: f64, tolerance: f64) -> Result<f64, Error> {
        self.rescale(c);
        let step_limit = (STEPS_PER_ROW * self.train.len()).max(LEAST_STEP_LIMIT);
        let mut steps = 0;
        let mut block = Vec::new();
        let mut kept = Vec::new();
        loop {
            let (rise, fall) = self.extremes();
            if rise - fall < tolerance {
                return Ok(self.bias().unwrap_or((rise + fall) / 2.0));
            }
            let rows = self.working_set(&kept);
            self.gram.block(&rows, &mut block);
            // Residuals are shifted towards zero, where `f32` is exact enough.
            let state = rows.iter().map(|&row| {
                (
                    self.coefficients[row],
                    self.residuals[row] - (rise + fall) / 2.0,
                )
            });
            let mut subproblem = Subproblem::new(&mut block, self.loss, state);
            let goal = (ROUND_REDUCTION * (rise - fall)).max(tolerance / 2.0);
            let taken = subproblem.solve(goal as f32, STEPS_PER_ROUND);
            steps += taken;
            if taken == 0 || steps > step_limit {
                return Err(Error::NotConverged { steps, c });
            }
            let changes = self.adopt(&rows, subproblem.coefficients());
            self.gram.subtract(&changes, &mut self.residuals);
            kept = changes
                .iter()
                .map(|&(row, _)| row)
                .filter(|&row| self.loss.is_free(self.coefficients[row]))
                .collect();
        }
    }

    pub(crate) fn into_coefficients(self) -> Vec<f64> {
        self.coefficients
    }

    /// The prediction for any row of the kernel matrix, without the bias.
    pub(crate) fn fitted(&self, row: usize) -> f64 {
        self.targets[row] - self.residuals[row]
    }

    /// Scales the solution to a new box. Most rows at a bound for one C are there for the next.
    fn rescale(&mut self, c: f64) {
        let old = std::mem::replace(&mut self.loss.c, c);
        for row in 0..self.targets.len() {
            self.coefficients[row] = self.coefficients[row] / old * c;
            self.residuals[row] = self.targets[row] - self.fitted(row) / old * c;
        }
    }

    fn rise(&self, row: usize) -> f64 {
        self.residuals[row] + self.loss.rise_offset(self.coefficients[row])
    }

    fn fall(&self, row: usize) -> f64 {
        self.residuals[row] + self.loss.fall_offset(self.coefficients[row])
    }

    /// The highest rise and the lowest fall.
    fn extremes(&self) -> (f64, f64) {
        self.train
            .iter()
            .fold((f64::NEG_INFINITY, f64::INFINITY), |(rise, fall), &row| {
                (rise.max(self.rise(row)), fall.min(self.fall(row)))
            })
    }

    /// The rows with the highest rises and the lowest falls, and some of those `kept` from the
    /// last round, without which two sets of rows can undo each other's work for a long time.
    fn working_set(&self, kept: &[usize]) -> Vec<usize> {
        if self.train.len() <= WORKING_ROWS {
            return self.train.to_vec();
        }
        let mut rows = kept[..kept.len().min(KEPT_ROWS)].to_vec();
        let each = (WORKING_ROWS - rows.len()) / 2;
        rows.extend(self.lowest(each, |row| -self.rise(row)));
        rows.extend(self.lowest(each, |row| self.fall(row)));
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    fn lowest(&self, count: usize, key: impl Fn(usize) -> f64) -> impl Iterator<Item = usize> {
        let mut keyed: Vec<_> = self.train.iter().map(|&row| (key(row), row)).collect();
        keyed.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().take(count).map(|(_, row)| row)
    }

    /// Takes over new coefficients for `rows`, and returns the changes.
    fn adopt(&mut self, rows: &[usize], coefficients: &[f64]) -> Vec<(usize, f32)> {
        let changes = rows.iter().zip(coefficients).filter_map(|(&row, &new)| {
            let old = std::mem::replace(&mut self.coefficients[row], new);
            (new != old).then_some((row, (new - old) as f32))
        });
        changes.collect()
    }

    /// Rows strictly inside the box lie on the tube's edge, so each of them gives the bias.
    fn bias(&self) -> Option<f64> {
        let free = self
            .train
            .iter()
            .filter(|&&row| self.loss.is_free(self.coefficients[row]));
        let (sum, count) = free.fold((0.0, 0.0), |(sum, count), &row| {
            (sum + self.rise(row), count + 1.0)
        });
        (count > 0.0).then_some(sum / count)
    }
}
