//! AdamW (Loshchilov and Hutter 2019).
//!
//! ```text
//! m = β₁ m + (1 - β₁) g           m̂ = m / (1 - β₁ᵗ)
//! v = β₂ v + (1 - β₂) g²          v̂ = v / (1 - β₂ᵗ)
//! θ = θ (1 - rate λ) - rate m̂ / (√v̂ + ε)
//! ```

use rand::Rng;
use rand_chacha::ChaCha8Rng;

/// The share of training for which the learning rate rises.
const WARM_UP: f32 = 0.05;
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.99;
const EPSILON: f32 = 1e-8;
/// λ
const WEIGHT_DECAY: f32 = 0.1;

/// The share of the learning rate to use when the share `done` of the training is over.
pub fn pace(done: f32) -> f32 {
    (done / WARM_UP).min(1.0 - done)
}

/// Random matrices of these rows and columns, to start from.
pub fn initial_weights(sizes: &[(usize, usize)], random: &mut ChaCha8Rng) -> Vec<Vec<f32>> {
    let matrix = |&(rows, columns): &(usize, usize)| {
        let bound = (rows as f32).powf(-0.5);
        let weight = |_| random.random_range(-bound..bound);
        (0..rows * columns).map(weight).collect()
    };
    sizes.iter().map(matrix).collect()
}

/// The optimiser, with its running means of the gradients and their squares.
pub struct AdamW {
    /// m and v, for each matrix.
    moments: Vec<[Vec<f32>; 2]>,
    steps: i32,
}

impl AdamW {
    /// For matrices of these sizes.
    pub fn new(matrices: &[Vec<f32>]) -> Self {
        let zeros = |matrix: &Vec<f32>| [matrix.len(); 2].map(|len| vec![0.0; len]);
        Self {
            moments: matrices.iter().map(zeros).collect(),
            steps: 0,
        }
    }

    /// One update of `matrices`, at the learning `rate`.
    pub fn step(&mut self, matrices: &mut [Vec<f32>], gradients: &[Vec<f32>], rate: f32) {
        self.steps += 1;
        let [m_scale, v_scale] = [BETA_1, BETA_2].map(|beta| 1.0 / (1.0 - beta.powi(self.steps)));
        let decay = 1.0 - rate * WEIGHT_DECAY;
        for ((matrix, gradient), [m, v]) in
            matrices.iter_mut().zip(gradients).zip(&mut self.moments)
        {
            for (((theta, g), m), v) in matrix.iter_mut().zip(gradient).zip(m).zip(v) {
                *m = BETA_1 * *m + (1.0 - BETA_1) * g;
                *v = BETA_2 * *v + (1.0 - BETA_2) * g * g;
                *theta = *theta * decay - rate * m_scale * *m / ((v_scale * *v).sqrt() + EPSILON);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_steps_follow_the_equations() {
        let mut matrices = [vec![1.0, 1.0]];
        let mut optimiser = AdamW::new(&matrices);
        // At first m̂ / √v̂ is the gradient's sign. Then it is (0.08 / 0.19) / √(0.0496 / 0.0199).
        for (gradient, expected) in [([2.0, 0.0], [0.89, 0.99]), ([-1.0, 0.0], [0.85443, 0.9801])] {
            optimiser.step(&mut matrices, &[gradient.to_vec()], 0.1);
            for (found, expected) in matrices[0].iter().zip(expected) {
                assert!((found - expected).abs() < 1e-5, "{found}, not {expected}");
            }
        }
    }
}
