//! What the fuzz targets share: seeds, a way past the model files' checksum, and sample input.

pub mod files;

use std::fs;
use std::path::Path;

use mtqe_lm::{LanguageModel, NgramModel, SentenceScore, Sentences};
use mtqe_store::Stored;
use ndarray::Array2;
use xxhash_rust::xxh3::xxh3_128;

/// Sources and translations to train on.
pub const PAIRS: [(&str, &str); 3] = [
    ("the house", "das Haus"),
    ("the book", "das Buch"),
    ("a book", "ein Buch"),
];

/// Sentences to use a model on: empty, seen, and partly unseen.
pub const SENTENCES: [&str; 4] = ["", "the book", "das Buch", "a <s> Haus the house ."];

/// A sentence with every kind of CoNLL-U line.
pub const TREEBANK: &str = "# text = zum Haus\n\
    1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\n\
    1\tzu\t_\tADP\t_\t_\t3\tcase\t_\t_\n\
    2\tdem\t_\tDET\t_\t_\t3\tdet\t_\t_\n\
    2.1\tgehen\t_\tVERB\t_\t_\t_\t_\t0:root\t_\n\
    3\tHaus\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n";

const MAGIC: &[u8] = b"\x89MTQE\r\n\x1a";
const CHECKSUM_BYTES: usize = 16;

/// Writes a target's first inputs into its corpus. libFuzzer reads that after `init` has run.
pub fn seed(target: &str, inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(target);
    fs::create_dir_all(&folder).unwrap();
    for (number, input) in inputs.into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), input).unwrap();
    }
}

/// A model's file without its container.
pub fn body<M: Stored>(model: &M) -> Vec<u8> {
    let file = model.to_bytes().unwrap();
    let body = file[header::<M>(0).len()..file.len() - CHECKSUM_BYTES].to_vec();
    assert!(load::<M>(&body).is_some(), "the container's layout changed");
    body
}

/// Loads `body` from a container with a correct length and checksum.
pub fn load<M: Stored>(body: &[u8]) -> Option<M> {
    let length = header::<M>(0).len() + body.len() + CHECKSUM_BYTES;
    let mut file = header::<M>(length);
    file.extend(body);
    file.extend(xxh3_128(&file).to_le_bytes());
    M::from_bytes(&file).ok()
}

/// The layout is in the README of `mtqe-store`.
fn header<M: Stored>(length: usize) -> Vec<u8> {
    let (version, length) = (M::VERSION.to_le_bytes(), (length as u64).to_le_bytes());
    let kind_length = [M::KIND.len() as u8];
    [MAGIC, &version, &length, &kind_length, M::KIND.as_bytes()].concat()
}

pub fn tokens(sentence: &str) -> Vec<&str> {
    sentence.split_whitespace().collect()
}

pub fn token_pairs() -> [(Vec<&'static str>, Vec<&'static str>); 3] {
    PAIRS.map(|(source, target)| (tokens(source), tokens(target)))
}

pub fn language_models() -> [NgramModel; 3] {
    let corpus = PAIRS.map(|(source, _)| tokens(source));
    [1, 2, 4].map(|order| NgramModel::estimate(order, corpus.clone()).unwrap())
}

/// The model's scores of [`SENTENCES`], which must be finite.
pub fn finite_scores(model: &NgramModel) -> Vec<SentenceScore> {
    let scores = model.score(&Sentences::from_lines(SENTENCES)).unwrap();
    assert!(scores.iter().all(|score| score.log10_prob().is_finite()));
    scores
}

/// Six rows of features, the first of zeros.
pub fn features(columns: usize) -> Array2<f64> {
    Array2::from_shape_fn((6, columns), |(row, column)| {
        (row * (column + 1) % 7) as f64
    })
}
