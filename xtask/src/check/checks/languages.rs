//! News sentences in every language, each given as a translation into every other.

use mtqe_checks::{Check, Checker, Segment};
use rayon::prelude::*;

use super::{holds, only};
use crate::check::Checks;
use crate::sets::translations::Translations;

const MIN_PERCENT_HELD: f64 = 95.0;
/// Counted in the English, since not every script parts its words.
const MIN_WORDS: usize = 6;
/// Without `--full`, one line in so many is tried.
const STEP: usize = 10;
const WORST_SHOWN: usize = 6;

pub fn run(checks: &mut Checks, news: &[Translations]) {
    let step = if checks.full { 1 } else { STEP };
    let percent_held = |checker: &Checker, actual: &Translations, is_copy: bool| {
        let rows = actual
            .held_out()
            .filter(|row| row.source.split_whitespace().count() >= MIN_WORDS);
        let segments = rows.step_by(step).map(|row| {
            Segment::new(
                &*row.source,
                if is_copy { &row.source } else { &row.target },
            )
        });
        let verdicts: Vec<bool> = segments.map(|segment| holds(checker, segment)).collect();
        100.0 * verdicts.iter().filter(|&&is_held| is_held).count() as f64 / verdicts.len() as f64
    };
    let mut pairs: Vec<(f64, String)> = (news.par_iter())
        .flat_map_iter(|expected| {
            let checker = only(&[Check::Language], expected.pair);
            let others = news.iter().filter(|actual| actual.pair != expected.pair);
            let name = |actual: &Translations| {
                format!("{} for {}", actual.pair.target(), expected.pair.target())
            };
            others
                .map(|actual| (percent_held(&checker, actual, false), name(actual)))
                .collect::<Vec<_>>()
        })
        .collect();
    let mean = pairs.iter().map(|(percent, _)| percent).sum::<f64>() / pairs.len() as f64;
    let what = format!(
        "% of sentences in a wrong language that are held, over {} pairs",
        pairs.len()
    );
    checks.at_least(&what, mean, MIN_PERCENT_HELD);
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let worst: Vec<_> = pairs
        .iter()
        .take(WORST_SHOWN)
        .map(|(percent, name)| format!("{name} {percent:.0}"))
        .collect();
    checks.report("% held in the worst pairs", worst.join(", "));

    let copies = news
        .iter()
        .map(|set| percent_held(&only(&[Check::Language], set.pair), set, true));
    checks.at_least(
        "% of untranslated sentences that are held",
        copies.sum::<f64>() / news.len() as f64,
        MIN_PERCENT_HELD,
    );
}
