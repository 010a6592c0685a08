//! Invented rows that take the place of an SVR's support vectors.
//!
//! A support vector is a training row's features, exact enough to confirm a guess at its text. An
//! SVR that is fitted to the first one's predictions for invented rows holds no training row.

use ndarray::{Array2, ArrayView2};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Svr, SvrParams};

/// The invented rows for each real one, and the limits of their number.
const PER_ROW: usize = 4;
const COUNT: (usize, usize) = (400, 4000);
/// The real rows that are mixed into each invented one.
const MIXED: usize = 64;
/// The most noise on each value, which keeps a few real rows from being told by their span.
const NOISE: f64 = 0.2;
/// The copy's targets have no noise, so it gets a narrow tube and a high penalty.
const EPSILON: f64 = 0.02;
const C: f64 = 30.0;
const TOLERANCE: f64 = 0.01;

/// Rows with about the means and covariances of the `standardised` features. Each is
/// `Σ wᵢ xᵢ + noise`, over [`MIXED`] random rows `xᵢ`, with weights of variance `1 / MIXED`.
pub(crate) fn invent(standardised: ArrayView2<f64>) -> Array2<f64> {
    // The seed is the rows' own hash, since whoever knew the weights could solve for the rows.
    let mut seed = Xxh3::new();
    (standardised.iter()).for_each(|value| seed.update(&value.to_le_bytes()));
    let mut random = ChaCha8Rng::seed_from_u64(seed.digest());

    let (rows, columns) = standardised.dim();
    let shape = ((PER_ROW * rows).clamp(COUNT.0, COUNT.1), columns);
    let mut invented = Array2::from_shape_simple_fn(shape, || random.random_range(-NOISE..NOISE));
    // A uniform weight within ±b has the variance b² / 3.
    let bound = (3.0 / MIXED as f64).sqrt();
    for mut mixture in invented.outer_iter_mut() {
        for _ in 0..MIXED {
            let row = standardised.row(random.random_range(0..rows));
            mixture.scaled_add(random.random_range(-bound..bound), &row);
        }
    }
    invented
}

/// An SVR that predicts about as `svr` does, with support vectors from `invented`.
pub(crate) fn imitate(svr: &Svr, invented: ArrayView2<f64>) -> Result<Svr, Error> {
    let params = SvrParams {
        c: C,
        epsilon: EPSILON,
        tolerance: TOLERANCE,
        ..SvrParams::new(svr.kernel())
    };
    params.train(invented, &svr.try_predict(invented)?)
}
