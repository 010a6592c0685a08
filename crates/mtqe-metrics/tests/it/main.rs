//! Tests of the public API. `cargo xtask check` compares with sacrebleu on real and random text.

mod bleu;
mod chrf;
mod corpus;
mod ter;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn split(tokens: &str) -> Vec<&str> {
    tokens.split_whitespace().collect()
}

/// Few distinct tokens, so that n-grams repeat, in lengths on both sides of 64.
fn tokens() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(split("a b c d axa aya")), 0..90)
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
