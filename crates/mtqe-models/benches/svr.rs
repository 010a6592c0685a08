//! Fitting, searching and predicting on generated rows.
#![allow(missing_docs, reason = "criterion's macros generate public functions")]

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use mtqe_eval::Folds;
use mtqe_models::{GridSearch, Silent};
use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn svr(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("svr");
    group.sample_size(10);
    for (rows, columns) in [(500, 17), (12_000, 80)] {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let features =
            Array2::<f64>::from_shape_simple_fn((rows, columns), || rng.random_range(-1.7..1.7));
        let targets: Vec<f64> = features
            .column(0)
            .iter()
            .map(|x| x.sin() + rng.random_range(-1.2..1.2))
            .collect();
        let grid = GridSearch::default();
        let params = grid.params(1.0, 0.25, columns);
        let folds = Folds::new(0..rows, 3, 0).unwrap();

        group.bench_function(BenchmarkId::new("fit", rows), |bencher| {
            bencher.iter(|| params.train(features.view(), &targets).unwrap());
        });
        group.bench_function(BenchmarkId::new("grid", rows), |bencher| {
            bencher.iter(|| {
                grid.run(features.view(), &[&targets], &folds, &Silent)
                    .unwrap()
            });
        });
        group.bench_function(BenchmarkId::new("predict", rows), |bencher| {
            let svr = params.train(features.view(), &targets).unwrap();
            bencher.iter(|| svr.try_predict(features.view()).unwrap());
        });
    }
}

criterion_group!(benches, svr);
criterion_main!(benches);
