//! Corrects a model's HTER for one team's editing, by ridge regression.
//!
//! With r as a row's label less the prediction that is corrected, x as its few [`terms`] and z as
//! its wide summary, both centred:
//!
//! ```text
//! a, b = argmin Σ (r - mean r - a·x - b·z)² + λx |a|² + λz |b|²
//! ```
//!
//! Both are standardised, and z is then divided by the root of its width. Cross-validation picks the λ.

use mtqe_core::{Cancelled, Progress};
use mtqe_eval::Folds;
use mtqe_learn::mean;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::alignment::dot;
use crate::{Error, Judgement};

const TERMS: usize = 7;
/// The choices of λx and λz, from the most cautious. At λx rows, a term goes half of its way.
const RIDGES: [(f32, f32); 7] = [
    (1000.0, 300.0),
    (150.0, 100.0),
    (30.0, 100.0),
    (30.0, 20.0),
    (15.0, 6.0),
    (10.0, 2.0),
    (10.0, 0.7),
];
/// Each bolder choice must have this much less error, since few rows favour one by chance.
const GAIN_PER_STEP: f64 = 0.002;
const FOLDS: usize = 5;
/// Conjugate gradients stop after so many rounds, or when the gradient has shrunk by this much.
const ROUNDS: usize = 60;
const TOLERANCE: f32 = 1e-3;
/// An input that hardly varies is not magnified beyond this spread.
const LEAST_SPREAD: f32 = 0.02;

/// A correction of HTER, learnt from as few as 50 labels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Adapter {
    intercept: f32,
    /// For the terms, then the summary, as they are.
    weights: Vec<f32>,
}

impl Adapter {
    /// Fits on each row's judgement, the HTER that was predicted for it, and its label. Rows with
    /// equal `sources` share a fold. Also gives each row's corrected HTER from the other folds.
    pub fn fit(
        rows: &[(&Judgement, f64)],
        labels: &[f64],
        sources: &[impl std::hash::Hash + Eq],
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<f64>), Error> {
        let folds = Folds::new(sources, FOLDS, 0)?;
        let inputs: Vec<_> = rows
            .iter()
            .map(|&(judgement, hter)| inputs(judgement, hter))
            .collect();
        let errors = labels
            .iter()
            .zip(rows)
            .map(|(label, (_, hter))| (label - hter) as f32);
        let problem = Problem::new(inputs, errors.collect());
        let fit_without = |fold: usize| {
            let is_kept = |&row: &usize| folds.assignment()[row] != fold;
            problem.path(
                &(0..rows.len()).filter(is_kept).collect::<Vec<_>>(),
                progress,
            )
        };
        // The last leaves nothing out.
        let mut paths: Vec<Vec<Self>> = (0..=FOLDS)
            .into_par_iter()
            .map(fit_without)
            .collect::<Result<_, _>>()?;
        let held_out = |choice: usize| -> Vec<f64> {
            let predict = |(&(judgement, hter), &fold): (&(&Judgement, f64), &usize)| {
                paths[fold][choice].apply(judgement, hter)
            };
            rows.iter().zip(folds.assignment()).map(predict).collect()
        };
        let error = |(choice, predicted): &(usize, Vec<f64>)| {
            mtqe_eval::rmse(predicted, labels).unwrap_or(0.0)
                * (1.0 + GAIN_PER_STEP * *choice as f64)
        };
        let choices = (0..RIDGES.len()).map(|choice| (choice, held_out(choice)));
        let best = choices.min_by(|a, b| error(a).total_cmp(&error(b)));
        let (choice, held_out) = best.expect("there are choices");
        Ok((paths[FOLDS].swap_remove(choice), held_out))
    }

    /// The corrected HTER of a segment for which `hter` was predicted.
    pub fn apply(&self, judgement: &Judgement, hter: f64) -> f64 {
        let correction = self.intercept + dot(&self.weights, &inputs(judgement, hter));
        // A team that edits less does not pass a gross failure, so it is corrected the less.
        let share = if correction < 0.0 {
            ((100.0 - hter) / 40.0).min(1.0)
        } else {
            1.0
        };
        (hter + share * f64::from(correction)).clamp(0.0, 100.0)
    }

    /// Whether it is finite, and fits summaries of `width`.
    pub fn is_sound(&self, width: usize) -> bool {
        self.weights.len() == TERMS + width
            && (self.weights.iter().chain([&self.intercept])).all(|weight| weight.abs() < 1e9)
    }
}

fn inputs(judgement: &Judgement, hter: f64) -> Vec<f32> {
    [&terms(judgement, hter)[..], &judgement.summary].concat()
}

fn terms(judgement: &Judgement, hter: f64) -> [f32; TERMS] {
    let tokens = judgement.p_bad.mt.len() as f32;
    [
        hter as f32 / 100.0,
        judgement.rating,
        judgement.risk,
        mean(judgement.p_bad.source.iter().copied()),
        mean(judgement.p_bad.mt.iter().copied()),
        tokens.ln_1p(),
        (tokens + 2.0).recip(),
    ]
}

/// The rows, centred and scaled.
struct Problem {
    inputs: Vec<Vec<f32>>,
    errors: Vec<f32>,
    means: Vec<f32>,
    scales: Vec<f32>,
}

impl Problem {
    fn new(mut inputs: Vec<Vec<f32>>, errors: Vec<f32>) -> Self {
        let means = column_means(inputs.iter(), |value| value);
        inputs.iter_mut().for_each(|row| add(row, -1.0, &means));
        let variances = column_means(inputs.iter(), |value| value * value);
        let width = |at: usize| {
            if at < TERMS {
                1.0
            } else {
                (means.len() - TERMS) as f32
            }
        };
        let scale = |at: usize| (variances[at].sqrt().max(LEAST_SPREAD) * width(at).sqrt()).recip();
        let scales: Vec<f32> = (0..means.len()).map(scale).collect();
        for row in &mut inputs {
            row.iter_mut()
                .zip(&scales)
                .for_each(|(value, scale)| *value *= scale);
        }
        Self {
            inputs,
            errors,
            means,
            scales,
        }
    }

    /// The fit on `rows` for each of [`RIDGES`], each started from the one before.
    fn path(&self, rows: &[usize], progress: &dyn Progress) -> Result<Vec<Adapter>, Cancelled> {
        let centre = column_means(rows.iter().map(|&row| &self.inputs[row]), |value| value);
        let level = mean(rows.iter().map(|&row| self.errors[row]));
        // Σ amount(row) (row - centre)
        let combine = |amount: &dyn Fn(usize) -> f32| {
            let (mut sum, mut total) = (vec![0.0; centre.len()], 0.0);
            for &row in rows {
                let amount = amount(row);
                add(&mut sum, amount, &self.inputs[row]);
                total += amount;
            }
            add(&mut sum, -total, &centre);
            sum
        };
        let right = combine(&|row| self.errors[row] - level);
        let (mut weights, mut path) = (vec![0.0; centre.len()], Vec::new());
        for (term_ridge, ridge) in RIDGES {
            progress.proceed()?;
            let left = |direction: &[f32]| {
                let of_centre = dot(&centre, direction);
                let mut product = combine(&|row| dot(&self.inputs[row], direction) - of_centre);
                add(&mut product[..TERMS], term_ridge, direction);
                add(&mut product[TERMS..], ridge, &direction[TERMS..]);
                product
            };
            solve(left, &right, &mut weights);
            let unscaled: Vec<f32> = weights
                .iter()
                .zip(&self.scales)
                .map(|(w, s)| w * s)
                .collect();
            path.push(Adapter {
                intercept: level - dot(&centre, &weights) - dot(&self.means, &unscaled),
                weights: unscaled,
            });
        }
        Ok(path)
    }
}

/// Conjugate gradients for `left(x) = right`, from the `x` that is given.
fn solve(left: impl Fn(&[f32]) -> Vec<f32>, right: &[f32], x: &mut [f32]) {
    let mut residual = right.to_vec();
    add(&mut residual, -1.0, &left(x));
    let (mut direction, mut size) = (residual.clone(), dot(&residual, &residual));
    let goal = (size * TOLERANCE * TOLERANCE).max(1e-12);
    for _ in 0..ROUNDS {
        if size <= goal {
            return;
        }
        let product = left(&direction);
        let step = size / dot(&direction, &product);
        add(x, step, &direction);
        add(&mut residual, -step, &product);
        let before = std::mem::replace(&mut size, dot(&residual, &residual));
        (direction.iter_mut().zip(&residual)).for_each(|(d, r)| *d = r + size / before * *d);
    }
}

fn column_means<'a>(
    rows: impl ExactSizeIterator<Item = &'a Vec<f32>>,
    convert: impl Fn(f32) -> f32,
) -> Vec<f32> {
    let (mut means, share) = (Vec::new(), 1.0 / rows.len() as f32);
    for row in rows {
        means.resize(row.len(), 0.0);
        (means.iter_mut().zip(row)).for_each(|(mean, &value)| *mean += share * convert(value));
    }
    means
}

/// `sums += factor * values`
fn add(sums: &mut [f32], factor: f32, values: &[f32]) {
    (sums.iter_mut().zip(values)).for_each(|(sum, value)| *sum += factor * value);
}
