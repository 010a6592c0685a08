//! Scoring, checking and judging rows with a small `fast` model.
#![allow(missing_docs)]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mtqe_triage::{Model, Row, Triage};

fn bench(criterion: &mut Criterion) {
    let model = Model::load("../mtqe-estimator/tests/stored/fast-v1.mtqe").expect("it is stored");
    let triage = Triage::new(&model).threshold(15.0);
    let row = |number| Row {
        source: format!("Big cat {number} <b>tea</b> water book door."),
        mt: format!("大猫{number}<b>茶</b>水书门。"),
        ..Row::default()
    };
    let mut group = criterion.benchmark_group("judge");
    for count in [1, 10_000] {
        let rows: Vec<_> = (0..count).map(row).collect();
        group.throughput(Throughput::Elements(count));
        group.bench_function(count.to_string(), |bencher| {
            bencher.iter(|| triage.judge(&rows))
        });
    }
}

criterion_group!(benches, bench);
criterion_main!(benches);
