//! Every rule on an interface string, a sentence of news and a page of markup.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use mtqe_checks::{Checker, Segment};

fn checks(criterion: &mut Criterion) {
    let checker = Checker::new("en-de".parse().unwrap());
    let string = Segment::new("<b>%s</b> was saved. ", "<b>%s</b> wurde gespeichert. ");
    let sentence = Segment::new(
        "The council of Lyon will spend 2.5 million euros on the bridge before 31 March.",
        "Der Rat von Lyon gibt vor dem 31. März 2,5 Millionen Euro für die Brücke aus.",
    );
    let page = string.map(|text| text.repeat(500));
    for (name, segment) in [
        ("string", string),
        ("sentence", sentence),
        ("page", page.map(String::as_str)),
    ] {
        criterion.bench_function(name, |b| b.iter(|| checker.check(black_box(segment))));
    }
}

criterion_group!(benches, checks);
criterion_main!(benches);
