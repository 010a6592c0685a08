//! Loading, translating and scoring with a small random model. `cargo xtask bench` times real ones.

#[path = "../tests/it/random_model.rs"]
mod random_model;

use criterion::{BenchmarkId, Criterion, Throughput};
use mtqe_translate::{ScoreOptions, Silent, Translator};
use random_model::{RandomModel, on_threads, sentence};

fn main() {
    on_threads(1, || {
        let mut criterion = Criterion::default().configure_from_args();
        measure(&mut criterion);
        criterion.final_summary();
    });
}

fn measure(criterion: &mut Criterion) {
    let random = RandomModel::new(true);
    criterion.bench_function("load", |bencher| bencher.iter(|| random.load().unwrap()));
    let model = random.load().unwrap();
    let mut group = criterion.benchmark_group("t5");
    for count in [1, 500] {
        let texts: Vec<_> = (0..count)
            .map(|seed| sentence(seed, 10 + seed % 30))
            .collect();
        let sources: Vec<&str> = texts.iter().map(String::as_str).collect();
        let pairs: Vec<_> = sources.iter().map(|&text| (text, text)).collect();
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(BenchmarkId::new("translate", count), |bencher| {
            bencher.iter(|| model.translate(&sources, &Silent).unwrap());
        });
        group.bench_function(BenchmarkId::new("score", count), |bencher| {
            bencher.iter(|| {
                model
                    .score(&pairs, &ScoreOptions::default(), &Silent)
                    .unwrap()
            });
        });
    }
    group.finish();
}
