//! `cargo xtask check`: agreement with other tools, on real data. A module for each subject.

mod align;
pub mod checks;
mod compound;
pub mod encoder;
mod estimators;
mod formats;
mod lm;
mod metrics;
mod multilingual;
pub mod parser;
mod python;
mod reproduction;
mod review;
pub mod serving;
mod statistics;
pub mod svr;
mod tallies;
mod text;
pub mod translate;
mod verdicts;

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::names;
use crate::workspace::Workspace;

type Subject = fn(&mut Checks) -> Result<()>;

const SUBJECTS: &[(&str, Subject)] = &[
    ("text", text::run),
    ("metrics", metrics::run),
    ("statistics", statistics::run),
    ("lm", lm::run),
    ("compound", compound::run),
    ("parser", parser::run),
    ("align", align::run),
    ("translate", translate::run),
    ("encoder", encoder::run),
    ("svr", svr::run),
    ("formats", formats::run),
    ("checks", checks::run),
    ("review", review::run),
    ("reproduction", reproduction::run),
    ("estimators", estimators::run),
    ("multilingual", multilingual::run),
    ("verdicts", verdicts::run),
    ("tallies", tallies::run),
    ("python", python::run),
    ("serving", serving::run),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The subjects to check; all by default
    subjects: Vec<String>,
    /// The folder of other tools' files and their expected values
    #[arg(long, value_name = "DIR", env = "MTQE_REFERENCE")]
    reference: PathBuf,
    /// Add the whole sets and the slow accuracy checks
    #[arg(long)]
    full: bool,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let mut checks = Checks {
        workspace,
        full: arguments.full,
        reference: arguments.reference,
        passed: 0,
        failed: 0,
        shortfalls: 0,
    };
    for (name, subject) in names::select("subject", &arguments.subjects, SUBJECTS)? {
        println!("{name}");
        let start = Instant::now();
        if let Err(error) = subject(&mut checks) {
            checks.holds("runs to its end", false, format!("{error:#}"));
        }
        workspace.progress.finish();
        println!("  in {:.1} s", start.elapsed().as_secs_f64());
    }
    println!(
        "{} passed, {} failed, {} short of a goal",
        checks.passed, checks.failed, checks.shortfalls
    );
    ensure!(checks.failed == 0, "some checks failed");
    Ok(())
}

/// What a subject needs, and where it records its findings.
pub struct Checks<'a> {
    pub workspace: &'a Workspace,
    pub full: bool,
    reference: PathBuf,
    passed: usize,
    failed: usize,
    shortfalls: usize,
}

impl Checks<'_> {
    /// A file or folder under `--reference`, which must exist.
    pub fn reference(&self, name: &str) -> Result<PathBuf> {
        let path = self.reference.join(name);
        ensure!(
            path.exists(),
            "{} is missing; name the folder of reference files with --reference",
            path.display()
        );
        Ok(path)
    }

    pub fn holds(&mut self, claim: &str, holds: bool, evidence: impl Display) {
        let (count, verdict) = match holds {
            true => (&mut self.passed, "ok"),
            false => (&mut self.failed, "FAILED"),
        };
        *count += 1;
        self.show(verdict, claim, evidence);
    }

    pub fn at_least(&mut self, what: &str, value: f64, bound: f64) {
        let evidence = format!("{} (at least {})", figure(value), figure(bound));
        self.holds(what, value >= bound, evidence);
    }

    /// Holds `value` to the level that has been `reached`. Between that and the `goal` it is a
    /// shortfall, which is shown and counted but does not fail the run.
    pub fn aims_at(&mut self, what: &str, value: f64, reached: f64, goal: f64) {
        if !(reached..goal).contains(&value) {
            return self.at_least(what, value, if value >= goal { goal } else { reached });
        }
        self.shortfalls += 1;
        let [value, reached, goal] = [value, reached, goal].map(figure);
        self.show(
            "SHORT",
            what,
            format!("{value} (at least {reached}; the goal is {goal})"),
        );
    }

    pub fn at_most(&mut self, what: &str, value: f64, bound: f64) {
        let evidence = format!("{} (at most {})", figure(value), figure(bound));
        self.holds(what, value <= bound, evidence);
    }

    /// Holds two non-empty lists of equal length to a largest difference. NaN fails.
    pub fn agree(&mut self, what: &str, ours: &[f64], theirs: &[f64], tolerance: f64) {
        if ours.is_empty() || ours.len() != theirs.len() {
            let counts = format!("{} values against {}", ours.len(), theirs.len());
            return self.holds(what, false, counts);
        }
        let gaps = ours.iter().zip(theirs).map(|(a, b)| (a - b).abs());
        let largest = gaps.max_by(f64::total_cmp).unwrap_or(f64::NAN);
        let what = format!("{what}, largest difference of {}", ours.len());
        self.at_most(&what, largest, tolerance);
    }

    /// Shows a figure that has no bound. It counts as neither passed nor failed.
    pub fn report(&self, what: &str, value: impl Display) {
        self.show("", what, value);
    }

    fn show(&self, verdict: &str, claim: &str, evidence: impl Display) {
        self.workspace.progress.finish();
        println!("  {verdict:6} {claim}: {evidence}");
    }
}

fn figure(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-3 {
        return format!("{value:.1e}");
    }
    ((value * 1e4).round() / 1e4).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_value_under_the_level_reached_fails() {
        let workspace = Workspace::new(None);
        for (value, counts) in [
            (0.6, (1, 0, 0)),
            (0.58, (0, 1, 0)),
            (0.579, (0, 0, 1)),
            (f64::NAN, (0, 0, 1)),
        ] {
            let mut checks = Checks {
                workspace: &workspace,
                full: false,
                reference: PathBuf::new(),
                passed: 0,
                failed: 0,
                shortfalls: 0,
            };
            checks.aims_at("Pearson", value, 0.58, 0.6);
            assert_eq!((checks.passed, checks.shortfalls, checks.failed), counts);
        }
    }
}
