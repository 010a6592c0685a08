//! Tests of the public API.

use std::sync::LazyLock;

use mtqe_compound::{Settings, Splitter, Stored};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const COUNTS: &[(&str, usize)] = &[
    (
        "Arbeit Platz Tisch Schule Hof Öl Änderung Übung Text Buch Tag Zeit Haus Tür Schloss",
        5,
    ),
    ("Viel Leicht schreiben unteren Hochzeit Hoch Halt Ende", 5),
    ("vielleicht Haustür Ast", 1),
    ("Hochzeit unter", 50),
];

static SPLITTER: LazyLock<Splitter> = LazyLock::new(train);

fn train() -> Splitter {
    let repeat =
        |&(words, count): &(&'static str, _)| words.split(' ').flat_map(move |w| vec![w; count]);
    Splitter::train(COUNTS.iter().flat_map(repeat), &Settings::default())
}

#[track_caller]
fn check(splitter: &Splitter, word: &str, expected: &[&str]) {
    let parts: Vec<_> = splitter.split(word).iter().map(|part| part.text).collect();
    assert_eq!(parts, expected);
}

#[test]
fn other_words_stay_whole() {
    let too_long = "Haus".repeat(10_000);
    for word in [
        "",
        "-",
        "10-12",
        "Haus-",
        "Hochzeit",
        "vielleicht",
        "Vielleicht",
        "Unterhalt",
        "Ölbuch",
        "Astplatz",
        "Hausxyz",
        "Haus2tür",
        "textende",
        &too_long,
    ] {
        check(&SPLITTER, word, &[word]);
    }
}

#[test]
fn compounds_are_split() {
    for (word, parts) in [
        ("Haustür", &["Haus", "tür"][..]),
        ("haustür", &["haus", "tür"]),
        ("Arbeitsplatz", &["Arbeit", "platz"]),
        ("Tageszeit", &["Tag", "zeit"]),
        ("Schulhof", &["Schul", "hof"]),
        ("Schreibtisch", &["Schreib", "tisch"]),
        ("Schulbuchtext", &["Schul", "buch", "text"]),
        ("Haustürschloss", &["Haustür", "schloss"]),
        ("Übungsbuch", &["Übung", "buch"]),
        ("Textänderung", &["Text", "änderung"]),
        ("TEXTÄNDERUNG", &["TEXT", "ÄNDERUNG"]),
        ("3D-Übungsbuch", &["3D", "Übung", "buch"]),
        ("Öl\u{2011}Text", &["Öl", "Text"]),
    ] {
        check(&SPLITTER, word, parts);
    }
}

#[test]
fn parts_of_many_compounds_split_what_the_counts_do_not() {
    let nouns = "Arbeit Garten Tisch Platz Hof Zeit Buch Hafen ".repeat(5);
    let compounds =
        "Arbeitstisch Arbeitsplatz Arbeitshof Arbeitszeit Arbeitsbuch Gartentisch Gartenhof";
    let text = format!(
        "{nouns}{compounds} pflegen{}",
        " Gartenhafen Arbeitsgedöns".repeat(9)
    );
    let splitter = Splitter::train(text.split(' '), &Settings::default());
    let plain = Splitter::train_without_analogy(text.split(' '), &Settings::default());
    for (word, parts) in [
        ("Arbeitskluft", &["Arbeit", "kluft"][..]),
        ("Gartenhafen", &["Garten", "hafen"]),
        ("Gartenpfleger", &["Garten", "pfleger"]),
        ("Gartenkluft", &["Gartenkluft"]),
        ("Arbeitsgedöns", &["Arbeitsgedöns"]),
        ("Arbeitslose", &["Arbeitslose"]),
    ] {
        check(&splitter, word, parts);
        check(&plain, word, &[word]);
    }
}

#[test]
fn a_capital_that_opens_a_sentence_makes_no_noun() {
    let train = |text: &str| Splitter::train(text.split(' '), &Settings::default());
    check(&train(""), "Gartenimmer", &["Gartenimmer"]);
    check(&train("im Garten . Immer"), "Gartenimmer", &["Gartenimmer"]);
    check(
        &train("im Garten , Immer"),
        "Gartenimmer",
        &["Garten", "immer"],
    );
}

#[test]
fn saving_is_repeatable_and_loses_nothing() {
    let bytes = SPLITTER.to_bytes().unwrap();
    assert_eq!(bytes, train().to_bytes().unwrap());
    assert_eq!(Splitter::from_bytes(&bytes).unwrap(), *SPLITTER);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn parts_are_in_order_and_leave_out_only_fillers_and_hyphens(
        word in "(Haus|tür|Übung|buch|text|e?s|-|İ|ẞ|.){0,5}"
    ) {
        let (mut gaps, mut end) = (Vec::new(), 0);
        for part in SPLITTER.split(&word) {
            assert_eq!(part.text, &word[part.range.clone()]);
            gaps.push(&word[end..part.range.start]);
            end = part.range.end;
        }
        gaps.push(&word[end..]);
        for gap in gaps {
            assert!(["", "s", "es", "n", "en"].contains(&gap.trim_matches('-')), "{gap}");
        }
    }
}
