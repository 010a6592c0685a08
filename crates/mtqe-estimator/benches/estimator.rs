//! The `fast` kind from raw text to estimates, and the loading of its file.
#![allow(missing_docs)]

#[path = "../tests/it/corpus.rs"]
mod corpus;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mtqe_estimator::Estimator;
use mtqe_store::Stored;

fn bench(criterion: &mut Criterion) {
    let training = corpus::texts(1000, 1);
    let model = corpus::trainer()
        .train(&corpus::rows(&training))
        .expect("the rows train");
    let bytes = model.to_bytes().expect("a model serialises");
    criterion.bench_function("load", |bencher| {
        bencher.iter(|| Estimator::from_bytes(&bytes))
    });

    let mut group = criterion.benchmark_group("score");
    for count in [1, 10_000] {
        let texts = corpus::texts(count, 2);
        let segments = corpus::segments(&texts);
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(count.to_string(), |bencher| {
            bencher.iter(|| model.score(&segments));
        });
    }
}

criterion_group!(benches, bench);
criterion_main!(benches);
