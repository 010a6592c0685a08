//! Private text: what fewer than three rows have leaves no trace.

use mtqe_lm::{KneserNey, LanguageModel, NgramModel};
use mtqe_store::Stored;

const PUBLIC: [&str; 2] = ["they buy Acme", "they sell Bolt"];
const COMMON: [(u32, &str); 4] = [
    (0, "we buy it now"),
    (1, "we buy it today"),
    (2, "we buy it here"),
    (3, "we buy it"),
];

fn model(rows: &[(u32, &str)]) -> NgramModel {
    let mut estimator = KneserNey::new(3).unwrap();
    for (row, sentence) in rows.iter().chain(&COMMON) {
        estimator.add_private(*row, sentence.split(' ')).unwrap();
    }
    for sentence in PUBLIC {
        estimator.add(sentence.split(' ')).unwrap();
    }
    estimator.estimate().unwrap()
}

/// Whether the model tells that `rows` had `one` and not `other`.
fn tells(rows: &[u32], one: &str, other: &str) -> bool {
    let bytes = |text| {
        let rows: Vec<_> = rows.iter().map(|&row| (row, text)).collect();
        model(&rows).to_bytes().unwrap()
    };
    bytes(one) != bytes(other)
}

#[test]
fn only_what_three_different_rows_have_is_told() {
    for (one, other) in [
        ("we buy Zorblax", "we buy Quintex"),
        ("we buy Acme", "we buy Bolt"),
        ("Acme it Acme we Acme", "Acme we Acme it Acme"),
    ] {
        assert!(!tells(&[7], one, other), "{one}");
        assert!(!tells(&[7, 8, 7, 8], one, other), "{one}");
        assert!(tells(&[7, 8, 9], one, other), "{one}");
    }
}

#[test]
fn every_distribution_sums_to_one() {
    let model = model(&[(7, "it buy we Zorblax"), (8, "we buy Acme")]);
    for context in [
        "", "we", "we buy", "they buy", "buy it", "it buy", "Zorblax",
    ] {
        let context: Vec<_> = context.split_whitespace().collect();
        let next = model.vocabulary().chain(["unseen"]);
        let sentences = next.map(|word| [&context[..], &[word]].concat());
        let scores = model.score(&sentences.collect()).unwrap();
        let ended = model.score(&[&context].into_iter().collect()).unwrap();
        let words = scores.iter().map(|score| &score.words[context.len()]);
        let all = words.chain([&ended[0].end]);
        let sum: f32 = all.map(|word| 10f32.powf(word.log10_prob)).sum();
        assert!((sum - 1.0).abs() < 1e-5, "{context:?}: {sum}");
    }
}

#[test]
fn one_private_row_gives_a_model_of_no_words() {
    let mut estimator = KneserNey::new(3).unwrap();
    estimator.add_private(0, ["secret"]).unwrap();
    let bytes = estimator.estimate().unwrap().to_bytes().unwrap();
    assert_eq!(
        NgramModel::from_bytes(&bytes).unwrap().vocabulary().len(),
        0
    );
}
