//! A threshold whose share of bad rows is bounded, after Learn then Test (Angelopoulos et al. 2021).
//!
//! Each threshold has the exact binomial test of "more than the limit is bad under it". Thresholds
//! are tested upwards until one fails, which needs no correction for their number. The few rows of
//! a low threshold fail easily, so there are several starts, which share the allowed error.

use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};

use crate::correlation::sorted_by_value;
use crate::error::{Error, check_column};

/// The starts, in multiples of the fewest rows that can pass.
const STARTS: [usize; 3] = [1, 3, 9];

/// A threshold, and the rows at or under it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Guarantee {
    /// One of the scores.
    pub threshold: f64,
    /// The rows whose score is at most that.
    pub passed: usize,
    /// The bad ones among them.
    pub bad: usize,
}

/// The highest threshold at or under which, with `confidence`, at most `max_share` of new rows like
/// these are bad. It is `None` if these rows prove that of no threshold.
pub fn guaranteed_threshold(
    scores: &[f64],
    is_bad: &[bool],
    max_share: f64,
    confidence: f64,
) -> Result<Option<Guarantee>, Error> {
    check_column("predictions", scores, is_bad.len())?;
    let (mut passed, mut bad) = (0, 0);
    let rows = sorted_by_value(scores, is_bad.iter());
    let candidate = |tied: &[(f64, &bool)]| {
        passed += tied.len();
        bad += tied.iter().filter(|row| *row.1).count();
        let threshold = tied[0].0;
        Guarantee {
            threshold,
            passed,
            bad,
        }
    };
    let candidates: Vec<_> = rows.chunk_by(|a, b| a.0 == b.0).map(candidate).collect();
    // With k starts, the fewest rows n have (1 - max_share)ⁿ ≤ error / k. It is kept to those that
    // the rows reach, which the labels play no part in.
    let fewest = |count: usize| rows_to_prove(max_share, 1.0 - (1.0 - confidence) / count as f64);
    let is_reached = |&count: &usize| fewest(count).saturating_mul(STARTS[count - 1]) <= rows.len();
    let Some(count) = (1..=STARTS.len()).rev().find(is_reached) else {
        return Ok(None);
    };
    let holds = |candidate: &&Guarantee| {
        let chance = Binomial::new(max_share, candidate.passed as u64)
            .map(|law| law.cdf(candidate.bad as u64));
        max_share >= 1.0 || chance.is_ok_and(|chance| chance <= (1.0 - confidence) / count as f64)
    };
    let climb = |multiple: &usize| {
        let start =
            candidates.partition_point(|candidate| candidate.passed < multiple * fewest(count));
        candidates[start..].iter().take_while(holds).last().copied()
    };
    Ok(STARTS[..count]
        .iter()
        .filter_map(climb)
        .max_by_key(|found| found.passed))
}

/// The fewest rows, all good, that prove with `confidence` that at most `max_share` are bad.
fn rows_to_prove(max_share: f64, confidence: f64) -> usize {
    if max_share <= 0.0 {
        return usize::MAX;
    }
    (((1.0 - confidence).ln() / (-max_share).ln_1p()).ceil() as usize).max(1)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn it_takes_45_good_rows_to_prove_5_percent() {
        let prove = |rows: usize, limit| {
            let scores: Vec<f64> = (0..rows).map(|row| row as f64).collect();
            let found = guaranteed_threshold(&scores, &vec![false; rows], limit, 0.9);
            found.unwrap().map(|found| found.passed)
        };
        assert_eq!(
            [0, 44, 45].map(|rows| prove(rows, 0.05)),
            [None, None, Some(45)]
        );
        assert_eq!([prove(500, 0.0), prove(1, 1.0)], [None, Some(1)]);
    }

    #[test]
    fn the_promise_is_kept_and_is_of_use() {
        // A row with score s is bad with chance s, so half of threshold t is bad under it.
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut trial = |_| {
            let scores: Vec<f64> = (0..1000).map(|_| random.random()).collect();
            let is_bad: Vec<bool> = scores
                .iter()
                .map(|&score| random.random_bool(score))
                .collect();
            let found = guaranteed_threshold(&scores, &is_bad, 0.2, 0.9).unwrap();
            found.map_or(0.0, |found| found.threshold)
        };
        let thresholds: Vec<f64> = (0..100).map(&mut trial).collect();
        assert!(
            thresholds
                .iter()
                .filter(|&&threshold| threshold > 0.4)
                .count()
                <= 10
        );
        assert!(thresholds.iter().sum::<f64>() / 100.0 > 0.28);
    }
}
