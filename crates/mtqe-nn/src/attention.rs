//! Multi-head attention of one query over stored keys and values.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use crate::vector::{CHUNK, Chunk, add_weighted, dot_chunk, prefetch, push_chunks};

/// The f32 lanes of the widest vector.
const MAX_LANES: usize = 16;
/// The lowest exponent in a softmax, which keeps clear of subnormal numbers: they are slow.
const FLOOR: f32 = -60.0;

/// One layer's keys and values for one text. A decoding step reads all of them for a single
/// query, so it is bound by memory, and f16 halves its cost.
pub struct Memory {
    /// For each head, every position's key and then its value.
    heads: Vec<Vec<Chunk>>,
}

impl Memory {
    /// Has room for `positions` keys and values of `width` numbers, and grows past that.
    pub fn new(heads: usize, width: usize, positions: usize) -> Self {
        let chunks = positions * 2 * width / heads / CHUNK;
        Self {
            heads: (0..heads).map(|_| Vec::with_capacity(chunks)).collect(),
        }
    }

    /// Appends a position, given as all heads' keys followed by all their values.
    pub fn push(&mut self, keys_and_values: &[f32]) {
        let (keys, values) = keys_and_values.split_at(keys_and_values.len() / 2);
        let width = keys.len() / self.heads.len();
        let parts = keys.chunks_exact(width).zip(values.chunks_exact(width));
        for (head, (key, value)) in self.heads.iter_mut().zip(parts) {
            push_chunks([key, value], head);
        }
    }
}

/// What a head adds to one query's scores. `()` adds nothing.
pub trait Bias {
    /// Writes the bias of each key. It should be `#[inline(always)]`.
    fn write(&self, head: usize, biases: &mut [f32]);
}

impl Bias for () {
    #[inline(always)]
    fn write(&self, _: usize, biases: &mut [f32]) {
        biases.fill(0.0);
    }
}

/// `output = softmax(query × keysᵀ + bias) × values` for each head. The scores are not scaled, so a
/// model that divides them by √width folds that into its queries.
pub struct Attend<'a, B> {
    /// All heads' queries. A head's width is a multiple of [`CHUNK`].
    pub query: &'a [f32],
    /// The keys and values.
    pub memory: &'a Memory,
    /// The memory that the next call will read, which this one starts to fetch.
    pub next: Option<&'a Memory>,
    /// How many positions of the memory the query sees.
    pub visible: usize,
    /// What is added to the scores.
    pub bias: B,
    /// A buffer to reuse from call to call.
    pub scratch: &'a mut Vec<f32>,
    /// If given, every head's weights are added to it.
    pub weight_sums: Option<&'a mut [f32]>,
    /// As wide as the query.
    pub output: &'a mut [f32],
}

impl<B: Bias> Attend<'_, B> {
    /// Fills the output.
    #[inline]
    pub fn run(self) {
        self.dispatch();
    }
}

impl<B: Bias> SimdOp for Attend<'_, B> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(mut self, isa: I) {
        let heads = &self.memory.heads;
        let width = self.query.len() / heads.len();
        self.scratch
            .resize(self.visible.next_multiple_of(MAX_LANES), 0.0);
        for (head, memory) in heads.iter().enumerate() {
            let (scores, padding) = self.scratch.split_at_mut(self.visible);
            padding.fill(f32::MIN);
            self.bias.write(head, scores);
            // Each chunk of the next head is fetched as the same chunk of this one is used.
            let upcoming = heads
                .get(head + 1)
                .unwrap_or(&self.next.unwrap_or(self.memory).heads[0]);
            let max = add_scores(
                isa,
                &self.query[head * width..][..width],
                memory,
                upcoming,
                scores,
            );
            let factor = 1.0 / exponentiate(isa, self.scratch, max);
            let weights = &self.scratch[..self.visible];
            mix(
                isa,
                weights,
                factor,
                memory,
                upcoming,
                &mut self.output[head * width..][..width],
            );
            if let Some(sums) = &mut self.weight_sums {
                for (sum, weight) in sums.iter_mut().zip(weights) {
                    *sum += weight * factor;
                }
            }
        }
    }
}

/// Adds `query × keysᵀ` to `scores` and returns the highest.
#[inline(always)]
fn add_scores<I: Isa>(
    isa: I,
    query: &[f32],
    memory: &[Chunk],
    upcoming: &[Chunk],
    scores: &mut [f32],
) -> f32 {
    let stride = 2 * query.len() / CHUNK;
    let mut max = f32::MIN;
    for (part, &query) in query.as_chunks::<CHUNK>().0.iter().enumerate() {
        max = f32::MIN;
        for (position, score) in scores.iter_mut().enumerate() {
            prefetch(isa, upcoming, position * stride + part);
            *score += dot_chunk(isa, &query, &memory[position * stride + part]);
            max = if *score > max { *score } else { max };
        }
    }
    max
}

/// Replaces each score with `exp(score − max)` and returns their sum.
#[inline(always)]
fn exponentiate<I: Isa>(isa: I, scores: &mut [f32], max: f32) -> f32 {
    let floats = isa.f32();
    let mut sum = floats.zero();
    for scores in scores.chunks_exact_mut(floats.len()) {
        let shifted = floats.sub(floats.load(scores), floats.splat(max));
        let exp = Exp::apply(isa, floats.max(shifted, floats.splat(FLOOR)));
        floats.store(exp, scores);
        sum = floats.add(sum, exp);
    }
    floats.sum(sum)
}

/// `output = factor × weights × values`.
#[inline(always)]
fn mix<I: Isa>(
    isa: I,
    weights: &[f32],
    factor: f32,
    memory: &[Chunk],
    upcoming: &[Chunk],
    output: &mut [f32],
) {
    let parts = output.len() / CHUNK;
    for (part, output) in output.as_chunks_mut().0.iter_mut().enumerate() {
        let terms = weights.iter().enumerate().map(|(position, &weight)| {
            let chunk = (2 * position + 1) * parts + part;
            prefetch(isa, upcoming, chunk);
            (weight, &memory[chunk])
        });
        *output = [0.0; CHUNK];
        add_weighted(isa, terms, factor, output);
    }
}
