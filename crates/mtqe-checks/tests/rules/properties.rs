//! What holds for any text.

use std::sync::LazyLock;

use mtqe_checks::{Check, Checker, MaxLength, Segment, Term};
use mtqe_core::MAX_SEGMENT_CHARS;
use mtqe_markup::{Markup, Prose};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

static CHECKER: LazyLock<Checker> = LazyLock::new(|| {
    let term = |(source, target, is_forbidden): (&str, &str, bool)| Term {
        source: source.into(),
        target: target.into(),
        is_forbidden,
    };
    let glossary = [("a", "語 Ü", false), ("Ü 1", "s", false), ("", "n", true)].map(term);
    Checker::new("en-de".parse().unwrap()).glossary(glossary)
});

/// Pieces of every syntax.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "\n", "a", "Ü", "語", "😆", "1", "2", ".", ",", ":", "'", "\"", "(", ")", "[", "]", "-", "/", "\\", "n", "s", "?",
    "{", "}", "<", ">", "%", "$", "#", "&", ";", "*", "=", "@", "_", "Ã", "¼", "…", "\u{a0}",
    "{n, plural, ", "{g, select, ", "one {", "other {", "{ $n ->", "*[other]", "[one]", "{a}", "{{", "}}",
    "<b>", "</b>", "<p>", "<a href=\"", "\">", "<ph id=\"1\">", "</ph>", "<x id=\"1\"/>", "<x equiv-text=\" \"/>",
    "{1>", "<1}", "<!--", "-->", "{%", "%}", "&amp;", "&nbsp;", "%s", "%1", "%(a)", "%Y",
    "https://", "example.com", "XR-500", "C:\\",
    "Ann Lee", "Ann Ott", " Go on now. ", "İß", "да", "\u{301}", "ー", "+", "。",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..24).prop_map(|pieces| pieces.concat())
}

fn well_formed() -> impl Strategy<Value = String> {
    let leaves = [
        "word",
        "50% off",
        "%s",
        "%(a)d",
        "%%",
        "{0}",
        "{{b}}",
        "${c}",
        "<br>",
        "&lt;",
        "<x id=\"1\"/>",
    ];
    let leaf = prop::sample::select(leaves.to_vec()).prop_map(str::to_owned);
    leaf.prop_recursive(4, 24, 2, |inner| {
        (0..5, inner.clone(), inner).prop_map(|(shape, a, b)| match shape {
            0 => format!("<b>{a}</b> {b}"),
            1 => format!("{{1>{a}<1}} {b}"),
            2 => format!("{{n, plural, one {{ {a} }} other {{# {b} }}}}"),
            3 => format!("{{g, select, f {{ {a} }} other {{ {b} }}}}"),
            _ => format!("{a} {b}"),
        })
    })
}

fn assert_in_range(segment: Segment<&str>) {
    for finding in CHECKER.check_within(segment, Some(MaxLength::Bytes(9))) {
        let length = segment.side(finding.side).chars().count();
        assert!(
            finding.start <= finding.end && finding.end <= length,
            "{finding:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn places_are_in_the_text(source in soup(), mt in soup()) {
        assert_in_range(Segment::new(&source, &mt));
        let markup = Markup::of(&mt);
        prop_assert!(markup.spans().flat_map(|span| [span.start, span.end]).is_sorted());
        let prose = Prose::from(&markup);
        for (at, c) in prose.as_str().char_indices() {
            prop_assert!(mt.get(prose.original(at..at + c.len_utf8())).is_some());
        }
    }

    #[test]
    fn a_copy_keeps_its_markup(text in well_formed()) {
        let checks = [Check::Placeholders, Check::Codes, Check::Addresses].map(Check::name);
        for finding in CHECKER.check(Segment::new(&text, &text)) {
            prop_assert!(!checks.contains(&finding.check), "{finding:?}");
        }
    }
}

#[test]
fn the_deepest_nesting_needs_no_stack() {
    for (open, close) in [
        ("{n,plural,other{", "}}"),
        ("{$n->*[a]", "}"),
        ("<b>", "</b>"),
        ("(", ")"),
    ] {
        let depth = MAX_SEGMENT_CHARS / (open.len() + close.len());
        let text = open.repeat(depth) + &close.repeat(depth);
        assert_in_range(Segment::new(&text, &text));
        assert_in_range(Segment::new(&text, &open.repeat(depth)));
    }
}
