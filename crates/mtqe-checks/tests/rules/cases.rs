//! The rows of `fixtures/cases/verdicts` that these rules decide.

use mtqe_checks::{Checker, Finding, Segment};

/// A file, and the check that must hold each of these rows.
const HELD: [(&str, &str, &[&str]); 8] = [
    (
        "harm",
        "numbers",
        &[
            "num0-bad", "num1-bad", "num2-bad", "num3-bad", "num4-bad", "num5-bad",
        ],
    ),
    ("harm", "units", &["num6-bad", "num7-bad"]),
    ("numbers", "numbers", &["digit-lost", "big-digit-lost"]),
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
    for (file, check, ids) in HELD {
        let rows = errors(file);
        for id in ids {
            let (_, found) = rows.iter().find(|(own, _)| own == id).unwrap();
            assert!(
                found.iter().any(|found| found.check == check),
                "{id}: {found:?}"
            );
        }
    }
}

#[test]
fn good_rows_have_no_error() {
    for file in [
        "broken-characters",
        "capitals",
        "harm",
        "names",
        "numbers",
        "paragraph",
        "placeholders",
    ] {
        let mut rows = errors(file);
        rows.retain(|(id, _)| id.contains("good"));
        assert!(
            !rows.is_empty() && rows.iter().all(|(_, found)| found.is_empty()),
            "{file}: {rows:?}"
        );
    }
}
