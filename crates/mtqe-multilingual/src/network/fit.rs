//! Fits one network.

use mtqe_core::{Cancelled, Steps};
use mtqe_learn::{AdamW, Dropout, Halves, Scaler, initial_weights, pace};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::loss::{OFFSETS, Slopes};
use super::{Batch, Layers, RISK, Row, sizes};
use crate::evidence::MEASURES;
use crate::lesson::{Origin, Set};

const BATCH_LESSONS: usize = 32;
const LEARNING_RATE: f32 = 2.5e-3;
/// Offsets take plain steps this large, so that they learn a set's level before the network can.
const OFFSET_RATE: f32 = 1.0;
const STATE_DROPOUT: f32 = 0.25;
const HIDDEN_DROPOUT: f32 = 0.1;

/// Trains on `rows` of `sets`, and advances `steps` by each batch's lessons.
pub(crate) fn fit(
    rows: &[Row],
    sets: &[Set],
    scaler: &Scaler,
    epochs: usize,
    random: &mut ChaCha8Rng,
    steps: &Steps,
) -> Result<Vec<Halves>, Cancelled> {
    let mut matrices = initial_weights(&sizes(scaler.width()), random);
    let mut optimiser = AdamW::new(&matrices);
    let mut offsets = Offsets::new(sets);
    let [state_dropout, hidden_dropout] =
        [STATE_DROPOUT, HIDDEN_DROPOUT].map(|rate| Dropout::new(rate, random));
    let (total, mut seen) = (epochs * epoch_length(rows, sets), 0);
    let (real, mut damaged): (Vec<&Row>, Vec<_>) = rows
        .iter()
        .partition(|row| sets[row.set].origin == Origin::People);
    damaged.shuffle(random);
    let share = damaged.len().div_ceil(2);
    let mut damaged = damaged.into_iter().cycle();
    for _ in 0..epochs {
        let mut rows: Vec<&Row> = real
            .iter()
            .copied()
            .chain(damaged.by_ref().take(share))
            .collect();
        rows.shuffle(random);
        for lessons in rows.chunks(BATCH_LESSONS) {
            let pieces = lessons.iter().flat_map(|row| &row.pieces);
            let pieces: Vec<_> = pieces.map(|(_, piece)| piece).collect();
            let mut batch = Batch::new(&pieces, scaler);
            for row in batch.inputs.chunks_exact_mut(scaler.width()) {
                state_dropout.apply(&mut row[..scaler.width() - MEASURES], random);
            }
            let layers = Layers::new(&matrices);
            let pass = layers.forward(&batch, |layer| hidden_dropout.apply(layer, random));
            let slopes = Slopes::new(&pass, &batch, lessons, &offsets.values);
            let scale = hidden_dropout.scale;
            let gradients = layers.backward(&batch, pass, &slopes.tags, &slopes.outputs, scale);

            seen += lessons.len();
            let pace = pace(seen as f32 / (total + 1) as f32);
            optimiser.step(&mut matrices, &gradients, pace * LEARNING_RATE);
            offsets.step(&slopes.offsets, pace * OFFSET_RATE);
            steps.advance_by(lessons.len())?;
        }
    }
    Ok(matrices.into_iter().map(Halves::round).collect())
}

/// The lessons of one epoch: all of people's, and half of the damaged ones.
pub(crate) fn epoch_length(rows: &[Row], sets: &[Set]) -> usize {
    let damaged = rows
        .iter()
        .filter(|row| sets[row.set].origin != Origin::People);
    rows.len() - damaged.count() / 2
}

/// What each set adds to the outputs. Those of one output average zero over the sets that have its
/// labels, so the network alone predicts a team of average habits.
struct Offsets {
    values: Vec<f32>,
    may_move: Vec<bool>,
    has_moved: Vec<bool>,
}

impl Offsets {
    fn new(sets: &[Set]) -> Self {
        let initial = |set: &Set| {
            let mut offsets = [0.0; OFFSETS];
            if let Origin::Damage { excess_odds } = set.origin {
                offsets[RISK] = excess_odds;
            }
            offsets
        };
        Self {
            values: sets.iter().flat_map(initial).collect(),
            may_move: (sets
                .iter()
                .flat_map(|set| [set.origin == Origin::People; OFFSETS]))
            .collect(),
            has_moved: vec![false; sets.len() * OFFSETS],
        }
    }

    fn step(&mut self, slopes: &[f32], rate: f32) {
        for (at, &slope) in slopes.iter().enumerate() {
            if self.may_move[at] && slope != 0.0 {
                self.values[at] -= rate * slope;
                self.has_moved[at] = true;
            }
        }
        for output in 0..OFFSETS {
            let moved = || {
                (output..slopes.len())
                    .step_by(OFFSETS)
                    .filter(|&at| self.has_moved[at])
            };
            let mean = mtqe_learn::mean(moved().map(|at| self.values[at]));
            moved().for_each(|at| self.values[at] -= mean);
        }
    }
}
