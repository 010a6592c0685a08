//! The built-in model in other pairs: its accuracy, its `meaning` check, and adapting it.
//!
//! All of it is on dev. The default run takes a part of each set, which has other figures.

use anyhow::Result;
use mtqe_eval::guaranteed_threshold;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::Checks;
use crate::corpus::Corpus;
use crate::leaderboard::adapting;
use crate::leaderboard::built_in::{Judge, mean};
use crate::leaderboard::row::Measured;

const QUICK_ROWS: usize = 200;
/// What has been reached, on a part and on the whole, and the goal. A level is the measured figure
/// less what another processor's rounding can take.
const PEARSON: ([f64; 2], f64) = ([0.565, 0.605], 0.62);
const AUC: ([f64; 2], f64) = ([0.78, 0.765], 0.80);
const DEMETR: [(f64, f64); 5] = [
    (93.0, 97.0),
    (90.0, 95.0),
    (65.0, 85.0),
    // 51.4 with AVX2 and 49.2 with VNNI: many additions have a risk close to the limit.
    (48.0, 80.0),
    (50.0, 50.0),
];
/// The limit allows 10% over MT, news and interfaces together, and people translate more freely
/// than engines do. The last is for DEMETR.
const FALSE_ALARMS: [f64; 4] = [10.0, 16.0, 16.0, 10.0];
/// The standard error of a percentage of [`QUICK_ROWS`] is up to 3.5 points.
const QUICK_SLACK: f64 = 5.0;
const SPLITS: usize = 200;
const LIGHT: f64 = 20.0;

pub fn run(checks: &mut Checks) -> Result<()> {
    let (size, slack) = if checks.full {
        (1, 0.0)
    } else {
        (0, QUICK_SLACK)
    };
    let judge = Judge::new(checks.workspace, [QUICK_ROWS, usize::MAX][size])?;
    let post_edits = judge.post_edits("dev")?;
    let pearson = mean(post_edits.iter().map(|(_, measured)| measured.pearson()));
    checks.aims_at("MLQE-PE, mean Pearson", pearson, PEARSON.0[size], PEARSON.1);
    let coverage = mean(post_edits.iter().map(|(_, measured)| measured.coverage));
    checks.at_least("MLQE-PE, mean coverage", coverage, 0.77);
    let auc = mean(judge.critical_errors("dev")?.iter().map(|one| one.ours[0]));
    checks.aims_at("critical errors, mean AUC", auc, AUC.0[size], AUC.1);

    let demetr = judge.demetr("dev")?;
    let false_alarms = judge.false_alarms()?;
    for (good, bound) in false_alarms.iter().chain(&demetr[..1]).zip(FALSE_ALARMS) {
        let what = format!("% of good translations that `meaning` holds, {}", good.name);
        checks.at_most(&what, good.by_meaning, bound + slack);
    }
    for (held, (reached, goal)) in demetr[1..].iter().zip(DEMETR) {
        let what = format!("% of DEMETR that is held, {}", held.name);
        checks.aims_at(&what, held.by_any_check, reached - slack, goal);
        checks.report(
            "  the same by risk alone, at 10% false alarms",
            format!("{:.1}", held.at_ten_percent(&demetr[0])),
        );
    }
    guarantee(checks, &post_edits)?;
    if checks.full {
        adapting(checks)?;
    }
    Ok(())
}

/// The threshold is chosen on a random half of the pooled rows, and tried on the other.
fn guarantee(checks: &mut Checks, post_edits: &[(&str, Measured)]) -> Result<()> {
    let mut rows: Vec<(f64, bool)> = Vec::new();
    for (set, measured) in post_edits {
        let labels = Corpus::load(checks.workspace, set)?.dev.hter;
        rows.extend(
            (measured.predictions.iter().copied()).zip(labels.iter().map(|&hter| hter > LIGHT)),
        );
    }
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for limit in [0.05, 0.15, 0.3] {
        let (mut found, mut broken) = (0, 0);
        for _ in 0..SPLITS {
            rows.shuffle(&mut random);
            let (known, new) = rows.split_at(rows.len() / 2);
            let (scores, is_heavy): (Vec<f64>, Vec<bool>) = known.iter().copied().unzip();
            if let Some(guarantee) = guaranteed_threshold(&scores, &is_heavy, limit, 0.9)? {
                let shipped: Vec<_> = new
                    .iter()
                    .filter(|row| row.0 <= guarantee.threshold)
                    .collect();
                found += 1;
                broken += usize::from(mean(shipped.iter().map(|row| f64::from(row.1))) > limit);
            }
        }
        let what = format!(
            "at most {}% heavy, with a threshold in {found} of {SPLITS} splits",
            100.0 * limit
        );
        checks.at_least(
            &format!("{what}: share of promises kept"),
            1.0 - broken as f64 / SPLITS as f64,
            0.88,
        );
    }
    Ok(())
}

fn adapting(checks: &mut Checks) -> Result<()> {
    for [curve, _] in adapting::curves(checks.workspace)? {
        let set = &curve.set;
        for (_, adapted, _) in curve.sizes.iter().filter(|size| size.0 == 100) {
            let what = format!("{set}, adapted on 100 rows");
            checks.at_least(
                &format!("{what}, Pearson beside `fast` on 2,000"),
                adapted.pearson,
                curve.fast.pearson,
            );
            checks.agree(
                &format!("{what}, coverage beside 80%"),
                &[adapted.coverage],
                &[0.8],
                0.06,
            );
        }
        let what = format!("{set}, the least p of doing worse than unadapted or from scratch");
        checks.at_least(&what, curve.least_p_of_worse()?, 0.05);
    }
    Ok(())
}
