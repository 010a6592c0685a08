//! Learns how the size of an error varies with what is known about a row.

use serde::{Deserialize, Serialize};

use crate::mean::mean;

/// The ridge penalty. It is worth about this many rows, so a few rows give a nearly flat scale.
const RIDGE: f64 = 20.0;
const SWEEPS: usize = 25;
const LARGEST_STEP: f64 = 0.5;
/// Inputs are cut off at this many standard deviations, so an outlier gets no wild interval.
const LARGEST_INPUT: f64 = 4.0;
/// No value exceeds `4 * rows` units, and `asinh(4 * 2^64)` is under this.
const LARGEST_SQUASHED: f64 = 50.0;

/// A positive scale, `exp(weights . inputs)`, proportional to a row's expected error.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    weights: Vec<f64>,
}

impl Scale {
    /// Poisson regression of the rows' non-negative `errors` on their `inputs`, by coordinate-wise
    /// Newton steps. The Poisson loss estimates a mean without bias, and takes exact zeros.
    pub(crate) fn fit(inputs: &[Vec<f64>], errors: &[f64], rows: &[usize]) -> Self {
        let mut weights = vec![0.0; inputs.first().map_or(0, Vec::len)];
        let total: f64 = rows.iter().map(|&row| errors[row]).sum();
        if total <= 0.0 {
            return Self { weights };
        }
        let mut fitted = vec![1.0; rows.len()];
        for _ in 0..SWEEPS {
            for (column, weight) in weights.iter_mut().enumerate() {
                // The best intercept makes the fitted errors sum to the real ones.
                let fitted_total: f64 = fitted.iter().sum();
                let (mut slope, mut curvature) = (0.0, 0.0);
                for (&row, fitted) in rows.iter().zip(&fitted) {
                    let (input, share) = (inputs[row][column], fitted / fitted_total);
                    slope += input * (share - errors[row] / total);
                    curvature += input * input * share;
                }
                let ridge = RIDGE / rows.len() as f64;
                let step = -(slope + ridge * *weight) / (curvature + ridge);
                let step = step.clamp(-LARGEST_STEP, LARGEST_STEP);
                *weight += step;
                for (&row, fitted) in rows.iter().zip(&mut fitted) {
                    *fitted *= (step * inputs[row][column]).exp();
                }
            }
        }
        Self { weights }
    }

    pub(crate) fn at(&self, inputs: &[f64]) -> f64 {
        self.weights
            .iter()
            .zip(inputs)
            .map(|(weight, input)| weight * input)
            .sum::<f64>()
            .exp()
    }

    /// Whether [`fit`](Self::fit) can give it, for rows of this many inputs.
    pub(crate) fn is_sound(&self, inputs: usize) -> bool {
        let is_reachable = |weight: &f64| weight.abs() <= SWEEPS as f64 * LARGEST_STEP;
        self.weights.len() == inputs && self.weights.iter().all(is_reachable)
    }
}

/// Turns a signal in any unit into an input of a [`Scale`].
///
/// `asinh` is a logarithm for all but values near zero, so errors may follow a power of the
/// signal, as they do of a sentence's length.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Normaliser {
    unit: f64,
    centre: f64,
    spread: f64,
}

impl Normaliser {
    pub(crate) fn fit(signal: &[f64]) -> Self {
        let unit = (mean(signal.iter().map(|value| value.abs())) / 4.0).max(f64::MIN_POSITIVE);
        let squashed = signal.iter().map(|value| (value / unit).asinh());
        let centre = mean(squashed.clone());
        let spread = mean(squashed.map(|value| (value - centre).powi(2))).sqrt();
        Self {
            unit,
            centre,
            spread,
        }
    }

    pub(crate) fn apply(&self, value: f64) -> f64 {
        // A signal that was constant, but for rounding, says nothing.
        if self.spread < 1e-9 {
            return 0.0;
        }
        let standard = ((value / self.unit).asinh() - self.centre) / self.spread;
        standard.clamp(-LARGEST_INPUT, LARGEST_INPUT)
    }

    /// Whether [`fit`](Self::fit) can give it.
    pub(crate) fn is_sound(&self) -> bool {
        (f64::MIN_POSITIVE..f64::INFINITY).contains(&self.unit)
            && self.centre.abs() <= LARGEST_SQUASHED
            && (0.0..=LARGEST_SQUASHED).contains(&self.spread)
    }
}
