//! Comparing typical sentences, and segments full of digits.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use mtqe_numbers::{Numbers, Segment};

fn sentences(criterion: &mut Criterion) {
    let pair = "en-de".parse().unwrap();
    criterion.bench_function("new", |bencher| bencher.iter(|| Numbers::new(&pair)));
    let numbers = Numbers::new(&pair);
    let mut bench = |name: &str, source: &str, mt: &str| {
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| numbers.compare(Segment::new(source, mt)))
        });
    };
    bench(
        "no digits",
        "The council said that the bridge would stay closed until engineers had looked at the damage.",
        "Die Brücke bleibt laut Stadtrat gesperrt, bis Ingenieure den Schaden begutachtet haben.",
    );
    bench(
        "date and amount",
        "The council said on 31 March 2027 that the repair of the bridge would cost $2.5 million.",
        "Laut Mitteilung des Stadtrats vom 31. März 2027 kostet die Reparatur 2,5 Millionen Dollar.",
    );
    for count in [200, 2_000] {
        let list = |first: usize| {
            (first..first + count)
                .map(|value| format!("{value} mg, "))
                .collect::<String>()
        };
        bench(&format!("changed/{count}"), &list(10_000), &list(20_000));
    }
}

criterion_group!(benches, sentences);
criterion_main!(benches);
