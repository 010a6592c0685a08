//! Tests through the public API.

mod arpa;
mod estimate;
#[cfg(all(feature = "client", feature = "server"))]
mod http;
mod private;
mod stored;

use mtqe_lm::{LanguageModel, NgramModel, SentenceScore, Sentences};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TRIGRAMS: &str = include_str!("trigrams.arpa");

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

fn trigrams() -> NgramModel {
    NgramModel::read_arpa(TRIGRAMS.as_bytes()).unwrap()
}

fn score(model: &dyn LanguageModel, line: &str) -> SentenceScore {
    model
        .score(&Sentences::from_lines([line]))
        .unwrap()
        .remove(0)
}

fn arpa_text(model: &NgramModel) -> String {
    let mut bytes = Vec::new();
    model.write_arpa(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Few words, so that n-grams repeat, among them all that a file could mistake.
fn corpus() -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    let plain = prop::sample::select(&["a", "b", "c", "ü"][..]);
    let awkward = [
        "<s>", "</s>", "<unk>", "<UNK>", "", "x y", "\n", "\u{a0}", "\\end\\", "-1",
    ];
    let token = prop_oneof![4 => plain, 1 => prop::sample::select(awkward.to_vec())];
    prop::collection::vec(prop::collection::vec(token, 0..8), 1..90)
}

/// Replaces, inserts and deletes a few bytes.
fn mutated(original: Vec<u8>, byte: impl Strategy<Value = u8>) -> impl Strategy<Value = Vec<u8>> {
    let edit = (any::<prop::sample::Index>(), 0..3, byte);
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut bytes = original.clone();
        for (index, kind, byte) in edits {
            let at = index.index(bytes.len());
            match kind {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => drop(bytes.remove(at)),
            }
        }
        bytes
    })
}

/// Whatever loads must score and be written.
fn exercise(model: &NgramModel) {
    assert!(
        score(model, "red fox runs far red owl")
            .log10_prob()
            .is_finite()
    );
    assert!(arpa_text(model).ends_with("\\end\\\n"));
}
