//! Any source and translation, parted by a tab, give findings whose places are in them.

#![no_main]

use std::sync::LazyLock;

use mtqe_checks::{Checker, MaxLength, Segment};
use mtqe_fuzz::seed;

const SEEDS: [&str; 4] = [
    "<a href=\"%(url)s\">Pay $1,500</a> &amp; go.\t<a href='%1$s'>1.500 € zahlen<b> Ã¼",
    "{n, plural, =0 {no} one {# {x}} other {#}}\t{ $n ->\n [one] a\n *[other] { $n }\n}",
    "{1>a<1} <ph id=\"1\">{0:N2}</ph> {{b}}\t<x id=\"1\" equiv-text=\"-\"/>${c} %1 {% d %}",
    "See https://example.com/a, C:\\a b\\c or XR-500.\tSiehe (a@example.com „3. Mai 2027",
];

static CHECKERS: LazyLock<[Checker; 3]> =
    LazyLock::new(|| ["en-de", "tr-ru", "ja-ar"].map(|pair| Checker::new(pair.parse().unwrap())));

libfuzzer_sys::fuzz_target!(init: seed("checks", SEEDS), |bytes: &[u8]| check(bytes));

fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (source, mt) = text.split_once('\t').unwrap_or((&text, &text));
    let segment = Segment::new(source, mt);
    for checker in CHECKERS.iter() {
        for finding in checker.check_within(segment, Some(MaxLength::Bytes(20))) {
            let length = segment.side(finding.side).chars().count();
            assert!(finding.start <= finding.end && finding.end <= length);
        }
    }
}
