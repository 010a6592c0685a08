//! Trained networks and their mean output.

use mtqe_learn::{Halves, sigmoid};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Sigmoid;
use serde::{Deserialize, Serialize};

use super::batch::{BATCH_ROWS, Batch, Sequence, embed, spans};
use super::pass::{Input, Layers};
use super::shape::{EMBEDDING, Shape, TAGS};

/// Networks of one shape.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ensemble {
    pub(crate) shape: Shape,
    pub(crate) members: Vec<Network>,
}

/// The weights of one network.
#[derive(Serialize, Deserialize)]
pub(crate) struct Network {
    pub(super) matrices: Vec<Halves>,
    pub(super) embeddings: Halves,
}

/// What networks make of one sequence, on average. Every value is between 0 and 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    pub(crate) score: f32,
    /// A tagger's expected absolute error in `score`, or a guard's probability of damage.
    pub(crate) auxiliary: f32,
    /// Each tag's probability at each position.
    pub(crate) tags: Vec<[f32; TAGS]>,
}

impl Ensemble {
    /// The mean of all members.
    pub(crate) fn predict(&self, sequences: &[&Sequence]) -> Vec<Output> {
        predict(&self.shape, &self.members, sequences)
    }

    /// The output of one member.
    pub(crate) fn predict_by(&self, member: usize, sequences: &[&Sequence]) -> Vec<Output> {
        predict(&self.shape, &self.members[member..=member], sequences)
    }

    /// Whether the weights are finite and have the sizes of the shape.
    pub(crate) fn is_sound(&self) -> bool {
        let fits = |network: &Network| {
            let sizes = self.shape.matrices();
            let is_whole = |(matrix, (rows, columns)): (&Halves, &(usize, usize))| {
                matrix.is_finite_of(rows * columns)
            };
            network.matrices.len() == sizes.len()
                && network.matrices.iter().zip(&sizes).all(is_whole)
                && network
                    .embeddings
                    .is_finite_of(self.shape.symbols * EMBEDDING)
        };
        self.shape.is_sound() && !self.members.is_empty() && self.members.iter().all(fits)
    }
}

fn predict(shape: &Shape, members: &[Network], sequences: &[&Sequence]) -> Vec<Output> {
    let layers: Vec<_> = (members.iter())
        .map(|member| Layers::new(shape, &member.matrices))
        .collect();
    let share = 1.0 / members.len() as f32;
    let blank = |sequence: &&Sequence| Output {
        tags: vec![[0.0; TAGS]; sequence.len],
        ..Output::default()
    };
    let mut outputs: Vec<Output> = sequences.iter().map(blank).collect();
    for span in spans(sequences.iter().copied(), BATCH_ROWS) {
        let batch = Batch::new(sequences[span.clone()].to_vec());
        let outputs = &mut outputs[span];
        let (values, symbols) = (batch.inputs(shape), batch.symbols(shape));
        for (member, layers) in members.iter().zip(&layers) {
            let input = Input {
                batch: &batch,
                values: &values,
                embedded: &embed(&member.embeddings, &symbols),
            };
            let mut pass = layers.forward(input, |_| ());
            Sigmoid {}.map_mut(pass.logits.as_flattened_mut());
            for (&(index, position), tags) in batch.rows.iter().zip(&pass.logits) {
                let sums = outputs[index].tags[position].iter_mut();
                sums.zip(tags).for_each(|(sum, tag)| *sum += share * tag);
            }
            for (output, [score, auxiliary]) in outputs.iter_mut().zip(pass.pooled) {
                output.score += share * sigmoid(score);
                output.auxiliary += share * sigmoid(auxiliary);
            }
        }
    }
    outputs
}
