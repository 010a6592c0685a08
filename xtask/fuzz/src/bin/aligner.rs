//! An aligner that loads gives probabilities, and links in range.

#![no_main]

use mtqe_align::{Aligner, Silent};
use mtqe_fuzz::{SENTENCES, body, load, seed, token_pairs, tokens};

libfuzzer_sys::fuzz_target!(init: seed("aligner", [body(&trained())]), |bytes: &[u8]| check(bytes));

fn trained() -> Aligner {
    Aligner::train(token_pairs(), &Silent).unwrap()
}

fn check(bytes: &[u8]) {
    let Some(aligner) = load::<Aligner>(bytes) else {
        return;
    };
    for pair in SENTENCES.map(tokens).windows(2) {
        let alignment = aligner.align(&pair[0], &pair[1]);
        for partner in alignment.for_source.iter().chain(&alignment.for_target) {
            assert!((0.0..=1.001).contains(&partner.posterior), "{partner:?}");
            assert!((0.0..=1.0).contains(&partner.probability), "{partner:?}");
        }
        for link in alignment.links() {
            assert!(link.source < pair[0].len() && link.target < pair[1].len());
        }
    }
}
