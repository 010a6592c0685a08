//! Reading, training and parsing, on a small and a large generated input.
#![allow(missing_docs)]

#[path = "../tests/it/grammar.rs"]
mod grammar;

use criterion::{Criterion, criterion_group, criterion_main};
use mtqe_parser::{Parser, Sentence, Settings, Silent, conllu};

fn treebanks(criterion: &mut Criterion) {
    for size in [20, 1_000] {
        let treebank = grammar::treebank(size, 0);
        let mut file = Vec::new();
        conllu::write(&mut file, &treebank).unwrap();
        criterion.bench_function(&format!("read/{size} sentences"), |bencher| {
            bencher.iter(|| conllu::read(&file[..]).unwrap());
        });
        let train = || Parser::train(&treebank, &Settings::default(), &Silent).unwrap();
        criterion.bench_function(&format!("train/{size} sentences"), |b| b.iter(train));

        let parser = train();
        let text = grammar::treebank(size, 1);
        let tokens: Vec<_> = text.iter().flat_map(Sentence::forms).take(size).collect();
        criterion.bench_function(&format!("parse/{size} tokens"), |bencher| {
            bencher.iter(|| parser.parse(&tokens));
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = treebanks
}
criterion_main!(benches);
