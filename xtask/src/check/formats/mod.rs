//! Real files: each is read, and written back with fixed scores, as other tools see it.

mod cat;
mod po;

use std::io::Cursor;

use anyhow::Result;
use mtqe_formats::{
    Document, Finding, HandOver, Input, Languages, Score, Severity, Side, Verdict, read_terms,
};

use super::Checks;

/// Each sample of TBX, with a pair that it has. The first is in English alone.
const GLOSSARIES: [(&str, [&str; 2]); 3] = [
    ("basic.tbx", ["en", "en"]),
    ("omegat.tbx", ["en", "hu"]),
    ("statuses.tbx", ["de", "en"]),
];

pub fn run(checks: &mut Checks) -> Result<()> {
    cat::run(checks)?;
    po::run(checks)?;
    for (name, [source, target]) in GLOSSARIES {
        let input = Input::open(checks.reference(&format!("localisation/{name}"))?)?;
        let terms = read_terms(input, &Languages::new(source, target))?.len();
        checks.at_least(&format!("terms in {name}"), terms as f64, 1.0);
    }
    Ok(())
}

/// Holds `claim` if it is true of each named file.
fn of_all<'a>(checks: &mut Checks, claim: &str, files: impl Iterator<Item = (&'a str, bool)>) {
    let (passed, failed): (Vec<_>, Vec<_>) = files.partition(|&(_, holds)| holds);
    let failed: Vec<_> = failed.into_iter().map(|(name, _)| name).collect();
    let evidence = match failed.is_empty() {
        true => format!("all {} files", passed.len()),
        false => format!("not in {}", failed.join(", ")),
    };
    checks.holds(claim, failed.is_empty() && !passed.is_empty(), evidence);
}

fn read(name: &str, bytes: &[u8], languages: Option<&Languages>) -> Result<Document> {
    let input = Input::new(name, Cursor::new(bytes.to_vec()))?;
    Ok(Document::read(input, languages)?)
}

/// In these checks, an error holds every third row and the others ship.
fn is_held(index: usize) -> bool {
    index % 3 == 1
}

/// The document with `hter` for every row, or with no scores, and how many segments were locked.
fn write(document: &Document, hter: Option<f64>, hand_over: HandOver) -> Result<(Vec<u8>, usize)> {
    let error = || Finding {
        check: "codes",
        severity: Severity::Error,
        message: "“<b>” & “字” are lost".into(),
        side: Side::Mt,
        start: 0,
        end: 0,
    };
    let score = |index| {
        Some(Score {
            hter: hter?,
            high: 40.0,
            verdict: Some(if is_held(index) {
                Verdict::Edit
            } else {
                Verdict::Ship
            }),
            findings: Vec::from_iter(is_held(index).then(error)),
            ..Score::default()
        })
    };
    let scores: Vec<_> = (0..document.rows().len()).map(score).collect();
    let mut bytes = Vec::new();
    let locked = document.hand_over(&mut bytes, &scores, hand_over)?;
    Ok((bytes, locked))
}
