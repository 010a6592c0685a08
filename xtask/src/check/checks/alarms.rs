//! The share of people's translations in which the rules find an error.

use mtqe_checks::{Check, Checker, Finding, Severity};
use rayon::prelude::*;

use super::data::Translations;
use crate::check::Checks;

const MAX_NEWS_MEAN: f64 = 3.0;
const MAX_NEWS_LANGUAGE: f64 = 6.0;
const MAX_INTERFACE: f64 = 2.0;

/// The findings of each held-out row of one language.
type Rows = Vec<Vec<Finding>>;

pub fn run(checks: &mut Checks, news: &[Translations], interface: &[Translations]) {
    let (by_language, interface) = (findings(news), findings(interface).concat());
    let held = |rows: &Rows| percent(rows, Finding::is_error);
    let shares: Vec<f64> = by_language.iter().map(held).collect();
    let named = news
        .iter()
        .zip(&shares)
        .map(|(set, share)| format!("{} {share:.1}", set.pair.target()));
    checks.report(
        "% of news held, by language",
        named.collect::<Vec<_>>().join(", "),
    );

    // Every language has the same lines, so this is also the mean over languages.
    let news = by_language.concat();
    let what = format!("% of {} news sentences held", news.len());
    checks.at_most(&what, held(&news), MAX_NEWS_MEAN);
    let worst = shares.into_iter().fold(0.0, f64::max);
    checks.at_most(
        "% of news held in the worst language",
        worst,
        MAX_NEWS_LANGUAGE,
    );
    let what = format!("% of {} interface strings held", interface.len());
    checks.at_most(&what, held(&interface), MAX_INTERFACE);

    // These need a glossary, a limit or a job, and the data has none.
    let is_idle = |check: &Check| matches!(check.name(), "terms" | "length" | "consistency");
    for check in Check::ALL.iter().filter(|check| !is_idle(check)) {
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| {
            let is_it =
                |finding: &Finding| finding.check == check.name() && finding.severity == severity;
            format!(
                "{:5.2} {:5.2}",
                percent(&news, is_it),
                percent(&interface, is_it)
            )
        });
        let what = format!("% of news and of interface, {check:15}");
        checks.report(&what, format!("errors {errors}, warnings {warnings}"));
    }
}

fn findings(sets: &[Translations]) -> Vec<Rows> {
    let check = |set: &Translations| {
        let checker = Checker::new(set.pair);
        set.held_out()
            .map(|row| checker.check(row.segment()))
            .collect()
    };
    sets.par_iter().map(check).collect()
}

fn percent(rows: &Rows, counts: impl Fn(&Finding) -> bool) -> f64 {
    let found = rows.iter().filter(|findings| findings.iter().any(&counts));
    100.0 * found.count() as f64 / rows.len() as f64
}
