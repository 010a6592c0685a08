//! TER, BLEU and chrF on a sentence and on a segment of thousands of tokens.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use mtqe_metrics::{Bleu, BleuStats, Chrf, hter};

fn metrics(criterion: &mut Criterion) {
    for (size, length) in [("small", 20), ("large", 5_000)] {
        let reference: Vec<_> = (0..length).map(|i| format!("w{}", i * i % 997)).collect();
        let mut hypothesis = reference.clone();
        hypothesis[2..12].rotate_left(3);
        hypothesis
            .iter_mut()
            .step_by(7)
            .for_each(|token| token.push('x'));
        let (text, references) = (hypothesis.join(" "), [reference.join(" ")]);
        let mut group = criterion.benchmark_group(size);
        group.bench_function("ter", |b| {
            b.iter(|| hter(black_box(&hypothesis), &reference))
        });
        group.bench_function("bleu", |b| {
            b.iter(|| Bleu::SENTENCE.score(&BleuStats::from_text(black_box(&text), &references)));
        });
        group.bench_function("chrf", |b| {
            b.iter(|| Chrf::PLUS_PLUS.stats(black_box(&text), &references))
        });
    }
}

criterion_group!(benches, metrics);
criterion_main!(benches);
