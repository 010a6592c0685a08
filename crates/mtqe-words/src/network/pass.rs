//! One network's forward and backward passes over a batch.
//!
//! ```text
//! words  = dropout(relu(linear(inputs, embeddings)))
//! hidden = dropout(relu(linear(words, onward LSTM(words), back LSTM(words))))
//! logits = linear(hidden)
//! ```

use std::ops::Deref;

use mtqe_learn::{Gradient, Linear, Lstm, Matrix, Tape, rectify, rectify_backward, rows};

use super::batch::Batch;
use super::shape::{EMBEDDING, OUTPUTS, POOLED, Shape, TAGS};

/// A network's matrices, laid out for products.
pub(super) struct Layers<'a> {
    shape: &'a Shape,
    onward: Lstm<'a>,
    back: Lstm<'a>,
    /// For the words and the two directions' outputs.
    head: [Linear<'a>; 3],
    output: Linear<'a>,
    /// A network with no symbols stores this matrix and does not use it.
    embedded: Option<Linear<'a>>,
    inputs: Vec<Linear<'a>>,
}

/// What a network reads, with a row for each row of the batch.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) values: &'a [f32],
    pub(super) embedded: &'a [f32],
}

/// A forward pass.
pub(super) struct Pass {
    /// The logits of each row.
    pub(super) logits: Vec<[f32; OUTPUTS]>,
    /// For each sequence, the means of its rows' last logits.
    pub(super) pooled: Vec<[f32; POOLED]>,
    words: Vec<f32>,
    onward: Tape,
    back: Tape,
    hidden: Vec<f32>,
}

/// The gradients of the loss.
pub(super) struct Gradients {
    /// In the order of [`Shape::matrices`].
    pub(super) matrices: Vec<Vec<f32>>,
    /// Of [`Input::embedded`].
    pub(super) embedded: Vec<f32>,
}

impl<'a> Layers<'a> {
    /// `matrices` are in the order of [`Shape::matrices`].
    pub(super) fn new(shape: &'a Shape, matrices: &'a [impl Deref<Target = [f32]>]) -> Self {
        let lstm = |at: usize| Lstm::new(&matrices[at], &matrices[at + 1], shape.units);
        let linear = |at: usize, outputs| Linear::new(&matrices[at], outputs);
        Self {
            shape,
            onward: lstm(0),
            back: lstm(2),
            head: [4, 5, 6].map(|at| linear(at, shape.units)),
            output: linear(7, OUTPUTS),
            embedded: (shape.slots > 0).then(|| linear(8, shape.width)),
            inputs: (9..matrices.len())
                .map(|at| linear(at, shape.width))
                .collect(),
        }
    }

    /// `dropout` is applied to each of the two hidden layers.
    pub(super) fn forward(&self, input: Input, mut dropout: impl FnMut(&mut [f32])) -> Pass {
        let Shape {
            width,
            units,
            slots,
            ..
        } = *self.shape;
        let batch = input.batch;
        let mut words = vec![0.0; batch.rows.len() * width];
        for (layer, block) in self.inputs.iter().zip(self.blocks(input)) {
            layer.add_to(&mut words, block);
        }
        if let Some(layer) = &self.embedded {
            layer.add_to(&mut words, rows(input.embedded, slots * EMBEDDING));
        }
        rectify(&mut words);
        dropout(&mut words);

        let onward = (self.onward).forward(rows(&words, width), batch.positions.iter());
        let back = (self.back).forward(rows(&words, width), batch.positions.iter().rev());
        let mut hidden = self.head[0].apply(rows(&words, width));
        self.head[1].add_to(&mut hidden, rows(&onward.output, units));
        self.head[2].add_to(&mut hidden, rows(&back.output, units));
        rectify(&mut hidden);
        dropout(&mut hidden);

        let logits = self
            .output
            .apply(rows(&hidden, units))
            .as_chunks::<OUTPUTS>()
            .0
            .to_vec();
        let mut pooled = vec![[0.0; POOLED]; batch.sequences.len()];
        for (&(index, _), logits) in batch.rows.iter().zip(&logits) {
            let len = batch.sequences[index].len as f32;
            for (mean, logit) in pooled[index].iter_mut().zip(&logits[TAGS..]) {
                *mean += logit / len;
            }
        }
        Pass {
            logits,
            pooled,
            words,
            onward,
            back,
            hidden,
        }
    }

    /// `dropout_scale` is what the dropout of `pass` multiplied a kept value by.
    pub(super) fn backward(
        &self,
        input: Input,
        pass: Pass,
        of_logits: &[[f32; OUTPUTS]],
        dropout_scale: f32,
    ) -> Gradients {
        let Shape {
            width,
            units,
            slots,
            ..
        } = *self.shape;
        let of_logits = Gradient::new(of_logits.as_flattened(), OUTPUTS);
        let of_output = of_logits.of_linear(rows(&pass.hidden, units));

        let mut of_hidden = self.output.of_input(&of_logits);
        rectify_backward(&mut of_hidden, &pass.hidden, dropout_scale);
        let of_hidden = Gradient::new(&of_hidden, units);
        let words = rows(&pass.words, width);
        let head_inputs = [
            words,
            rows(&pass.onward.output, units),
            rows(&pass.back.output, units),
        ];
        let of_head = head_inputs.map(|input| of_hidden.of_linear(input));
        let [mut of_words, of_onward, of_back] =
            self.head.each_ref().map(|layer| layer.of_input(&of_hidden));

        let mut matrices = Vec::new();
        matrices.extend(
            self.onward
                .backward(pass.onward, words, of_onward, &mut of_words),
        );
        matrices.extend(self.back.backward(pass.back, words, of_back, &mut of_words));
        matrices.extend(of_head);
        matrices.push(of_output);

        rectify_backward(&mut of_words, &pass.words, dropout_scale);
        let of_words = Gradient::new(&of_words, width);
        let (of_projection, embedded) = match &self.embedded {
            Some(layer) => (
                of_words.of_linear(rows(input.embedded, slots * EMBEDDING)),
                layer.of_input(&of_words),
            ),
            None => (vec![0.0; width], Vec::new()),
        };
        matrices.push(of_projection);
        matrices.extend(self.blocks(input).map(|block| of_words.of_linear(block)));
        Gradients { matrices, embedded }
    }

    fn blocks<'b>(&self, input: Input<'b>) -> impl Iterator<Item = Matrix<'b>> {
        let values = rows(input.values, self.shape.inputs());
        self.shape
            .blocks()
            .map(move |block| values.slice((.., block)))
    }
}
