//! Two logistic regressions on a position's hashed contexts: whether the word is edited, and the
//! score of the sentence that it is in.

use mtqe_core::{Cancelled, Progress};
use mtqe_learn::{Halves, mean, sigmoid};
use serde::{Deserialize, Serialize};

use super::edition::Edition;
use super::keys::{KEYS, Layout};

const TARGETS: usize = 2;
/// The features of a position: its logits, and their means over the sentence.
pub(super) const WIDTH: usize = 2 * TARGETS;
const MAX_SLOTS: usize = 1 << 21;
/// The table has this many slots for each training position, up to [`MAX_SLOTS`].
const SLOTS_PER_POSITION: usize = 16;
const EPOCHS: usize = 2;
const LEARNING_RATE: f32 = 0.06;
/// Where the sums of squared gradients start, which keeps a rare context's steps small.
const DAMPING: f32 = 0.2;

#[derive(Serialize, Deserialize)]
pub(super) struct Weights(Halves);

/// A position to learn from.
pub(super) struct Position<'a> {
    pub(super) keys: &'a [u64; KEYS],
    /// The other keys leave no trace in the table.
    pub(super) is_allowed: [bool; KEYS],
    pub(super) targets: [f32; TARGETS],
}

impl Weights {
    /// Fits on so many `positions` by AdaGrad (Duchi et al. 2011), in the order given:
    /// `g = sigmoid(Σ w) - target`, `G += g²` and `w -= LEARNING_RATE g / √G` for each key's w.
    pub(super) fn fit<'a>(
        positions: impl Iterator<Item = Position<'a>> + Clone,
        count: usize,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let size = (SLOTS_PER_POSITION * count)
            .next_power_of_two()
            .min(MAX_SLOTS);
        // Each slot's w, beside its G.
        let mut table = vec![([0.0f32; TARGETS], [DAMPING; TARGETS]); size];
        for position in std::iter::repeat_n(positions, EPOCHS).flatten() {
            progress.proceed()?;
            // With no branch on `is_allowed`, which follows no pattern.
            let (mut slots, mut len) = ([0; KEYS], 0);
            for (&key, is_allowed) in position.keys.iter().zip(position.is_allowed) {
                slots[len] = key as usize & (size - 1);
                len += usize::from(is_allowed);
            }
            let logits = sum(slots[..len].iter().map(|&slot| table[slot].0));
            let gradients = [0, 1].map(|target| sigmoid(logits[target]) - position.targets[target]);
            for &slot in &slots[..len] {
                let (weights, squares) = &mut table[slot];
                for target in 0..TARGETS {
                    squares[target] += gradients[target].powi(2);
                    weights[target] -= LEARNING_RATE * gradients[target] / squares[target].sqrt();
                }
            }
        }
        Ok(Self(Halves::round(
            table.into_iter().flat_map(|slot| slot.0).collect(),
        )))
    }

    /// A row for each position.
    pub(super) fn features(&self, keys: &[[u64; KEYS]], edition: Edition) -> Vec<f32> {
        let used = Layout::of(edition).keys;
        let (table, _) = self.0.as_chunks::<TARGETS>();
        let logits = |keys: &[u64; KEYS]| {
            sum(keys[..used]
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
