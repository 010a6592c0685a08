//! The first half of BERT's layers (Devlin et al. 2019).
//!
//! ```text
//! x = norm(word + position + type)
//! x = norm(x + attention(x) Wo + bo)        for each layer
//! x = norm(x + gelu(x Wi + bi) Wf + bf)
//! ```
//!
//! No step mixes the texts of a batch, so a text's states depend on that text alone.

use mtqe_nn::attention::{Attend, Memory};
use mtqe_nn::linear::{Linear, Quantized};
use mtqe_nn::vector::vectorized;
use mtqe_nn::{Checkpoint, Error, Rows, Tensor};
use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Sum, SumSquareSub};

use crate::config::Config;

const WORDS: &str = "embeddings.word_embeddings.weight";
const POSITIONS: &str = "embeddings.position_embeddings.weight";
const TYPES: &str = "embeddings.token_type_embeddings.weight";

pub(crate) struct Network {
    /// It stays mapped for the embedding tables, of which a job reads few rows.
    pub(crate) checkpoint: Checkpoint,
    pub(crate) config: Config,
    first_type: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    queries_keys_values: Dense,
    attention_output: Dense,
    attention_norm: Norm,
    inner: Dense,
    outer: Dense,
    norm: Norm,
}

struct Dense {
    weights: Linear,
    bias: Vec<f32>,
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

/// Buffers that a worker keeps from batch to batch.
#[derive(Default)]
pub(crate) struct Buffers {
    projected: Rows,
    attended: Rows,
    inner: Rows,
    scores: Vec<f32>,
}

impl Network {
    pub(crate) fn load(checkpoint: Checkpoint, config: Config) -> Result<Self, Error> {
        let width = config.hidden_size;
        checkpoint.tensor(WORDS, &[config.vocab_size, width])?;
        checkpoint.tensor(POSITIONS, &[config.max_position_embeddings, width])?;
        let layers = (0..config.num_hidden_layers.div_ceil(2)).into_par_iter();
        Ok(Self {
            first_type: (checkpoint.tensor(TYPES, &[config.type_vocab_size, width])?).row(0),
            norm: Norm::load(&checkpoint, "embeddings", &config)?,
            layers: (layers.map(|index| Layer::load(&checkpoint, index, &config)))
                .collect::<Result<_, _>>()?,
            checkpoint,
            config,
        })
    }

    pub(crate) fn words(&self) -> Tensor<'_> {
        self.table(WORDS, self.config.vocab_size)
    }

    /// The states of `windows`, end to end. None is longer than the table of positions.
    pub(crate) fn run(&self, windows: &[&[u32]], buffers: &mut Buffers) -> Rows {
        let mut states = self.embed(windows);
        for layer in &self.layers {
            (layer.queries_keys_values).apply(&states, &mut buffers.projected);
            self.attend(windows, buffers);
            layer
                .attention_output
                .add_to(&buffers.attended, &mut states);
            layer.attention_norm.apply(&mut states);
            layer.inner.apply(&states, &mut buffers.inner);
            (buffers.inner.iter_mut()).for_each(|row| Gelu {}.map_mut(row));
            layer.outer.add_to(&buffers.inner, &mut states);
            layer.norm.apply(&mut states);
        }
        states
    }

    fn table(&self, name: &str, rows: usize) -> Tensor<'_> {
        let table = self
            .checkpoint
            .tensor(name, &[rows, self.config.hidden_size]);
        table.expect("loading checked it")
    }

    fn embed(&self, windows: &[&[u32]]) -> Rows {
        let (words, width) = (self.words(), self.config.hidden_size);
        let positions = self.table(POSITIONS, self.config.max_position_embeddings);
        let (mut states, mut place) = (Rows::default(), vec![0.0; width]);
        states.reshape(windows.iter().map(|window| window.len()).sum(), width);
        let subwords = windows.iter().flat_map(|window| window.iter().enumerate());
        for (state, (position, &id)) in states.iter_mut().zip(subwords) {
            words.read_row(id as usize, state);
            positions.read_row(position, &mut place);
            for ((state, place), kind) in state.iter_mut().zip(&place).zip(&self.first_type) {
                *state += place + kind;
            }
        }
        self.norm.apply(&mut states);
        states
    }

    fn attend(&self, windows: &[&[u32]], buffers: &mut Buffers) {
        let (width, projected) = (self.config.hidden_size, &buffers.projected);
        buffers.attended.reshape(projected.len(), width);
        let mut first = 0;
        for window in windows {
            let rows = first..first + window.len();
            first = rows.end;
            let mut memory = Memory::new(self.config.num_attention_heads, width, rows.len());
            (rows.clone()).for_each(|row| memory.push(&projected.row(row)[width..]));
            for row in rows {
                Attend {
                    query: &projected.row(row)[..width],
                    memory: &memory,
                    next: None,
                    visible: window.len(),
                    bias: (),
                    scratch: &mut buffers.scores,
                    weight_sums: None,
                    output: buffers.attended.row_mut(row),
                }
                .run();
            }
        }
    }
}

impl Layer {
    fn load(checkpoint: &Checkpoint, index: usize, config: &Config) -> Result<Self, Error> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let dense = |parts: &[(&str, f32)], shape| {
            let parts = parts.iter().map(|&(part, factor)| (name(part), factor));
            Dense::load(checkpoint, &parts.collect::<Vec<_>>(), shape)
        };
        // Attention's division by √(a head's width) is folded into the queries.
        let scale = ((width / config.num_attention_heads) as f32).powf(-0.5);
        let projections = [
            ("attention.self.query", scale),
            ("attention.self.key", 1.0),
            ("attention.self.value", 1.0),
        ];
        Ok(Self {
            queries_keys_values: dense(&projections, [width, width])?,
            attention_output: dense(&[("attention.output.dense", 1.0)], [width, width])?,
            attention_norm: Norm::load(checkpoint, &name("attention.output"), config)?,
            inner: dense(&[("intermediate.dense", 1.0)], [inner, width])?,
            outer: dense(&[("output.dense", 1.0)], [width, inner])?,
            norm: Norm::load(checkpoint, &name("output"), config)?,
        })
    }
}

impl Dense {
    /// Joins the outputs of `parts` of one shape, each times its factor.
    fn load(
        checkpoint: &Checkpoint,
        parts: &[(String, f32)],
        [outputs, inputs]: [usize; 2],
    ) -> Result<Self, Error> {
        let (mut tensors, mut bias) = (Vec::new(), Vec::new());
        for (name, factor) in parts {
            tensors.push(checkpoint.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            let own = checkpoint.tensor(&format!("{name}.bias"), &[outputs])?;
            bias.extend(own.row(0).into_iter().map(|value| value * factor));
        }
        let read = |output: usize, row: &mut [f32]| {
            tensors[output / outputs].read_row(output % outputs, row);
            let factor = parts[output / outputs].1;
            row.iter_mut().for_each(|weight| *weight *= factor);
        };
        let weights = Linear::from_rows([bias.len(), inputs], 1.0, read);
        Ok(Self { weights, bias })
    }

    fn apply(&self, input: &Rows, output: &mut Rows) {
        output.reshape(input.len(), self.bias.len());
        (output.iter_mut()).for_each(|row| row.copy_from_slice(&self.bias));
        self.weights.add_to(&Quantized::new(input), output);
    }

    fn add_to(&self, input: &Rows, output: &mut Rows) {
        vectorized(
            #[inline(always)]
            || {
                for row in output.iter_mut() {
                    (row.iter_mut().zip(&self.bias)).for_each(|(sum, bias)| *sum += bias);
                }
            },
        );
        self.weights.add_to(&Quantized::new(input), output);
    }
}

impl Norm {
    fn load(checkpoint: &Checkpoint, owner: &str, config: &Config) -> Result<Self, Error> {
        let read = |part| {
            let name = format!("{owner}.LayerNorm.{part}");
            Ok(checkpoint.tensor(&name, &[config.hidden_size])?.row(0))
        };
        Ok(Self {
            scale: read("weight")?,
            bias: read("bias")?,
            epsilon: config.layer_norm_eps,
        })
    }

    fn apply(&self, rows: &mut Rows) {
        for row in rows.iter_mut() {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
