//! The share of people's translations in which the rules find an error.

use mtqe_checks::{Check, Checker, Finding, Severity};
use rayon::prelude::*;

use crate::check::Checks;
use crate::sets::translations::Translations;

const MAX_NEWS_MEAN: f64 = 3.0;
const MAX_NEWS_LANGUAGE: f64 = 6.0;
const MAX_INTERFACE: f64 = 2.0;

/// The findings of each row.
type Rows = Vec<Vec<Finding>>;

/// Both halves are bounded, since `numbers` and `units` were tuned on the one that the rest hold out.
pub fn run(checks: &mut Checks, news: &[Translations], interface: &[Translations]) {
    let [held_out, other] = [true, false].map(|half| totals(checks, news, interface, half));

    // These need a glossary, a limit, a job or a model, and the data has none.
    let is_idle = |check: &Check| {
        matches!(
            check,
            Check::Terms | Check::Length | Check::Consistency | Check::Meaning
        )
    };
    for check in Check::ALL.iter().filter(|check| !is_idle(check)) {
        let [news, interface] = match check {
            Check::Numbers | Check::Units => &other,
            _ => &held_out,
        };
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| {
            let is_it =
                |finding: &Finding| finding.check == check.name() && finding.severity == severity;
            format!(
                "{:5.2} {:5.2}",
                percent(news, is_it),
                percent(interface, is_it)
            )
        });
        let what = format!("% of unseen news and interface, {check:15}");
        checks.report(&what, format!("errors {errors}, warnings {warnings}"));
    }
}

/// Bounds one half, and returns its news and its interface strings.
fn totals(
    checks: &mut Checks,
    news: &[Translations],
    interface: &[Translations],
    is_held_out: bool,
) -> [Rows; 2] {
    let half = if is_held_out {
        "held-out half"
    } else {
        "other half"
    };
    let by_language = findings(news, is_held_out);
    let held = |rows: &Rows| percent(rows, Finding::is_error);
    let shares: Vec<f64> = by_language.iter().map(held).collect();
    let named = news
        .iter()
        .zip(&shares)
        .map(|(set, share)| format!("{} {share:.1}", set.pair.target()));
    checks.report(
        &format!("{half}: % of news held"),
        named.collect::<Vec<_>>().join(", "),
    );

    // Every language has the same lines, so this is also the mean over languages.
    let news = by_language.concat();
    let what = format!("{half}: % of {} news sentences held", news.len());
    checks.at_most(&what, held(&news), MAX_NEWS_MEAN);
    let what = format!("{half}: % of news held in the worst language");
    checks.at_most(
        &what,
        shares.into_iter().fold(0.0, f64::max),
        MAX_NEWS_LANGUAGE,
    );
    let interface = findings(interface, is_held_out).concat();
    let what = format!("{half}: % of {} interface strings held", interface.len());
    checks.at_most(&what, held(&interface), MAX_INTERFACE);
    [news, interface]
}

fn findings(sets: &[Translations], is_held_out: bool) -> Vec<Rows> {
    let check = |set: &Translations| {
        let checker = Checker::new(set.pair);
        let rows = set.rows.iter().filter(|row| row.is_held_out == is_held_out);
        rows.map(|row| checker.check(row.segment())).collect()
    };
    sets.par_iter().map(check).collect()
}

fn percent(rows: &Rows, counts: impl Fn(&Finding) -> bool) -> f64 {
    let found = rows.iter().filter(|findings| findings.iter().any(&counts));
    100.0 * found.count() as f64 / rows.len() as f64
}
