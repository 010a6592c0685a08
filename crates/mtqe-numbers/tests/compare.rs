//! The cases of `cases.tsv`, the ranges of matches, and what holds for any text.

use std::sync::LazyLock;

use mtqe_numbers::{Numbers, Segment, Severity};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn numbers(pair: &str) -> Numbers {
    Numbers::new(&pair.parse().unwrap())
}

#[test]
fn each_case_finds_what_it_should() {
    let mut by_pair = std::collections::HashMap::new();
    let mut failures = Vec::new();
    for line in include_str!("cases.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let [pair, expected, source, mt] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let comparison = by_pair
            .entry(pair)
            .or_insert_with(|| numbers(pair))
            .compare(Segment::new(source, mt));
        let found = comparison.mismatches.iter().map(|mismatch| {
            let mark = if mismatch.severity == Severity::Warning {
                "?"
            } else {
                ""
            };
            format!("{:?}{mark}", mismatch.kind)
        });
        let found = found.collect::<Vec<_>>().join(" ");
        if found != expected.trim_matches('-') {
            failures.push(format!("{line}\tfound: {found}"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// Each match is given as its number and then its number with the unit, in the source and in the translation.
#[track_caller]
fn check_matches(pair: &str, source: &str, mt: &str, expected: &[[&str; 4]]) {
    let matches = numbers(pair)
        .compare(Segment::new(source, mt))
        .matches
        .into_iter();
    let found = matches.map(|one| {
        [
            &source[one.number.source],
            &mt[one.number.mt],
            &source[one.with_unit.source],
            &mt[one.with_unit.mt],
        ]
    });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn a_match_covers_the_whole_item() {
    check_matches(
        "en-de",
        "$1,250.00",
        "1.250,00 $",
        &[["1,250.00", "1.250,00", "$1,250.00", "1.250,00 $"]],
    );
    check_matches(
        "en-de",
        "At -2.5 °C.",
        "Bei −2,5 °C.",
        &[["-2.5", "−2,5", "-2.5 °C", "−2,5 °C"]],
    );
    let check_whole = |pair, source: &str, mt: &str| {
        check_matches(
            pair,
            &format!("Yes: {source}!"),
            &format!("Ja: {mt}!"),
            &[[source, mt, source, mt]],
        );
    };
    check_whole("en-de", "03/04/2027", "04.03.2027");
    check_whole("en-de", "March 31st, 2027", "31. März 2027");
    check_whole("en-es", "31 March 2027", "31 de marzo de 2027");
    check_whole("en-ja", "31 March 2027", "2027年3月31日");
    check_whole("en-de", "3:30 pm", "15.30 Uhr");
    check_whole("en-ja", "3:30 pm", "午後3時30分");
    check_whole("en-zh", "3 million", "300万");
    check_whole("en-fr", "0800 555 111", "08 00 55 51 11");
}

#[test]
fn an_item_with_an_error_is_no_match() {
    check_matches("en-de", "31 March 2027", "31. Mai 2027", &[]);
    check_matches("en-de", "10 mg of 7", "10 g von 7", &[["7"; 4]]);
    check_matches("en-de", "12/31/2024", "12/31/2024", &[]);
}

#[test]
fn long_runs_are_compared_to_their_end() {
    let numbers = numbers("en-de");
    for piece in [
        "9", "1,", "1.2,", "1 ", "123 ", "1/", "12:", "5 mg ", "million ",
    ] {
        let text = |end| format!("{} x {end}", piece.repeat(19_000 / piece.len()));
        assert!(
            numbers
                .compare(Segment::new(&text(77), &text(78)))
                .has_error(),
            "{piece}"
        );
    }
}

/// Texts that are dense in what the readers look for.
fn text() -> impl Strategy<Value = String> {
    const WORDS: &str = "million|m|bn|half a|and|a|twenty|fünf|und|March|Mai|pm|Uhr|h|mg|ft|$|€|%|万|億|二|十|〇|月|時|半|午後|½|²|Ⅳ|XI|٣|만|ב|ו|שלוש|tháng|minus|±|st|s|version";
    let word = prop::sample::select(WORDS.split('|').collect::<Vec<_>>()).prop_map(String::from);
    let piece = prop_oneof![4 => "[0-9]{1,4}", 5 => "[ .,:/'−-]", 3 => " ", 5 => word, 1 => "[0-9]{17,22}", 1 => ".{1,3}"];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

static PAIRS: LazyLock<[Numbers; 6]> =
    LazyLock::new(|| ["en-de", "de-en", "ja-he", "vi-ko", "sw-zh", "en-en"].map(numbers));

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_range_is_in_its_text(source in text(), mt in text()) {
        for (numbers, mt) in PAIRS.iter().flat_map(|numbers| [(numbers, &mt), (numbers, &source)]) {
            let comparison = numbers.compare(Segment::new(&source, mt));
            let mut end = 0;
            for found in comparison.matches {
                prop_assert!(end <= found.with_unit.source.start && found.with_unit.source.start <= found.number.source.start);
                end = found.with_unit.source.end;
                for ranges in [found.number, found.with_unit] {
                    prop_assert!(source.get(ranges.source).is_some() && mt.get(ranges.mt).is_some());
                }
            }
            for mismatch in comparison.mismatches {
                prop_assert!(mismatch.place.source.is_none_or(|range| source.get(range).is_some()));
                prop_assert!(mismatch.place.mt.is_none_or(|range| mt.get(range).is_some()));
            }
        }
    }

    #[test]
    fn a_text_agrees_with_itself(text in text()) {
        prop_assert_eq!(PAIRS[5].compare(Segment::new(&text, &text)).mismatches, []);
    }
}
