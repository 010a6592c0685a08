//! The layers of an encoder or a decoder, run over the subwords of many texts at once.

use mtqe_nn::Checkpoint;
use mtqe_nn::Rows;
use mtqe_nn::attention::{Attend, Memory};
use rayon::prelude::*;

use super::config::Config;
use super::layer::{Layer, Norm, Workspace};
use super::position::PositionBias;
use crate::Error;

pub(super) struct Stack {
    pub layers: Vec<Layer>,
    pub final_norm: Norm,
    bias: PositionBias,
    is_decoder: bool,
    heads: usize,
    attention_width: usize,
}

/// One text on its way through a stack.
#[derive(Default)]
pub(super) struct Sequence {
    /// The tokens that the next run reads: a whole text, or the latest one in greedy decoding.
    pub pending: Vec<u32>,
    /// How many tokens earlier runs have read.
    pub past: usize,
    /// Each layer's keys and values for those tokens.
    pub own: Vec<Memory>,
    /// Each layer's keys and values for the encoded source.
    pub source: Vec<Memory>,
    pub source_len: usize,
}

/// Sees what a run computes on the way. Layers are counted from 1.
pub(super) trait Observer {
    /// The output of `layer`, normalised as whatever follows reads it.
    fn states(&mut self, _layer: usize, _states: &Rows) {}

    /// Where to add every head's weights over the source, for a row of the batch.
    fn cross_attention(&mut self, _layer: usize, _row: usize) -> Option<&mut [f32]> {
        None
    }
}

impl Observer for () {}

impl Stack {
    pub(super) fn load(
        file: &Checkpoint,
        config: &Config,
        is_decoder: bool,
    ) -> Result<Self, Error> {
        let (name, count) = match is_decoder {
            true => ("decoder", config.num_decoder_layers),
            false => ("encoder", None),
        };
        let bias = file.tensor(
            &format!("{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"),
            &[config.relative_attention_num_buckets, config.num_heads],
        )?;
        Ok(Self {
            layers: (0..count.unwrap_or(config.num_layers))
                .into_par_iter()
                .map(|index| {
                    Layer::load(file, config, &format!("{name}.block.{index}"), is_decoder)
                })
                .collect::<Result<_, _>>()?,
            final_norm: Norm::load(file, config, &format!("{name}.final_layer_norm"))?,
            bias: PositionBias::new(bias, config, is_decoder),
            is_decoder,
            heads: config.num_heads,
            attention_width: config.attention_width(),
        })
    }

    pub(super) fn memory(&self, positions: usize) -> Memory {
        Memory::new(self.heads, self.attention_width, positions)
    }

    /// Turns the embeddings of the pending tokens into their final states.
    pub(super) fn run(
        &self,
        sequences: &mut [Sequence],
        space: &mut Workspace,
        observer: &mut impl Observer,
    ) {
        for sequence in &mut *sequences {
            // A translation is seldom much longer than its source.
            let positions = sequence.pending.len().max(sequence.source_len * 3 / 2);
            sequence
                .own
                .resize_with(self.layers.len(), || self.memory(positions));
        }
        for (index, layer) in self.layers.iter().enumerate() {
            layer.own.project(space);
            observer.states(index, &space.normed);
            self.attend_to_self(index, sequences, space);
            layer.own.add_mixed(space);
            if let Some(cross) = &layer.cross {
                cross.project(space);
                self.attend_to_source(index, sequences, space, observer);
                cross.add_mixed(space);
            }
            layer.feed_forward(space);
        }
        self.final_norm.apply(space);
        observer.states(self.layers.len(), &space.normed);
        for sequence in sequences {
            sequence.past += sequence.pending.len();
        }
    }

    fn attend_to_self(&self, layer: usize, sequences: &mut [Sequence], space: &mut Workspace) {
        let width = self.attention_width;
        space.mixed.reshape(space.projected.len(), width);
        let mut rows = space.projected.iter();
        for sequence in &mut *sequences {
            for row in rows.by_ref().take(sequence.pending.len()) {
                sequence.own[layer].push(&row[width..]);
            }
        }
        let mut start = 0;
        for (index, sequence) in sequences.iter().enumerate() {
            let rows = start..start + sequence.pending.len();
            start = rows.end;
            for (position, row) in (sequence.past..).zip(rows.clone()) {
                Attend {
                    query: &space.projected.row(row)[..width],
                    memory: &sequence.own[layer],
                    next: sequences.get(index + 1).map(|next| &next.own[layer]),
                    visible: if self.is_decoder {
                        position + 1
                    } else {
                        rows.len()
                    },
                    bias: self.bias.seen_from(position),
                    scratch: &mut space.scores,
                    weight_sums: None,
                    output: space.mixed.row_mut(row),
                }
                .run();
            }
        }
    }

    fn attend_to_source(
        &self,
        layer: usize,
        sequences: &[Sequence],
        space: &mut Workspace,
        observer: &mut impl Observer,
    ) {
        let owners = (0..sequences.len())
            .flat_map(|index| std::iter::repeat_n(index, sequences[index].pending.len()));
        for (row, (index, output)) in owners.zip(space.mixed.iter_mut()).enumerate() {
            let sequence = &sequences[index];
            Attend {
                query: space.projected.row(row),
                memory: &sequence.source[layer],
                next: sequences.get(index + 1).map(|next| &next.source[layer]),
                visible: sequence.source_len,
                bias: (),
                scratch: &mut space.scores,
                weight_sums: observer.cross_attention(layer + 1, row),
                output,
            }
            .run();
        }
    }
}
