//! A forward and a backward pass of one LSTM.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use mtqe_learn::{GATES, Lstm, Packing, initial_weights, rows};
use rand::SeedableRng;

fn bench(criterion: &mut Criterion) {
    let (width, units, packing) = (128, 64, Packing::new(&[25; 64]));
    let sizes = [
        (width + 1, GATES * units),
        (units, GATES * units),
        (packing.rows.len(), width),
    ];
    let matrices = initial_weights(&sizes, &mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let (lstm, input) = (
        Lstm::new(&matrices[0], &matrices[1], units),
        rows(&matrices[2], width),
    );
    criterion.bench_function("64 sentences of 25 words", |bencher| {
        bencher.iter(|| {
            let tape = lstm.forward(input, packing.positions.iter());
            let of_output = tape.output.clone();
            lstm.backward(tape, input, of_output, &mut vec![0.0; matrices[2].len()])
        });
    });
}

criterion_group!(benches, bench);
criterion_main!(benches);
