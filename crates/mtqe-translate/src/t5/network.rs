//! The embeddings, the encoder, the decoder and the output layer, joined up.

use mtqe_nn::Checkpoint;
use mtqe_nn::linear::{Linear, Quantized};
use mtqe_nn::vector::{CHUNK, Chunk, dot, push_chunks, widen};
use rayon::prelude::*;

use super::config::Config;
use super::head::Head;
use super::layer::Workspace;
use super::stack::{Observer, Sequence, Stack};
use crate::Error;

pub(super) struct Network {
    embeddings: Vec<Vec<Chunk>>,
    encoder: Stack,
    /// For each decoder layer, projects encoder states to keys and values.
    source_projections: Vec<Linear>,
    decoder: Stack,
    pub head: Head,
    logit_scale: f32,
    pub start_token: u32,
    pub end_token: u32,
}

impl Network {
    pub(super) fn load(file: &Checkpoint, config: &Config) -> Result<Self, Error> {
        let shape = [config.vocab_size, config.d_model];
        let shared = file.tensor("shared.weight", &shape)?;
        let is_tied = config.tie_word_embeddings && !file.contains("lm_head.weight");
        let head = if is_tied {
            shared
        } else {
            file.tensor("lm_head.weight", &shape)?
        };
        let is_scaled = config
            .scale_decoder_outputs
            .unwrap_or(config.tie_word_embeddings);
        let logit_scale = if is_scaled {
            (config.d_model as f32).powf(-0.5)
        } else {
            1.0
        };
        let decoder = Stack::load(file, config, true)?;
        let source_projection = |layer| {
            let shape = [config.attention_width(), config.d_model];
            let module = format!("decoder.block.{layer}.layer.1.EncDecAttention");
            let tensor = |part| file.tensor(&format!("{module}.{part}.weight"), &shape);
            Ok(Linear::new(&[tensor("k")?, tensor("v")?]))
        };
        let embedding = |token| {
            let mut chunks = Vec::with_capacity(config.d_model / CHUNK);
            push_chunks([&shared.row(token)], &mut chunks);
            chunks
        };
        Ok(Self {
            embeddings: (0..shared.rows).into_par_iter().map(embedding).collect(),
            encoder: Stack::load(file, config, false)?,
            source_projections: (0..decoder.layers.len())
                .into_par_iter()
                .map(source_projection)
                .collect::<Result<_, Error>>()?,
            head: Head::new(
                head.rows,
                logit_scale,
                &decoder.final_norm.gains,
                |token, row| head.read_row(token, row),
            ),
            decoder,
            logit_scale,
            start_token: config.decoder_start_token_id,
            end_token: config.eos_token_id,
        })
    }

    pub(super) fn width(&self) -> usize {
        self.embeddings[0].len() * CHUNK
    }

    pub(super) fn decoder_layers(&self) -> usize {
        self.decoder.layers.len()
    }

    fn embedding(&self, token: u32, row: &mut [f32]) {
        widen(&self.embeddings[token as usize], row);
    }

    /// An output layer for some tokens only, in a model whose output weights are its embeddings.
    pub(super) fn tied_head(&self, tokens: &[u32]) -> Head {
        let read = |index: usize, row: &mut [f32]| self.embedding(tokens[index], row);
        Head::new(
            tokens.len(),
            self.logit_scale,
            &self.decoder.final_norm.gains,
            read,
        )
    }

    /// One token's logit in such a model.
    pub(super) fn tied_logit(&self, token: u32, state: &[f32]) -> f32 {
        self.logit_scale * dot(state, &self.embeddings[token as usize])
    }

    /// Encodes `sources`, leaves their states in `space.normed`, and returns for each a sequence
    /// that is ready to decode, with the start token pending.
    pub(super) fn encode(
        &self,
        sources: impl Iterator<Item = Vec<u32>>,
        space: &mut Workspace,
    ) -> Vec<Sequence> {
        let mut sequences: Vec<_> = sources
            .map(|pending| Sequence {
                pending,
                ..Sequence::default()
            })
            .collect();
        self.embed(&sequences, space);
        self.encoder.run(&mut sequences, space, &mut ());
        for sequence in &mut sequences {
            *sequence = Sequence {
                pending: vec![self.start_token],
                source_len: sequence.past,
                ..Sequence::default()
            };
        }
        let states = Quantized::new(&space.normed);
        for projection in &self.source_projections {
            projection.apply(&states, &mut space.projected);
            let mut rows = space.projected.iter();
            for sequence in &mut sequences {
                let mut memory = self.decoder.memory(sequence.source_len);
                rows.by_ref()
                    .take(sequence.source_len)
                    .for_each(|row| memory.push(row));
                sequence.source.push(memory);
            }
        }
        sequences
    }

    /// Reads the pending tokens, and leaves the state that follows each in `space.normed`.
    pub(super) fn decode(
        &self,
        sequences: &mut [Sequence],
        space: &mut Workspace,
        observer: &mut impl Observer,
    ) {
        self.embed(sequences, space);
        self.decoder.run(sequences, space, observer);
    }

    fn embed(&self, sequences: &[Sequence], space: &mut Workspace) {
        let tokens = sequences.iter().flat_map(|sequence| &sequence.pending);
        space.residual.reshape(tokens.clone().count(), self.width());
        for (&token, row) in tokens.zip(space.residual.iter_mut()) {
            self.embedding(token, row);
        }
    }
}
