//! Reading the prose of a plain sentence and of one full of markup.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use mtqe_markup::Prose;

const PLAIN: &str = "Select the layer and click the button to save the image.";
const MARKED: &str = r#"<a href="/a">%s</a> &amp; {n, plural, one {# file} other {# files}}"#;

fn prose(criterion: &mut Criterion) {
    for (name, text) in [("plain", PLAIN), ("marked", MARKED)] {
        criterion.bench_function(name, |b| b.iter(|| Prose::of(black_box(text))));
    }
}

criterion_group!(benches, prose);
criterion_main!(benches);
