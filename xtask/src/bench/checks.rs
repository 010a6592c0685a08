//! All the rules against the tests of translate-toolkit's `pofilter`, from strings to findings.

use anyhow::Result;
use mtqe_checks::{Checker, Consistency};
use serde_json::json;

use super::{Race, best_seconds};
use crate::peers;
use crate::sets::translations::{self, Translations};
use crate::workspace::Workspace;

const RUNS: usize = 3;

pub fn run(workspace: &Workspace) -> Result<Race> {
    let sets = translations::interface(workspace)?;
    let strings: usize = sets.iter().map(|set| set.rows.len()).sum();
    let checkers: Vec<_> = sets.iter().map(|set| Checker::new(set.pair)).collect();
    let count = |(set, checker): (&Translations, &Checker)| {
        let mut seen = Consistency::default();
        let segments = set.rows.iter().map(|row| row.segment());
        segments
            .map(|it| checker.check(it).len() + seen.check(it).iter().len())
            .sum::<usize>()
    };
    let ours = best_seconds(RUNS, 1, || {
        Ok(sets.iter().zip(&checkers).map(count).sum::<usize>())
    })?;
    let language = |set: &Translations| {
        let rows: Vec<_> = set
            .rows
            .iter()
            .map(|row| [&row.source, &row.target])
            .collect();
        json!([set.pair.target().code(), rows])
    };
    let languages: Vec<_> = sets.iter().map(language).collect();
    let theirs: f64 = peers::ask("pofilter", &json!({"runs": RUNS, "languages": languages}))?;
    Ok(Race {
        peer: "pofilter",
        ours: strings as f64 / ours,
        theirs: strings as f64 / theirs,
        unit: "segments/s",
        method: format!(
            "{strings} interface strings in {} languages, each side's default checks, one thread, best of {RUNS}",
            sets.len()
        ),
    })
}
