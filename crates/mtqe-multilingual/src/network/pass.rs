//! One network's forward and backward passes over a batch. Both sides share all weights.
//!
//! ```text
//! u       = dropout(relu(linear(inputs)))                        for each subword
//! h       = u + (onward LSTM(u), back LSTM(u))
//! c       = Σ weight h′                                          over the other side
//! v       = dropout(relu(linear(h, c, h c)))
//! tags    = linear(v)
//! summary = dropout(relu(linear(mean and maximum of v on each side)))    for each pair
//! outputs = linear(summary)
//! ```

use std::ops::{Deref, Range};

use mtqe_learn::{Factor, Gradient, Linear, Lstm, Tape, rectify, rectify_backward, rows};

use super::{Batch, OUTPUTS, TAGS, WIDTH};

const UNITS: usize = WIDTH / 2;

type Vector = [f32; WIDTH];

/// A network's matrices, laid out for products.
pub(crate) struct Layers<'a> {
    input: Linear<'a>,
    /// Onward and back.
    lstms: [Lstm<'a>; 2],
    compare: Linear<'a>,
    tags: Linear<'a>,
    summary: Linear<'a>,
    outputs: Linear<'a>,
}

/// A forward pass, with what the backward pass needs of it.
pub(crate) struct Pass {
    /// For each subword.
    pub(crate) tags: Vec<[f32; TAGS]>,
    /// For each pair.
    pub(crate) outputs: Vec<[f32; OUTPUTS]>,
    pub(crate) summary: Vec<f32>,
    u: Vec<f32>,
    packed_u: Vec<f32>,
    tapes: [Tape; 2],
    /// h, c and h c.
    compared: Vec<[Vector; 3]>,
    v: Vec<f32>,
    /// Each text's mean and maximum.
    pooled: Vec<[Vector; 2]>,
}

impl<'a> Layers<'a> {
    /// `matrices` are in the order of [`sizes`](super::sizes).
    pub(crate) fn new(matrices: &'a [impl Deref<Target = [f32]>]) -> Self {
        Self {
            input: Linear::new(&matrices[0], WIDTH),
            lstms: [1, 3].map(|at| Lstm::new(&matrices[at], &matrices[at + 1], UNITS)),
            compare: Linear::new(&matrices[5], WIDTH),
            tags: Linear::new(&matrices[6], TAGS),
            summary: Linear::new(&matrices[7], WIDTH),
            outputs: Linear::new(&matrices[8], OUTPUTS),
        }
    }

    pub(crate) fn forward(&self, batch: &Batch, mut dropout: impl FnMut(&mut [f32])) -> Pass {
        let mut hidden = |layer: &Linear, input: &[f32], count: usize| {
            let mut output = layer.apply(rows(input, input.len() / count));
            rectify(&mut output);
            dropout(&mut output);
            output
        };
        let count = batch.packed.len();
        let u = hidden(&self.input, &batch.inputs, count);

        let packed_u: Vec<Vector> = batch.packed.iter().map(|&row| vectors(&u)[row]).collect();
        let packed_u = packed_u.into_flattened();
        let tapes = [
            self.lstms[0].forward(rows(&packed_u, WIDTH), batch.positions.iter()),
            self.lstms[1].forward(rows(&packed_u, WIDTH), batch.positions.iter().rev()),
        ];
        let mut h = u.clone();
        for (direction, tape) in tapes.iter().enumerate() {
            for (&row, output) in batch.packed.iter().zip(tape.output.chunks_exact(UNITS)) {
                add(&mut h[row * WIDTH + direction * UNITS..], output);
            }
        }

        let mut compared = Vec::with_capacity(count);
        for (text, own) in batch.texts.iter().enumerate() {
            let others = &batch.texts[text ^ 1];
            let weights = rows(batch.weights[text].as_slice(), others.len());
            let c = Factor::new(rows(&h[span(others)], WIDTH)).product(weights, None);
            let both = vectors(&h[span(own)]).iter().zip(vectors(&c));
            compared.extend(both.map(|(h, c)| [*h, *c, std::array::from_fn(|at| h[at] * c[at])]));
        }
        let v = hidden(&self.compare, compared.as_flattened().as_flattened(), count);

        let pool = |text| pool(vectors(&v[span(text)]));
        let pooled: Vec<_> = batch.texts.iter().map(pool).collect();
        let flat = pooled.as_flattened().as_flattened();
        let summary = hidden(&self.summary, flat, batch.texts.len() / 2);
        Pass {
            tags: self.tags.apply(rows(&v, WIDTH)).as_chunks().0.to_vec(),
            outputs: self
                .outputs
                .apply(rows(&summary, WIDTH))
                .as_chunks()
                .0
                .to_vec(),
            summary,
            u,
            packed_u,
            tapes,
            compared,
            v,
            pooled,
        }
    }

    /// The gradient of each matrix. `scale` is what the dropout multiplied a kept value by.
    pub(super) fn backward(
        &self,
        batch: &Batch,
        pass: Pass,
        of_tags: &[[f32; TAGS]],
        of_outputs: &[[f32; OUTPUTS]],
        scale: f32,
    ) -> Vec<Vec<f32>> {
        let of_outputs = Gradient::new(of_outputs.as_flattened(), OUTPUTS);
        let mut of_summary = self.outputs.of_input(&of_outputs);
        rectify_backward(&mut of_summary, &pass.summary, scale);
        let of_summary = Gradient::new(&of_summary, WIDTH);
        let of_pooled = self.summary.of_input(&of_summary);

        let of_tags = Gradient::new(of_tags.as_flattened(), TAGS);
        let mut of_v = self.tags.of_input(&of_tags);
        let pools = pass.pooled.iter().zip(vectors(&of_pooled).as_chunks().0);
        for (text, ([_, maximum], [of_mean, of_maximum])) in batch.texts.iter().zip(pools) {
            let share = 1.0 / text.len() as f32;
            let of_text = of_v[span(text)].chunks_exact_mut(WIDTH);
            for (of_v, v) in of_text.zip(vectors(&pass.v[span(text)])) {
                for at in 0..WIDTH {
                    // Only zeros tie, and the rectifier passes nothing back from those.
                    let is_maximum = f32::from(v[at] == maximum[at]);
                    of_v[at] += share * of_mean[at] + is_maximum * of_maximum[at];
                }
            }
        }
        rectify_backward(&mut of_v, &pass.v, scale);
        let of_v = Gradient::new(&of_v, WIDTH);

        let of_compared = self.compare.of_input(&of_v);
        let (mut of_h, mut of_c) = (Vec::new(), Vec::new());
        let of_rows = vectors(&of_compared).as_chunks().0;
        for ([h, c, _], [own, other, product]) in pass.compared.iter().zip(of_rows) {
            of_h.extend((0..WIDTH).map(|at| own[at] + product[at] * c[at]));
            of_c.extend((0..WIDTH).map(|at| other[at] + product[at] * h[at]));
        }
        for (text, own) in batch.texts.iter().enumerate() {
            let others = &batch.texts[text ^ 1];
            let weights = rows(batch.weights[text].as_slice(), others.len()).transposed();
            let of_c = Factor::new(rows(&of_c[span(own)], WIDTH));
            of_c.add_product(&mut of_h[span(others)], weights, None);
        }

        let (mut of_packed, mut of_lstms) = (vec![0.0; of_h.len()], Vec::new());
        for (direction, tape) in pass.tapes.into_iter().enumerate() {
            let mut of_output = Vec::with_capacity(batch.packed.len() * UNITS);
            for row in &batch.packed {
                of_output.extend_from_slice(&of_h[row * WIDTH + direction * UNITS..][..UNITS]);
            }
            let input = rows(&pass.packed_u, WIDTH);
            of_lstms.extend(self.lstms[direction].backward(tape, input, of_output, &mut of_packed));
        }
        let mut of_u = of_h;
        for (&row, slopes) in batch.packed.iter().zip(vectors(&of_packed)) {
            add(&mut of_u[row * WIDTH..], slopes);
        }
        rectify_backward(&mut of_u, &pass.u, scale);

        let inputs = rows(&batch.inputs, batch.inputs.len() / batch.packed.len());
        let mut gradients = vec![Gradient::new(&of_u, WIDTH).of_linear(inputs)];
        gradients.extend(of_lstms);
        gradients.extend([
            of_v.of_linear(rows(pass.compared.as_flattened().as_flattened(), 3 * WIDTH)),
            of_tags.of_linear(rows(&pass.v, WIDTH)),
            of_summary.of_linear(rows(pass.pooled.as_flattened().as_flattened(), 4 * WIDTH)),
            of_outputs.of_linear(rows(&pass.summary, WIDTH)),
        ]);
        gradients
    }
}

/// The mean and the maximum of rectified vectors.
fn pool(text: &[Vector]) -> [Vector; 2] {
    let ([mut mean, mut maximum], share) = ([[0.0; WIDTH]; 2], 1.0 / text.len() as f32);
    for v in text {
        for at in 0..WIDTH {
            mean[at] += share * v[at];
            maximum[at] = if v[at] > maximum[at] {
                v[at]
            } else {
                maximum[at]
            };
        }
    }
    [mean, maximum]
}

fn vectors(values: &[f32]) -> &[Vector] {
    values.as_chunks().0
}

fn span(rows: &Range<usize>) -> Range<usize> {
    rows.start * WIDTH..rows.end * WIDTH
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += value);
}
