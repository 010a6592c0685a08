//! The backward pass against finite differences of the loss, for every parameter.

use rand::{Rng, SeedableRng};

use super::batch::{Batch, Sequence};
use super::loss::{self, Lesson, POOLED_WEIGHTS, TAG_WEIGHTS};
use super::pass::{Input, Layers, Pass};
use super::shape::{BLOCK_INPUTS, EMBEDDING, Shape, TAGS};

const STEP: f32 = 2e-3;
/// Single precision leaves about a tenth of this in a difference over such a step.
const TOLERANCE: f32 = 1e-4;
const DROPOUT_SCALE: f32 = 1.25;
/// Its inputs take two blocks.
const SHAPE: Shape = Shape {
    features: BLOCK_INPUTS + 3,
    states: 0,
    slots: 1,
    symbols: 1,
    width: 4,
    units: 3,
};

#[test]
fn gradients_match_finite_differences() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut draw = |count, bound: f32| -> Vec<f32> {
        (0..count)
            .map(|_| random.random_range(-bound..bound))
            .collect()
    };
    let sequences = [2, 5, 1, 4].map(|len| Sequence {
        len,
        features: draw(SHAPE.features * len, 1.0),
        ..Sequence::default()
    });
    let tags: [[f32; TAGS]; 5] =
        std::array::from_fn(|at| std::array::from_fn(|tag| f32::from(at == tag)));
    let lessons = sequences.each_ref().map(|sequence| Lesson {
        sequence,
        tags: (sequence.len != 2).then_some(&tags),
        score: 0.1 * sequence.len as f32,
        auxiliary: Some(1.0),
    });
    let batch = Batch::new(sequences.iter().collect());
    let values = batch.inputs(&SHAPE);
    // The matrices, then the embeddings.
    let matrix = |(rows, columns): (usize, usize)| draw(rows * columns, 2.0 / (rows as f32).sqrt());
    let mut parameters: Vec<Vec<f32>> = SHAPE.matrices().into_iter().map(matrix).collect();
    parameters.push(draw(batch.rows.len() * EMBEDDING, 1.0));

    let run = |parameters: &[Vec<f32>]| {
        let (embedded, matrices) = parameters.split_last().unwrap();
        let (layers, input) = (
            Layers::new(&SHAPE, matrices),
            Input {
                batch: &batch,
                values: &values,
                embedded,
            },
        );
        let pass = layers.forward(input, |layer| {
            let factors = (0..).map(|at| DROPOUT_SCALE * f32::from(at % 5 > 0));
            layer
                .iter_mut()
                .zip(factors)
                .for_each(|(x, factor)| *x *= factor);
        });
        let (loss, of_logits) = (
            loss(&pass, &batch, &lessons),
            loss::of_logits(&pass, &batch, &lessons),
        );
        let gradients = layers.backward(input, pass, &of_logits, DROPOUT_SCALE);
        (
            loss,
            [gradients.matrices, vec![gradients.embedded]].concat(),
        )
    };
    let (_, gradients) = run(&parameters);
    for matrix in 0..parameters.len() {
        assert_eq!(gradients[matrix].len(), parameters[matrix].len());
        let mut steepest = 0.0f32;
        for (at, &found) in gradients[matrix].iter().enumerate() {
            let [above, below] = [STEP, -STEP].map(|step| {
                let mut moved = parameters.clone();
                moved[matrix][at] += step;
                run(&moved).0
            });
            let expected = (above - below) as f32 / (2.0 * STEP);
            assert!(
                (found - expected).abs() < TOLERANCE,
                "matrix {matrix}, value {at}: {found}, not {expected}"
            );
            steepest = steepest.max(expected.abs());
        }
        assert!(
            steepest > 10.0 * TOLERANCE,
            "a wrong gradient of matrix {matrix} would pass"
        );
    }
}

/// The loss whose gradient `loss::of_logits` gives.
fn loss(pass: &Pass, batch: &Batch, lessons: &[Lesson]) -> f64 {
    let entropy = |logits: &[f32], targets: &[f32], weights: &[f32]| -> f64 {
        let term = |at: usize| {
            let [x, t, w] = [logits[at], targets[at], weights[at]].map(f64::from);
            w * (x.exp().ln_1p() - x * t)
        };
        (0..weights.len()).map(term).sum()
    };
    let of_tags =
        (batch.rows.iter().zip(&pass.logits)).filter_map(|(&(index, position), logits)| {
            Some(entropy(
                logits,
                &lessons[index].tags?[position],
                &TAG_WEIGHTS,
            ))
        });
    let of_sentences = lessons.iter().zip(&pass.pooled).map(|(lesson, logits)| {
        entropy(
            logits,
            &[lesson.score, lesson.auxiliary.unwrap()],
            &POOLED_WEIGHTS,
        )
    });
    of_tags.sum::<f64>() / batch.rows.len() as f64
        + of_sentences.sum::<f64>() / lessons.len() as f64
}
