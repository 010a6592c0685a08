//! The weights of one layer, and the steps that treat each row on its own.

use mtqe_nn::Rows;
use mtqe_nn::linear::{Linear, Quantized};
use mtqe_nn::vector::multiply;
use mtqe_nn::{Checkpoint, Tensor};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, SumSquare};

use super::config::Config;
use super::sparse::{Firing, SparseLinear};
use crate::Error;

pub(super) struct Layer {
    /// Projects to queries, keys and values.
    pub own: Sublayer<Linear>,
    /// Projects to queries. Only decoders have it.
    pub cross: Option<Sublayer<Linear>>,
    feed_forward: FeedForward,
}

enum FeedForward {
    Relu(Sublayer<SparseLinear>),
    /// Projects to gates and values.
    GatedGelu(Sublayer<Linear>),
}

/// `residual += output(f(input(norm(residual))))`, where `f` is attention or an activation.
pub(super) struct Sublayer<Output> {
    norm: Norm,
    input: Linear,
    output: Output,
}

/// Root-mean-square normalisation.
pub(super) struct Norm {
    pub gains: Vec<f32>,
    epsilon: f32,
}

/// Buffers that a thread reuses from run to run, with a row for each pending token.
#[derive(Default)]
pub(super) struct Workspace {
    /// The embeddings before a run.
    pub residual: Rows,
    /// The final states after a run.
    pub normed: Rows,
    /// What a sublayer's input projection gives.
    pub projected: Rows,
    /// What its output projection takes.
    pub mixed: Rows,
    pub scores: Vec<f32>,
    firing: Firing,
}

impl Layer {
    pub(super) fn load(
        file: &Checkpoint,
        config: &Config,
        block: &str,
        is_decoder: bool,
    ) -> Result<Self, Error> {
        let at = |index: usize, module, width| Place {
            file,
            config,
            layer: format!("{block}.layer.{index}"),
            module,
            width,
        };
        let dense = |tensor: Tensor| Linear::new(&[tensor]);
        let width = config.attention_width();
        let hidden = at(1 + usize::from(is_decoder), "DenseReluDense", config.d_ff);
        Ok(Self {
            own: at(0, "SelfAttention", width).load(&["q", "k", "v"], "o", dense)?,
            cross: is_decoder
                .then(|| at(1, "EncDecAttention", width).load(&["q"], "o", dense))
                .transpose()?,
            feed_forward: match config.is_gated() {
                true => FeedForward::GatedGelu(hidden.load(&["wi_0", "wi_1"], "wo", dense)?),
                false => FeedForward::Relu(hidden.load(&["wi"], "wo", SparseLinear::new)?),
            },
        })
    }

    pub(super) fn feed_forward(&self, space: &mut Workspace) {
        match &self.feed_forward {
            FeedForward::Relu(sublayer) => {
                sublayer.norm.apply(space);
                space
                    .firing
                    .set(&sublayer.input, &Quantized::new(&space.normed));
                sublayer.output.add_to(&space.firing, &mut space.residual);
            }
            FeedForward::GatedGelu(sublayer) => {
                sublayer.project(space);
                let width = space.projected.width() / 2;
                space.mixed.reshape(space.projected.len(), width);
                for (row, products) in space.projected.iter_mut().zip(space.mixed.iter_mut()) {
                    let (gates, values) = row.split_at_mut(width);
                    ApproxGelu {}.map_mut(gates);
                    multiply(gates, values, 1.0, products);
                }
                sublayer.add_mixed(space);
            }
        }
    }
}

impl Sublayer<Linear> {
    /// Fills `space.normed` and `space.projected` from the residual.
    pub(super) fn project(&self, space: &mut Workspace) {
        self.norm.apply(space);
        self.input
            .apply(&Quantized::new(&space.normed), &mut space.projected);
    }

    pub(super) fn add_mixed(&self, space: &mut Workspace) {
        self.output
            .add_to(&Quantized::new(&space.mixed), &mut space.residual);
    }
}

impl Norm {
    pub(super) fn load(file: &Checkpoint, config: &Config, name: &str) -> Result<Self, Error> {
        Ok(Self {
            gains: file
                .tensor(&format!("{name}.weight"), &[config.d_model])?
                .row(0),
            epsilon: config.layer_norm_epsilon,
        })
    }

    /// Fills `space.normed` from the residual.
    pub(super) fn apply(&self, space: &mut Workspace) {
        space.normed.reshape(space.residual.len(), self.gains.len());
        for (row, normed) in space.residual.iter().zip(space.normed.iter_mut()) {
            let mean_square = SumSquare::new(row).dispatch() / row.len() as f32;
            let factor = 1.0 / (mean_square + self.epsilon).sqrt();
            multiply(row, &self.gains, factor, normed);
        }
    }
}

/// Where a sublayer is in a checkpoint, and how wide it is inside.
struct Place<'a> {
    file: &'a Checkpoint,
    config: &'a Config,
    layer: String,
    module: &'a str,
    width: usize,
}

impl Place<'_> {
    fn load<Output>(
        &self,
        inputs: &[&str],
        output: &str,
        build: impl Fn(Tensor) -> Output,
    ) -> Result<Sublayer<Output>, Error> {
        let Self {
            file,
            config,
            layer,
            module,
            width,
        } = self;
        let tensor = |part, shape: [usize; 2]| {
            file.tensor(&format!("{layer}.{module}.{part}.weight"), &shape)
        };
        let inputs: Vec<_> = inputs
            .iter()
            .map(|&part| tensor(part, [*width, config.d_model]))
            .collect::<Result<_, _>>()?;
        Ok(Sublayer {
            norm: Norm::load(file, config, &format!("{layer}.layer_norm"))?,
            input: Linear::new(&inputs),
            output: build(tensor(output, [config.d_model, *width])?),
        })
    }
}
