//! Two logistic regressions on a position's hashed contexts: whether the word is edited, and the
//! score of the sentence that it is in.

use mtqe_core::{Cancelled, Progress};
use serde::{Deserialize, Serialize};

use super::keys::KEYS;
use crate::halves::Halves;
use crate::math::{mean, sigmoid};
use crate::sample::Sample;

const TARGETS: usize = 2;
/// The features of a position: its logits, and their means over the sentence.
pub(super) const WIDTH: usize = 2 * TARGETS;
const MAX_SLOTS: usize = 1 << 20;
const EPOCHS: usize = 2;
const LEARNING_RATE: f32 = 0.05;
/// Where the sums of squared gradients start, which keeps a rare context's steps small.
const DAMPING: f32 = 0.2;

#[derive(Serialize, Deserialize)]
pub(super) struct Weights(Halves);

impl Weights {
    /// Fits by AdaGrad (Duchi et al. 2011), in the order given.
    pub(super) fn fit(
        sentences: &[(&[[u64; KEYS]], &Sample)],
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let positions: usize = sentences.iter().map(|(keys, _)| keys.len()).sum();
        let slots = (4 * positions).next_power_of_two().min(MAX_SLOTS);
        // Each slot's weights, beside their sums of squared gradients.
        let mut table = vec![([0.0f32; TARGETS], [DAMPING; TARGETS]); slots];
        for _ in 0..EPOCHS {
            for &(keys, sample) in sentences {
                progress.proceed()?;
                for (position, keys) in keys.iter().enumerate() {
                    let edited = sample
                        .tags
                        .as_ref()
                        .map_or(sample.score, |tags| tags[position][0]);
                    let slots = keys.map(|key| key as usize & (slots - 1));
                    let logits = sum(slots.iter().map(|&slot| table[slot].0));
                    let gradients = [
                        sigmoid(logits[0]) - edited,
                        sigmoid(logits[1]) - sample.score,
                    ];
                    for slot in slots {
                        let (weights, squares) = &mut table[slot];
                        for target in 0..TARGETS {
                            squares[target] += gradients[target].powi(2);
                            weights[target] -=
                                LEARNING_RATE * gradients[target] / squares[target].sqrt();
                        }
                    }
                }
            }
        }
        Ok(Self(Halves::round(
            table.into_iter().flat_map(|slot| slot.0).collect(),
        )))
    }

    /// A row for each position.
    pub(super) fn features(&self, keys: &[[u64; KEYS]]) -> Vec<f32> {
        let (table, _) = self.0.as_chunks::<TARGETS>();
        let logits = |keys: &[u64; KEYS]| {
            sum(keys
                .iter()
                .map(|&key| table[key as usize & (table.len() - 1)]))
        };
        let logits: Vec<_> = keys.iter().map(logits).collect();
        let means = [0, 1].map(|target| mean(logits.iter().map(|logits| sigmoid(logits[target]))));
        logits
            .iter()
            .flat_map(|logits| [*logits, means])
            .flatten()
            .collect()
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0
            .is_finite_of(self.0.len().next_power_of_two().max(TARGETS))
    }
}

fn sum(weights: impl Iterator<Item = [f32; TARGETS]>) -> [f32; TARGETS] {
    weights.fold([0.0; TARGETS], |sum, weights| {
        [sum[0] + weights[0], sum[1] + weights[1]]
    })
}
