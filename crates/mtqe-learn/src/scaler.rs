//! Standardises the columns of the networks' inputs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Standardised values are clipped here, so that text unlike the training rows stays in range.
const LIMIT: f32 = 5.0;

/// Each column's mean, and the inverse of its standard deviation.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scaler(Vec<(f32, f32)>);

impl Scaler {
    /// Fits on `matrices` with rows of `width`. No column counts as narrower than `least_spread`.
    pub fn fit<'a>(
        matrices: impl Iterator<Item = &'a [f32]>,
        width: usize,
        least_spread: f64,
    ) -> Self {
        let (mut sums, mut count) = (vec![(0.0, 0.0); width], 0.0);
        for row in matrices.flat_map(|matrix| matrix.chunks_exact(width.max(1))) {
            count += 1.0;
            for ((sum, squares), &value) in sums.iter_mut().zip(row) {
                *sum += f64::from(value);
                *squares += f64::from(value).powi(2);
            }
        }
        let column = |(sum, squares): (f64, f64)| {
            let mean = sum / count;
            let spread = (squares / count - mean * mean).max(0.0).sqrt();
            (mean as f32, spread.max(least_spread).recip() as f32)
        };
        Self(sums.into_iter().map(column).collect())
    }

    /// Gives the first `columns` this `spread` in place of 1.
    pub fn narrowed(mut self, columns: usize, spread: f32) -> Self {
        (self.0.iter_mut().take(columns)).for_each(|(_, scale)| *scale *= spread);
        self
    }

    /// Makes the `columns` 0, whatever their values.
    pub fn mute(&mut self, columns: Range<usize>) {
        self.0[columns].fill((0.0, 0.0));
    }

    /// Standardises each row of `matrix`.
    #[inline]
    pub fn apply(&self, matrix: &mut [f32]) {
        for row in matrix.chunks_exact_mut(self.width().max(1)) {
            for (value, (mean, scale)) in row.iter_mut().zip(&self.0) {
                *value = ((*value - mean) * scale).clamp(-LIMIT, LIMIT);
            }
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.0.len()
    }

    /// Whether its values are ones that fitting and muting can give.
    pub fn is_sound(&self) -> bool {
        let is_sound =
            |&(mean, scale): &(f32, f32)| mean.is_finite() && scale.is_finite() && scale >= 0.0;
        self.0.iter().all(is_sound)
    }
}
