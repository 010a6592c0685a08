use mtqe_nn::Rows;
use mtqe_nn::attention::{Attend, Bias, Memory};
use mtqe_nn::linear::{BLOCK, Linear, Quantized, weight_limit};
use mtqe_nn::vector::{self, CHUNK};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Values between -1 and 1.
fn random(seed: u64, rows: usize, width: usize) -> Rows {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let values = (0..rows * width).map(|_| random.random_range(-1.0..1.0));
    Rows::new(values.collect(), width)
}

fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn check(found: &[f32], expected: impl IntoIterator<Item = f32>, tolerance: f32) {
    let expected: Vec<f32> = expected.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance,
            "{found} is not {expected}"
        );
    }
}

#[test]
fn products_are_near_those_of_f32_and_independent_of_the_batch() {
    for (rows, inputs, outputs) in [(0, 4, 4), (1, 1, 1), (7, 100, BLOCK + 3), (20, 64, 64)] {
        let (input, weights) = (random(1, rows, inputs), random(2, outputs, inputs));
        let read = |output, row: &mut [f32]| row.copy_from_slice(weights.row(output));
        let layer = Linear::from_rows([outputs, inputs], 2.0, read);
        let apply = |input: &Rows| {
            let mut output = Rows::default();
            layer.apply(&Quantized::new(input), &mut output);
            output
        };
        let exact =
            (input.iter()).flat_map(|row| weights.iter().map(|other| 2.0 * dot(row, other)));
        // The rounding errors are under a step each, and add up as a random walk.
        let tolerance = 2.0 * (inputs as f32).sqrt() * (1.0 / weight_limit() + 1.0 / 128.0);
        let mut output = apply(&input);
        check(output.as_slice(), exact, tolerance);
        for row in 0..rows {
            assert_eq!(apply(&input.slice(row..row + 1)).row(0), output.row(row));
        }
        let doubled: Vec<_> = output.as_slice().iter().map(|value| 2.0 * value).collect();
        layer.add_to(&Quantized::new(&input), &mut output);
        check(output.as_slice(), doubled, 0.0);
    }
}

#[test]
fn attention_is_a_softmax_over_the_visible_keys() {
    /// Favours later keys, the more so in later heads.
    struct Slope;
    impl Bias for Slope {
        fn write(&self, head: usize, biases: &mut [f32]) {
            for (key, bias) in biases.iter_mut().enumerate() {
                *bias = (head * key) as f32;
            }
        }
    }
    for (heads, head_width, visible) in [(1, CHUNK, 1), (3, CHUNK, 17), (2, 2 * CHUNK, 5)] {
        let width = heads * head_width;
        let (query, stored) = (random(3, 1, width), random(4, 20, 2 * width));
        let mut memory = Memory::new(heads, width, 1);
        stored.iter().for_each(|row| memory.push(row));
        let (mut output, mut sums) = (vec![0.0; width], vec![0.0; visible]);
        Attend {
            query: query.row(0),
            memory: &memory,
            next: None,
            visible,
            bias: Slope,
            scratch: &mut Vec::new(),
            weight_sums: Some(&mut sums),
            output: &mut output,
        }
        .run();
        for (head, output) in output.chunks(head_width).enumerate() {
            let start = head * head_width;
            let query = &query.row(0)[start..][..head_width];
            let weight = |key| (dot(query, &stored.row(key)[start..]) + (head * key) as f32).exp();
            let total: f32 = (0..visible).map(weight).sum();
            let term = |key, at: usize| weight(key) / total * stored.row(key)[width + start + at];
            let mixed = |at| (0..visible).map(|key| term(key, at)).sum();
            check(output, (0..head_width).map(mixed), 5e-3);
        }
        check(&[sums.iter().sum()], [heads as f32], 1e-4);
    }
}

#[test]
fn rows_survive_f16() {
    let rows = random(5, 2, 2 * CHUNK);
    let (first, second) = (rows.row(0), rows.row(1));
    let (mut chunks, mut widened) = (Vec::new(), vec![0.0; first.len()]);
    vector::push_chunks([first], &mut chunks);
    vector::widen(&chunks, &mut widened);
    check(&widened, first.iter().copied(), 5e-4);
    check(
        &[vector::dot(second, &chunks)],
        [dot(second, &widened)],
        1e-4,
    );
}

/// Products that all have one sign and are all at their limit would overflow a narrow sum.
#[test]
fn the_largest_sums_are_exact() {
    for (weight, input) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)] {
        let layer = Linear::from_rows([3, 1000], 1.0, |_, row| row.fill(weight));
        let mut output = Rows::default();
        layer.apply(
            &Quantized::new(&Rows::new(vec![input; 7000], 1000)),
            &mut output,
        );
        check(output.as_slice(), [1000.0 * weight * input; 21], 40.0);
    }
}
