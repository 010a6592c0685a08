//! The checks' descriptions are true, and `docs/checks.md` shows them.

use std::fmt::Write;
use std::{env, fs};

use mtqe_checks::{Check, Checker, Consistency, Example, Finding, MaxLength, Segment, Term};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/checks.md");
const START: &str = "<!-- Generated from the checks' descriptions. -->\n";
const END: &str = "<!-- End of the generated part. -->\n";

/// The findings of the good translation and then the bad one, as two rows of a job.
fn findings(example: &Example) -> [Vec<Finding>; 2] {
    let term = |&(source, target): &(&str, &str)| Term {
        source: source.into(),
        target: target.into(),
        ..Term::default()
    };
    let terms: Vec<Term> = example.glossary.iter().map(term).collect();
    let checker = Checker::new(example.pair.parse().unwrap()).glossary(terms);
    let mut rows = Consistency::default();
    [example.good, example.bad].map(|mt| {
        let segment = Segment::new(example.source, mt);
        let mut findings = checker.check_within(segment, example.max_length);
        findings.extend(rows.check(segment));
        findings
    })
}

#[test]
fn every_example_holds() {
    for check in Check::ALL {
        let [good, bad] = findings(&check.description().example);
        assert_eq!(good, [], "{check}");
        // It takes a model, so `cargo xtask check` tries its example.
        assert!(
            bad.iter().any(|found| found.check == check.name()) || *check == Check::Meaning,
            "{check}"
        );
    }
}

#[test]
fn a_check_is_skipped_by_its_name() {
    let checker = Checker::new("en-de".parse().unwrap());
    let segment = Segment::new("<b>Yes</b>", "Ja");
    assert_eq!(checker.check(segment).len(), 1);
    let checker = checker.skip("codes".parse().unwrap());
    assert_eq!(
        checker.for_pair("en-nl".parse().unwrap()).check(segment),
        []
    );
    let error = "tags".parse::<Check>().unwrap_err().to_string();
    assert!(
        error.contains("`tags`") && error.contains("codes, "),
        "{error}"
    );
}

#[test]
fn the_page_is_current() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (head, rest) = page.split_once(START).unwrap();
    let (_, tail) = rest.split_once(END).unwrap();
    let current = [head, START, &generated().unwrap(), END, tail].concat();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, current).unwrap();
    } else {
        let remedy = "run `UPDATE_DOCS=1 cargo test -p mtqe-checks`";
        assert!(page == current, "docs/checks.md is stale; {remedy}");
    }
}

fn generated() -> Result<String, std::fmt::Error> {
    let mut table = "\n| Check | Finds |\n|---|---|\n".to_owned();
    let mut sections = String::new();
    for check in Check::ALL {
        let about = check.description();
        let summary = about.finds.split(". ").next().unwrap_or(about.finds);
        writeln!(
            table,
            "| [`{check}`](#{check}) | {} |",
            summary.trim_end_matches('.')
        )?;

        let Example {
            pair,
            source,
            bad,
            good,
            glossary,
            max_length,
        } = about.example;
        writeln!(
            sections,
            "\n### {check}\n\n{}\n\n{}\n\n```text",
            about.finds, about.why
        )?;
        writeln!(sections, "pair     {pair}")?;
        for (source, target) in glossary {
            writeln!(sections, "term     {source} = {target}")?;
        }
        match max_length {
            Some(MaxLength::Chars(limit)) => writeln!(sections, "limit    {limit} characters")?,
            Some(MaxLength::Bytes(limit)) => writeln!(sections, "limit    {limit} bytes")?,
            None => {}
        }
        for (label, text) in [("source", source), ("good", good), ("bad", bad)] {
            // A space at the end would not be seen.
            let shown = text
                .strip_suffix(' ')
                .map_or(text.to_owned(), |text| format!("{text}␣"));
            writeln!(sections, "{label:8} {shown}")?;
        }
        let [_, found] = findings(&about.example);
        for finding in found.iter().filter(|found| found.check == check.name()) {
            writeln!(
                sections,
                "{:8} {}",
                finding.severity.name(),
                finding.message
            )?;
        }
        writeln!(sections, "```")?;
    }
    Ok(table + &sections + "\n")
}
