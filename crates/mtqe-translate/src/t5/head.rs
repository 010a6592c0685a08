//! The output layer. Its logits are reduced part by part as they appear, and never stored.

use mtqe_nn::Rows;
use mtqe_nn::linear::{BLOCK, Linear, Quantized};
use mtqe_nn::vector::{min_max, multiply};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdIterable, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

/// Logits this far below the best add less to the softmax's sum than its rounding error.
const NEGLIGIBLE: f32 = -20.0;
/// One token in so many is enough to measure the size of the weights' columns.
const SAMPLE_STEP: usize = 8;

/// Projects states to logits.
pub(super) struct Head {
    linear: Linear,
    /// What each dimension of a state is multiplied by, and the weights' column divided by.
    balance: Vec<f32>,
}

/// How a given token fares in the distribution that a state predicts, in nats.
pub(super) struct Verdict {
    pub log_probability: f32,
    pub margin: f32,
    pub entropy: f32,
}

/// A softmax over the logits seen so far (Milakov and Gimelshein 2018).
#[derive(Clone)]
struct RunningSoftmax {
    max: f32,
    /// Σ exp(logit − max).
    sum: f32,
    /// Σ exp(logit − max) × (logit − max).
    moment: f32,
}

impl Head {
    /// The logits of `tokens` tokens are `scale × states × weightsᵀ`, where `read` writes a token's
    /// weights and the states come from a norm with these `gains`.
    ///
    /// A few dimensions of the states are huge, and others of the weights, which leaves few levels
    /// for the rest. So each dimension's size is shared equally between the two sides, as in
    /// SmoothQuant (Xiao et al. 2023), with the gain as the estimate of the states' size.
    pub(super) fn new(
        tokens: usize,
        scale: f32,
        gains: &[f32],
        read: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Self {
        let (mut row, mut squares) = (vec![0.0; gains.len()], vec![0.0_f32; gains.len()]);
        for token in (0..tokens).step_by(SAMPLE_STEP) {
            read(token, &mut row);
            squares
                .iter_mut()
                .zip(&row)
                .for_each(|(sum, weight)| *sum += weight * weight);
        }
        let share =
            |(squares, gain): (&f32, &f32)| ((squares.sqrt() + 1e-4) / (gain.abs() + 1e-4)).sqrt();
        let balance: Vec<f32> = squares.iter().zip(gains).map(share).collect();
        let linear = Linear::from_rows([tokens, gains.len()], scale, |token, row| {
            read(token, row);
            row.iter_mut()
                .zip(&balance)
                .for_each(|(weight, factor)| *weight /= factor);
        });
        Self { linear, balance }
    }

    /// The highest logit after each state, and its token.
    pub(super) fn best(&self, states: &Rows) -> Vec<(f32, u32)> {
        let mut best = vec![(f32::NEG_INFINITY, 0); states.len()];
        self.linear.for_each_part(
            &self.quantize(states),
            #[inline(always)]
            |row, start, logits| {
                let best = &mut best[row];
                // Few parts hold a new best, and a count finds that out with vector instructions.
                if logits
                    .values()
                    .map(|logit| u32::from(logit > best.0))
                    .sum::<u32>()
                    > 0
                {
                    for (token, logit) in (start as u32..).zip(logits.values()) {
                        if logit > best.0 {
                            *best = (logit, token);
                        }
                    }
                }
            },
        );
        best
    }

    /// Judges one of `tokens` after each state.
    pub(super) fn judge(&self, states: &Rows, tokens: &[u32]) -> Vec<Verdict> {
        let empty = RunningSoftmax {
            max: f32::MIN,
            sum: 0.0,
            moment: 0.0,
        };
        let mut rows = vec![(0.0, empty); states.len()];
        let mut buffer = [0.0; BLOCK];
        self.linear.for_each_part(
            &self.quantize(states),
            #[inline(always)]
            |row, start, part| {
                part.write(&mut buffer);
                let logits = &buffer[..part.width()];
                let (given, softmax) = &mut rows[row];
                if let Some(&logit) = logits.get((tokens[row] as usize).wrapping_sub(start)) {
                    *given = logit;
                }
                softmax.add(logits);
            },
        );
        let verdict = |(given, softmax): (f32, RunningSoftmax)| Verdict {
            log_probability: given - softmax.max - softmax.sum.ln(),
            margin: softmax.max - given,
            entropy: softmax.sum.ln() - softmax.moment / softmax.sum,
        };
        rows.into_iter().map(verdict).collect()
    }

    fn quantize(&self, states: &Rows) -> Quantized {
        let mut balanced = Rows::default();
        balanced.reshape(states.len(), states.width());
        for (state, row) in states.iter().zip(balanced.iter_mut()) {
            multiply(state, &self.balance, 1.0, row);
        }
        Quantized::new(&balanced)
    }
}

impl RunningSoftmax {
    fn add(&mut self, logits: &[f32]) {
        let (_, max) = min_max(logits);
        if max > self.max {
            let shift = (self.max - max).max(4.0 * NEGLIGIBLE);
            self.moment = (self.moment + shift * self.sum) * shift.exp();
            self.sum *= shift.exp();
            self.max = max;
        }
        if max - self.max > NEGLIGIBLE {
            let (sum, moment) = ExpSums {
                logits,
                max: self.max,
            }
            .dispatch();
            self.sum += sum;
            self.moment += moment;
        }
    }
}

/// What `logits` add to the sum and the moment of a [`RunningSoftmax`].
struct ExpSums<'a> {
    logits: &'a [f32],
    max: f32,
}

impl SimdOp for ExpSums<'_> {
    type Output = (f32, f32);

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> (f32, f32) {
        let ops = isa.f32();
        // The floor keeps clear of subnormal numbers, which are slow.
        let (max, floor) = (ops.splat(self.max), ops.splat(3.0 * NEGLIGIBLE));
        let [sum, moment] = self.logits.simd_iter(ops).fold_n(
            [ops.zero(); 2],
            #[inline(always)]
            |[sum, moment], logits| {
                let shifted = ops.max(ops.sub(logits, max), floor);
                let exp = Exp::apply(isa, shifted);
                [ops.add(sum, exp), ops.mul_add(exp, shifted, moment)]
            },
        );
        (ops.sum(sum), ops.sum(moment))
    }
}
