//! Training and prediction on a generated language pair.
#![allow(missing_docs)]

#[path = "../tests/it/corpus.rs"]
mod corpus;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mtqe_words::{Options, Silent, WordModel};

fn bench(criterion: &mut Criterion) {
    for count in [200, 12_000] {
        let rows = corpus::rows(count, 1);
        let train = || WordModel::train(&rows, &Options::default(), &[], &Silent);
        let mut group = criterion.benchmark_group(format!("{count} rows"));
        group
            .sample_size(10)
            .throughput(Throughput::Elements(count as u64));
        group.bench_function("train", |bencher| bencher.iter(train));
        let mut trained = None;
        group.bench_function("predict", |bencher| {
            let model = &trained
                .get_or_insert_with(|| train().expect("the rows train"))
                .model;
            let segments = corpus::segments(&corpus::rows(count, 2));
            bencher.iter(|| model.predict(&segments, &[], &Silent));
        });
    }
}

criterion_group!(benches, bench);
criterion_main!(benches);
