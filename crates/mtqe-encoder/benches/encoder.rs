//! The work around the matrix products, on a tiny model. `cargo xtask bench encode` times LaBSE.
#![allow(missing_docs)]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mtqe_encoder::{Encoder, Hub, ModelSource, Silent};

const TEXTS: usize = 500;

fn bench(criterion: &mut Criterion) {
    let source = ModelSource::Folder("../../fixtures/tiny-bert".into());
    let encoder = Encoder::shared(&Hub::from_env(), &source, &Silent).expect("the fixture loads");
    let mut numbers = 0_u64..;
    let mut group = criterion.benchmark_group("encode");
    group.throughput(Throughput::Elements(TEXTS as u64));
    group.bench_function("new texts", |bencher| {
        bencher.iter(|| {
            let text = |number| format!("The big cat reads book {number}.");
            let texts: Vec<String> = numbers.by_ref().take(TEXTS).map(text).collect();
            encoder.encode(&Vec::from_iter(texts.iter().map(String::as_str)), &Silent)
        });
    });
}

criterion_group!(benches, bench);
criterion_main!(benches);
