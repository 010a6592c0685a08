//! Training on, and aligning, a small and a large generated corpus.
#![allow(missing_docs)]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mtqe_align::{Aligner, Silent, TranslationTable};

/// Twenty words with a skewed distribution, and their translations with the first two swapped.
fn pair(index: u64) -> (Vec<u64>, Vec<u64>) {
    let word = |position: u64| {
        let random = (index * 20 + position).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        random % (2 << (random % 13))
    };
    let source: Vec<u64> = (0..20).map(word).collect();
    let mut target: Vec<u64> = source.iter().map(|word| word + 10_000).collect();
    target.swap(0, 1);
    (source, target)
}

fn align(criterion: &mut Criterion) {
    for (size, count) in [("small", 100), ("large", 20_000)] {
        let corpus: Vec<_> = (0..count).map(pair).collect();
        let pairs = || corpus.iter().map(|(source, target)| (source, target));
        let train = || Aligner::train_hashed(pairs(), &Silent).unwrap();
        let aligner = train();
        let links = |(s, t): (&Vec<u64>, &Vec<u64>)| aligner.align_hashed(s, t).links().len();
        let mut group = criterion.benchmark_group(size);
        group
            .sample_size(10)
            .throughput(Throughput::Elements(count));
        group.bench_function("train", |b| b.iter(train));
        group.bench_function("align", |b| b.iter(|| pairs().map(links).sum::<usize>()));
        group.bench_function("ibm1", |b| {
            b.iter(|| TranslationTable::train_hashed(pairs(), &Silent).unwrap())
        });
    }
}

criterion_group!(benches, align);
criterion_main!(benches);
