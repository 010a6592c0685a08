//! The rows of `fixtures/cases/verdicts` that these rules decide.

use mtqe_checks::{Checker, Finding, Segment};

/// A file, and the check that must hold each of these rows.
const HELD: &[(&str, &str, &[&str])] = &[
    (
        "harm",
        "numbers",
        &[
            "num0-bad", "num1-bad", "num2-bad", "num3-bad", "num4-bad", "num5-bad",
        ],
    ),
    ("harm", "units", &["num6-bad", "num7-bad"]),
    ("numbers", "numbers", &["digit-lost", "big-digit-lost"]),
    ("capitals", "language", &["copy-capitals"]),
    ("caps", "language", &["untranslated"]),
    (
        "harm",
        "language",
        &[
            "lang34-bad",
            "lang35-bad",
            "lang36-bad",
            "lang37-bad",
            "lang38-bad",
        ],
    ),
    ("wrong-language", "language", &["french", "russian"]),
    ("harm", "names", &["name14-bad", "name15-bad"]),
    ("names", "names", &["changed", "suffix", "prefix"]),
    ("harm", "sentences", &["drop18-bad"]),
    ("paragraph", "sentences", &["dropped", "untranslated"]),
    ("harm", "addresses", &["name16-bad", "name17-bad"]),
    ("harm", "codes", &["ph27-bad"]),
    (
        "harm",
        "placeholders",
        &[
            "ph21-bad", "ph22-bad", "ph23-bad", "ph24-bad", "ph25-bad", "ph26-bad", "ph28-bad",
        ],
    ),
    (
        "placeholders",
        "placeholders",
        &[
            "name-renamed",
            "time-translated",
            "printf-split",
            "fluent-split",
            "icu-translated",
        ],
    ),
    (
        "broken-characters",
        "characters",
        &["replacement", "mojibake"],
    ),
];

/// Each row's id and errors.
fn errors(file: &str) -> Vec<(String, Vec<Finding>)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/cases/verdicts");
    let table = std::fs::read_to_string(format!("{folder}/{file}.tsv")).unwrap();
    let checker = Checker::new("en-de".parse().unwrap());
    let row = |line: &str| {
        let [id, source, mt] = line.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let mut findings = checker.check(Segment::new(source, mt));
        findings.retain(Finding::is_error);
        (id.to_owned(), findings)
    };
    table.lines().skip(1).map(row).collect()
}

#[test]
fn bad_rows_are_held_for_their_cause() {
    for (file, check, ids) in HELD.iter().copied() {
        let rows = errors(file);
        for id in ids {
            let named: Vec<_> = rows.iter().filter(|(own, _)| own == id).collect();
            let is_held = |found: &[Finding]| found.iter().any(|found| found.check == check);
            assert!(
                !named.is_empty() && named.iter().all(|(_, found)| is_held(found)),
                "{id}: {named:?}"
            );
        }
    }
}

#[test]
fn good_rows_have_no_error() {
    for file in [
        "broken-characters",
        "capitals",
        "caps",
        "harm",
        "names",
        "numbers",
        "paragraph",
        "placeholders",
        "wrong-language",
    ] {
        let mut rows = errors(file);
        rows.retain(|(id, _)| {
            id.contains("good") || ["bare", "correct", "german"].contains(&id.as_str())
        });
        assert!(
            !rows.is_empty() && rows.iter().all(|(_, found)| found.is_empty()),
            "{file}: {rows:?}"
        );
    }
}
