//! A translation table that loads gives probabilities that agree with its counts of translations.

#![no_main]

use mtqe_align::{Silent, TranslationTable};
use mtqe_fuzz::{body, load, seed, token_pairs};

libfuzzer_sys::fuzz_target!(init: seed("translation_table", [body(&trained())]), |bytes: &[u8]| {
    check(bytes)
});

fn trained() -> TranslationTable {
    TranslationTable::train(token_pairs(), &Silent).unwrap()
}

fn check(bytes: &[u8]) {
    let Some(table) = load::<TranslationTable>(bytes) else {
        return;
    };
    for (source, target) in [
        ("the", "das"),
        ("book", "Buch"),
        ("a", "Haus"),
        ("new", "neu"),
    ] {
        let probability = table.probability(source, target);
        assert!((0.0..=1.0).contains(&probability));
        assert!(probability <= 0.2 || table.translations_above(source, 0.2) > 0);
    }
}
