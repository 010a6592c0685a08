//! What each rule finds, and what it lets pass.

mod addresses;
mod cases;
mod characters;
mod codes;
mod descriptions;
mod language;
mod names;
mod numbers;
mod placeholders;
mod properties;
mod sentences;
mod terms;
mod warnings;

use mtqe_checks::{Check, Checker, Finding, Segment, Severity};

/// A source, a translation, and the text at the place of the first finding. It is empty for none.
type Case<'a> = (&'a str, &'a str, &'a str);

fn check(rule: Check, severity: Severity, pair: &str, cases: &[Case]) {
    check_with(&Checker::new(pair.parse().unwrap()), rule, severity, cases);
}

fn check_with(checker: &Checker, rule: Check, severity: Severity, cases: &[Case]) {
    let wrong = cases.iter().filter_map(|&(source, mt, expected)| {
        let segment = Segment::new(source, mt);
        let mut findings = checker.check(segment);
        for Finding { message, .. } in &findings {
            assert!(
                !message.starts_with(char::is_lowercase) && message.ends_with('.'),
                "{message}"
            );
        }
        findings.retain(|found| found.check == rule.name() && found.severity == severity);
        let found = findings.first().map(|found| place(segment, found));
        (found.as_deref() != Some(expected).filter(|text| !text.is_empty()))
            .then(|| format!("{source} => {mt}: {found:?} {findings:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn errors(rule: Check, pair: &str, cases: &[Case]) {
    check(rule, Severity::Error, pair, cases);
}

fn place(segment: Segment<&str>, finding: &Finding) -> String {
    let chars = segment.side(finding.side).chars();
    chars.take(finding.end).skip(finding.start).collect()
}
