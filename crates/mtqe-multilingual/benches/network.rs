//! Training and judging on a tiny encoder, so that the time is the network's.
#![allow(missing_docs)]

#[path = "../tests/it/toy.rs"]
mod toy;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mtqe_multilingual::{Segment, Silent};

fn bench(criterion: &mut Criterion) {
    let (encoder, lessons) = (toy::encoder(), toy::lessons(1000));
    let mut group = criterion.benchmark_group("1000 lessons");
    group.sample_size(10).throughput(Throughput::Elements(1000));
    group.bench_function("train", |bencher| {
        bencher.iter(|| toy::train(lessons.clone(), 1))
    });
    let model = toy::train(lessons.clone(), 1);
    let segments: Vec<Segment<Vec<&str>>> = (lessons.iter().map(|lesson| {
        lesson
            .tokens
            .map(|side| side.iter().map(AsRef::as_ref).collect())
    }))
    .collect();
    group.bench_function("judge", |bencher| {
        bencher.iter(|| model.judge(&encoder, &segments, &Silent))
    });
}

criterion_group!(benches, bench);
criterion_main!(benches);
