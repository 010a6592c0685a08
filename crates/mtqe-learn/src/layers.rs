//! The feed-forward layers. A name that starts with `of_` is the loss's gradient for that value.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rten_tensor::Matrix;

use crate::matrix::{Factor, rows};

/// `y = x W + b`
pub struct Linear<'a> {
    weights: Matrix<'a>,
    packed: Factor,
    bias: &'a [f32],
}

impl<'a> Linear<'a> {
    /// `matrix` is W, with b as its last row.
    pub fn new(matrix: &'a [f32], outputs: usize) -> Self {
        let (weights, bias) = matrix.split_at(matrix.len() - outputs);
        let weights = rows(weights, outputs);
        Self {
            weights,
            packed: Factor::new(weights),
            bias,
        }
    }

    /// y for each row of `input`.
    pub fn apply(&self, input: Matrix) -> Vec<f32> {
        self.packed.product(input, Some(self.bias))
    }

    /// Adds y to `sum`, for a layer whose inputs come in several parts.
    pub fn add_to(&self, sum: &mut [f32], input: Matrix) {
        self.packed.add_product(sum, input, Some(self.bias));
    }

    /// `dx = dy Wᵀ`
    pub fn of_input(&self, of_output: &Gradient) -> Vec<f32> {
        Factor::new(self.weights.transposed()).product(of_output.values, None)
    }

    /// Adds [`of_input`](Self::of_input) to `sum`, for an input that several layers read.
    pub fn add_of_input(&self, sum: &mut [f32], of_output: &Gradient) {
        Factor::new(self.weights.transposed()).add_product(sum, of_output.values, None);
    }
}

/// dy, the gradient of a layer's output, ready for the products with each part of its input.
pub struct Gradient<'a> {
    values: Matrix<'a>,
    packed: Factor,
    column_sums: Vec<f32>,
}

impl<'a> Gradient<'a> {
    /// `values` has rows of `columns`.
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        let mut column_sums = vec![0.0; columns];
        for row in values.chunks_exact(columns) {
            column_sums
                .iter_mut()
                .zip(row)
                .for_each(|(sum, x)| *sum += x);
        }
        let values = rows(values, columns);
        Self {
            values,
            packed: Factor::new(values),
            column_sums,
        }
    }

    /// `dW = xᵀ dy`
    pub fn of_weights(&self, input: Matrix) -> Vec<f32> {
        self.packed.product(input.transposed(), None)
    }

    /// dW, with `db = Σ dy` as its last row, as [`Linear::new`] takes them.
    pub fn of_linear(&self, input: Matrix) -> Vec<f32> {
        let mut gradient = self.of_weights(input);
        gradient.extend(&self.column_sums);
        gradient
    }
}

/// `y = max(x, 0)`
pub fn rectify(values: &mut [f32]) {
    values.iter_mut().for_each(|x| *x = x.max(0.0));
}

/// The backward pass of [`rectify`] and then dropout, which gave `output` and multiplied what it
/// kept by `scale`.
pub fn rectify_backward(gradient: &mut [f32], output: &[f32], scale: f32) {
    for (slope, &output) in gradient.iter_mut().zip(output) {
        *slope = if output > 0.0 { *slope * scale } else { 0.0 };
    }
}

/// Dropout factors, drawn once. A row takes a random stretch of them, which costs one random
/// number in place of one for each value.
pub struct Dropout {
    factors: Vec<f32>,
    /// The factor of a value that is kept.
    pub scale: f32,
}

impl Dropout {
    const FACTORS: usize = 1 << 15;
    const STRETCH: usize = Self::FACTORS / 16;

    /// Drops the share `rate` of the values.
    pub fn new(rate: f32, random: &mut ChaCha8Rng) -> Self {
        let scale = 1.0 / (1.0 - rate);
        let factor = |_| scale * f32::from(random.random::<f32>() >= rate);
        Self {
            factors: (0..Self::FACTORS).map(factor).collect(),
            scale,
        }
    }

    /// Drops some of `values`, and scales the rest.
    pub fn apply(&self, values: &mut [f32], random: &mut ChaCha8Rng) {
        for stretch in values.chunks_mut(Self::STRETCH) {
            let factors = &self.factors[random.random_range(0..Self::FACTORS - stretch.len())..];
            stretch
                .iter_mut()
                .zip(factors)
                .for_each(|(x, factor)| *x *= factor);
        }
    }
}
