//! The rules of `mtqe-checks`: how often they hold people's translations, and how many faults they
//! catch.

mod alarms;
mod garbled;
mod gettext;
mod languages;
mod numbers;
mod paragraphs;
mod planted;

use anyhow::Result;
use mtqe_checks::{Check, Checker, LanguagePair, Segment};

use super::Checks;
use crate::sets::translations;

pub fn run(checks: &mut Checks) -> Result<()> {
    let news = translations::news(checks.workspace)?;
    let interface = translations::interface(checks.workspace)?;
    alarms::run(checks, &news, &interface);
    planted::run(checks, &interface);
    garbled::run(checks, &interface);
    numbers::run(checks, &news, &interface)?;
    languages::run(checks, &news);
    paragraphs::run(checks, &news);
    gettext::run(checks, &interface)?;
    Ok(())
}

/// A checker with these checks alone, so that no other's alarm counts as a catch.
fn only(kept: &[Check], pair: LanguagePair) -> Checker {
    let others = Check::ALL.iter().filter(|other| !kept.contains(other));
    others.fold(Checker::new(pair), |checker, &other| checker.skip(other))
}

fn holds(checker: &Checker, segment: Segment<&str>) -> bool {
    checker.check(segment).iter().any(|found| found.is_error())
}
