//! Tests of the public API.

mod conllu;
mod grammar;
mod parser;
mod text;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Places in some bytes, each with how many to remove and what to put there.
type Edits = Vec<(Index, usize, Vec<u8>)>;

fn edits(inserted: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Edits> {
    prop::collection::vec((any::<Index>(), 0..3usize, inserted), 1..4)
}

fn edited(bytes: &[u8], edits: Edits) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (place, removed, inserted) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + removed), inserted);
    }
    bytes
}
