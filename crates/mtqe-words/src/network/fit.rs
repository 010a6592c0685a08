//! Fits one network.

use mtqe_core::{Cancelled, Progress, Steps};
use mtqe_learn::{AdamW, Dropout, Halves, initial_weights, pace};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::batch::{BATCH_ROWS, Batch, embed, spans};
use super::ensemble::Network;
use super::loss::{self, Lesson};
use super::pass::{Input, Layers};
use super::shape::{EMBEDDING, Shape};

const STATE_DROPOUT: f32 = 0.5;
const SYMBOL_DROPOUT: f32 = 0.2;
const EMBEDDING_RATE: f32 = 10.0;
/// Embeddings start no further from zero than this.
const EMBEDDING_BOUND: f32 = 0.1;
/// A small set takes smaller batches, down to [`LEAST_BATCH_ROWS`], to get so many steps an epoch.
const LEAST_STEPS: usize = 64;
const LEAST_BATCH_ROWS: usize = BATCH_ROWS / 8;

/// How long and how hard to train.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) epochs: usize,
    pub(crate) learning_rate: f32,
    pub(crate) feature_dropout: f32,
    pub(crate) hidden_dropout: f32,
}

impl Network {
    /// Trains on `lessons`, and advances `steps` after each pass over them.
    pub(crate) fn fit(
        shape: &Shape,
        schedule: &Schedule,
        mut lessons: Vec<Lesson>,
        random: &mut ChaCha8Rng,
        steps: &Steps,
    ) -> Result<Self, Cancelled> {
        let mut learner = Learner::new(shape, schedule, random);
        let rows: usize = lessons.iter().map(|lesson| lesson.sequence.len).sum();
        let batch_rows = (rows / LEAST_STEPS).clamp(LEAST_BATCH_ROWS, BATCH_ROWS);
        for epoch in 0..schedule.epochs {
            lessons.shuffle(random);
            for span in spans(lessons.iter().map(|lesson| lesson.sequence), batch_rows) {
                steps.proceed()?;
                let of_epoch = span.start.midpoint(span.end) as f32 / lessons.len() as f32;
                let done = (epoch as f32 + of_epoch) / schedule.epochs as f32;
                learner.step(&lessons[span], pace(done), random);
            }
            steps.advance()?;
        }
        Ok(Self {
            matrices: learner.matrices.into_iter().map(Halves::round).collect(),
            embeddings: Halves::round(learner.embeddings),
        })
    }
}

struct Learner<'a> {
    shape: &'a Shape,
    schedule: &'a Schedule,
    optimiser: AdamW,
    matrices: Vec<Vec<f32>>,
    embeddings: Vec<f32>,
    feature_dropout: Dropout,
    state_dropout: Dropout,
    hidden_dropout: Dropout,
}

impl<'a> Learner<'a> {
    fn new(shape: &'a Shape, schedule: &'a Schedule, random: &mut ChaCha8Rng) -> Self {
        let matrices = initial_weights(&shape.matrices(), random);
        let embeddings = (0..shape.symbols * EMBEDDING)
            .map(|_| random.random_range(-EMBEDDING_BOUND..EMBEDDING_BOUND))
            .collect();
        Self {
            shape,
            schedule,
            optimiser: AdamW::new(&matrices),
            matrices,
            embeddings,
            feature_dropout: Dropout::new(schedule.feature_dropout, random),
            state_dropout: Dropout::new(STATE_DROPOUT, random),
            hidden_dropout: Dropout::new(schedule.hidden_dropout, random),
        }
    }

    /// One update, at `pace` times the learning rate.
    fn step(&mut self, lessons: &[Lesson], pace: f32, random: &mut ChaCha8Rng) {
        let shape = self.shape;
        let batch = Batch::new(lessons.iter().map(|lesson| lesson.sequence).collect());
        let mut values = batch.inputs(shape);
        for row in values.chunks_exact_mut(shape.inputs()) {
            let (features, states) = row.split_at_mut(shape.features);
            self.feature_dropout.apply(features, random);
            self.state_dropout.apply(states, random);
        }
        let mut symbols = batch.symbols(shape);
        // Symbol 0 stands for every rare one, and learns that part from these.
        (symbols.iter_mut())
            .filter(|_| random.random::<f32>() < SYMBOL_DROPOUT)
            .for_each(|symbol| *symbol = 0);
        let input = Input {
            batch: &batch,
            values: &values,
            embedded: &embed(&self.embeddings, &symbols),
        };

        let layers = Layers::new(shape, &self.matrices);
        let pass = layers.forward(input, |layer| self.hidden_dropout.apply(layer, random));
        let of_logits = loss::of_logits(&pass, &batch, lessons);
        let gradients = layers.backward(input, pass, &of_logits, self.hidden_dropout.scale);

        let rate = pace * self.schedule.learning_rate;
        self.optimiser
            .step(&mut self.matrices, &gradients.matrices, rate);
        // A batch touches few embeddings, so they take plain sparse steps in place of AdamW's.
        let rate = EMBEDDING_RATE * pace * batch.rows.len() as f32 / BATCH_ROWS as f32;
        for (&symbol, slopes) in symbols
            .iter()
            .zip(gradients.embedded.chunks_exact(EMBEDDING))
        {
            let embedding = &mut self.embeddings[symbol as usize * EMBEDDING..];
            embedding
                .iter_mut()
                .zip(slopes)
                .for_each(|(x, slope)| *x -= rate * slope);
        }
    }
}
