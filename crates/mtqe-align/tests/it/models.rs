use mtqe_align::{Aligner, Silent, TranslationTable, hash_word, parse_links};
use mtqe_store::Stored;
use proptest::prelude::*;

const CORPUS: [(&str, &str); 8] = [
    ("the house", "das Haus"),
    ("the book", "das Buch"),
    ("a book", "ein Buch"),
    ("a house", "ein Haus"),
    ("the door", "die Tür"),
    ("the front door", "die Haustür"),
    ("a front door", "eine Haustür"),
    ("", "nichts"),
];

fn split(tokens: &str) -> Vec<&str> {
    tokens.split_whitespace().collect()
}

fn aligner(corpus: &[(&str, &str)]) -> Aligner {
    Aligner::train(corpus.iter().map(|(s, t)| (split(s), split(t))), &Silent).unwrap()
}

fn table(corpus: &[(&str, &str)]) -> TranslationTable {
    TranslationTable::train(corpus.iter().map(|(s, t)| (split(s), split(t))), &Silent).unwrap()
}

#[track_caller]
fn check(aligner: &Aligner, source: &str, target: &str, expected: &str) {
    let (source, target) = (split(source), split(target));
    let expected = parse_links(expected, source.len(), target.len()).unwrap();
    assert_eq!(aligner.align(&source, &target).links(), expected);
}

#[test]
fn empty() {
    check(&aligner(&CORPUS), "", "", "");
    check(&aligner(&CORPUS), "a book", "", "");
    check(&aligner(&CORPUS), "", "Buch", "");
    check(&aligner(&[]), "x y", "p q", "0-0 1-1");
    assert_eq!(table(&[]).translations_above("a", 0.0), 0);
}

#[test]
fn unseen_sentences() {
    let aligner = aligner(&CORPUS);
    check(&aligner, "Book house", "haus BUCH", "0-1 1-0");
    check(&aligner, "the front door", "die Haustür", "0-0 1-1 2-1");
    check(&aligner, "42 Acme", "Acme 42", "0-1 1-0");
    check(&aligner, "a new book", "ein neues Buch", "0-0 1-1 2-2");
}

#[test]
fn probabilities_tell_a_translation_from_a_guess() {
    let partners = aligner(&CORPUS)
        .align(&["book", "house"], &["Buch", "Zelt"])
        .for_target;
    assert!(partners[0].probability > 0.5 && partners[1].probability < 0.01);
}

#[test]
fn long_segments() {
    let (source, target) = ("a book ".repeat(400), "ein Buch ".repeat(400));
    let aligner = aligner(&[&CORPUS[..], &[(&source, &target)]].concat());
    let links = aligner.align(&split(&source), &split(&target)).links();
    assert!(
        links
            .iter()
            .map(|l| (l.source, l.target))
            .eq((0..800).zip(0..800))
    );
    let lopsided = aligner.align(&split(&source), &["Buch"]);
    assert_eq!(
        (
            lopsided.for_source[0].position,
            lopsided.for_source[0].posterior
        ),
        (None, 1.0)
    );
}

#[test]
fn ibm1_is_a_distribution_that_explains_away() {
    let table = table(&CORPUS[..4]);
    let sum: f32 = ["das", "ein", "buch"]
        .map(|t| table.probability("book", t))
        .iter()
        .sum();
    assert!((sum - 1.0).abs() < 1e-6);
    assert!(table.probability("book", "Buch") > 0.9);
    assert_eq!(table.probability("book", "Haus"), 0.0);
    assert_eq!(
        [0.01, 0.2, 1.0].map(|p| table.translations_above("Book", p)),
        [3, 1, 0]
    );
    assert_eq!([table.frequency("book"), table.frequency("Buch")], [2, 0]);
}

#[test]
fn saved_models_are_repeatable_and_hold_no_text() {
    let bytes = aligner(&CORPUS).to_bytes().unwrap();
    assert_eq!(bytes, aligner(&CORPUS).to_bytes().unwrap());
    assert!(!bytes.windows(4).any(|w| w.eq_ignore_ascii_case(b"book")));
    let (source, target) = (["a", "door"], ["eine", "Tür"]);
    let loaded = Aligner::from_bytes(&bytes).unwrap();
    assert_eq!(
        loaded.align(&source, &target),
        aligner(&CORPUS).align(&source, &target)
    );
    let bytes = table(&CORPUS).to_bytes().unwrap();
    assert_eq!(
        TranslationTable::from_bytes(&bytes).unwrap(),
        table(&CORPUS)
    );
}

#[test]
fn the_hash_is_stable() {
    assert_eq!(hash_word("A"), 0xE6C6_32B6_1E96_4E1F);
    assert_eq!(hash_word("ÜBER"), hash_word("über"));
}

/// Whether a model whose saved fields are `parts` loads.
fn loads<M: Stored>(parts: impl serde::Serialize) -> bool {
    let model: M = postcard::from_bytes(&postcard::to_stdvec(&parts).unwrap()).unwrap();
    model.validate().is_ok()
}

#[test]
fn a_null_probability_over_one_is_refused() {
    let with = |given_null: f32| {
        let words = vec![(7u64, 1f32, given_null)];
        loads::<Aligner>((&words, &words, vec![(0u32, 0u32, 1f32)]))
    };
    assert!(with(1.0) && !with(f32::MAX));
}

#[test]
fn a_table_out_of_order_is_refused() {
    let with = |words: [u64; 2], [first, second]: [f32; 2]| {
        let rows = words.map(|word| (word, 1u64, vec![(0u32, first), (1, second)]));
        loads::<TranslationTable>((vec![7u64, 8], rows.to_vec()))
    };
    assert!(with([1, 2], [0.9, 0.1]));
    assert!(!with([2, 1], [0.9, 0.1]));
    assert!(!with([1, 2], [0.1, 0.9]));
}

/// Changes one byte of `model`, behind the checksum's back, and loads it if it is still valid.
fn mutated<M: Stored>(model: &M, index: prop::sample::Index, byte: u8) -> Option<M> {
    let mut bytes = postcard::to_stdvec(model).unwrap();
    *index.get_mut(&mut bytes) = byte;
    postcard::from_bytes(&bytes)
        .ok()
        .filter(|model: &M| model.validate().is_ok())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_mutated_model_is_refused_or_works(index: prop::sample::Index, byte: u8) {
        let (source, target) = (split("the a book house door"), split("das ein Buch Haus Tür"));
        if let Some(aligner) = mutated(&aligner(&CORPUS), index, byte) {
            let links = aligner.align(&source, &target).links();
            prop_assert!(links.iter().all(|link| link.source < 5 && link.target < 5));
        }
        if let Some(table) = mutated(&table(&CORPUS), index, byte) {
            prop_assert!(source.iter().all(|word| table.probability(word, "eine") <= 1.0));
        }
    }
}
