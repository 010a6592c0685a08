//! Fits one network.

use mtqe_core::{Cancelled, Steps};
use mtqe_learn::{AdamW, Dropout, Halves, Scaler, initial_weights, pace};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::loss::{OFFSETS, Slopes};
use super::{Batch, Layers, Row, sizes};
use crate::evidence::MEASURES;
use crate::lesson::Set;

const BATCH_LESSONS: usize = 32;
const LEARNING_RATE: f32 = 1.5e-3;
/// Offsets take plain steps this large, so that they learn a set's level before the network can.
const OFFSET_RATE: f32 = 1.0;
const STATE_DROPOUT: f32 = 0.3;
const HIDDEN_DROPOUT: f32 = 0.1;

fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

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
    let [state_dropout, hidden_dropout] = [knob("SD", STATE_DROPOUT), knob("HD", HIDDEN_DROPOUT)]
        .map(|rate| Dropout::new(rate, random));
    let (lr, ms) = (knob("LR", LEARNING_RATE), knob("SS", 1.0));
    let (mut rows, mut seen): (Vec<&Row>, _) = (rows.iter().collect(), 0);
    for _ in 0..epochs {
        rows.shuffle(random);
        for lessons in rows.chunks(BATCH_LESSONS) {
            let pieces = lessons.iter().flat_map(|row| &row.pieces);
            let pieces: Vec<_> = pieces.map(|(_, piece)| piece).collect();
            let mut batch = Batch::new(&pieces, scaler);
            for row in batch.inputs.chunks_exact_mut(scaler.width()) {
                state_dropout.apply(&mut row[..scaler.width() - MEASURES], random);
            }
            let _ = ms;
            let layers = Layers::new(&matrices);
            let pass = layers.forward(&batch, |layer| hidden_dropout.apply(layer, random));
            let slopes = Slopes::new(&pass, &batch, lessons, &offsets.values);
            let scale = hidden_dropout.scale;
            let gradients = layers.backward(&batch, pass, &slopes.tags, &slopes.outputs, scale);

            seen += lessons.len();
            let pace = pace(seen as f32 / (epochs * rows.len() + 1) as f32);
            optimiser.step(&mut matrices, &gradients, pace * lr);
            offsets.step(&slopes.offsets, pace * OFFSET_RATE);
            steps.advance_by(lessons.len())?;
        }
    }
    if std::env::var("SHOW").is_ok() {
        for (s, o) in sets.iter().zip(offsets.values.chunks(OFFSETS)) {
            eprintln!("{} {:.2?}", s.name, o);
        }
    }
    Ok(matrices.into_iter().map(Halves::round).collect())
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
        Self {
            values: vec![0.0; sets.len() * OFFSETS],
            may_move: (sets.iter().flat_map(|set| [!set.is_absolute; OFFSETS])).collect(),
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
