//! Weights that are computed with in single precision and stored in half.

use std::ops::Deref;

use half::f16;
use serde::{Deserialize, Serialize};

/// Values that half precision holds exactly, so a model scores the same before and after saving.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<[u8; 2]>", into = "Vec<[u8; 2]>")]
pub struct Halves(Vec<f32>);

impl Halves {
    /// The nearest values that half precision holds.
    pub fn round(mut values: Vec<f32>) -> Self {
        for value in &mut values {
            *value = f16::from_f32(*value).to_f32();
        }
        Self(values)
    }

    /// Whether there are `count` values, all finite.
    pub fn is_finite_of(&self, count: usize) -> bool {
        self.len() == count && self.iter().all(|value| value.is_finite())
    }
}

impl Deref for Halves {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl From<Vec<[u8; 2]>> for Halves {
    fn from(stored: Vec<[u8; 2]>) -> Self {
        Self(
            stored
                .into_iter()
                .map(|bytes| f16::from_le_bytes(bytes).to_f32())
                .collect(),
        )
    }
}

impl From<Halves> for Vec<[u8; 2]> {
    fn from(values: Halves) -> Self {
        values
            .iter()
            .map(|&value| f16::from_f32(value).to_le_bytes())
            .collect()
    }
}
