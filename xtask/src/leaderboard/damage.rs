//! How a model scores good rows once they are given a gross failure.
//!
//! These are written apart from the damage that models train on, and are not random.

use anyhow::Result;
use mtqe_estimator::{Scorer, Segment};

use super::row::estimates;

pub struct Finding {
    pub failure: &'static str,
    /// Whether nothing of the translation is left.
    pub replaces_all: bool,
    /// The share of rows that score worse than they did undamaged.
    pub worse: f64,
    pub mean_hter: f64,
}

/// Takes a segment, and the translation of a distant one.
type Damage = fn(Segment<&str>, &str) -> String;

const FAILURES: [(&str, bool, Damage); 5] = [
    ("copied source", true, |segment, _| {
        segment.source.to_owned()
    }),
    ("empty", true, |_, _| String::new()),
    ("half-finished", false, |segment, _| {
        halves(segment.mt).0.join(" ")
    }),
    ("repetition loop", false, |segment, _| {
        let (first, second) = halves(segment.mt);
        let looped = first[first.len().saturating_sub(3)..].repeat(4);
        [first, looped, second].concat().join(" ")
    }),
    ("unrelated sentence", true, |_, other| other.to_owned()),
];

pub fn findings(scorer: Scorer, segments: &[Segment<&str>]) -> Result<Vec<Finding>> {
    let score = |segments: &[Segment<&str>]| estimates(scorer, segments);
    let intact = score(segments)?;
    let count = segments.len();
    let finding = |&(failure, replaces_all, damage): &(&'static str, bool, Damage)| {
        let others = segments.iter().cycle().skip(count / 2);
        let texts: Vec<String> = segments
            .iter()
            .zip(others)
            .map(|(&segment, other)| damage(segment, other.mt))
            .collect();
        let damaged: Vec<_> = segments
            .iter()
            .zip(&texts)
            .map(|(&segment, mt)| Segment::new(segment.source, mt))
            .collect();
        let damaged = score(&damaged)?;
        let worse = damaged
            .iter()
            .zip(&intact)
            .filter(|(damaged, intact)| damaged.hter > intact.hter);
        Ok(Finding {
            failure,
            replaces_all,
            worse: worse.count() as f64 / count as f64,
            mean_hter: damaged.iter().map(|estimate| estimate.hter).sum::<f64>() / count as f64,
        })
    };
    FAILURES.iter().map(finding).collect()
}

fn halves(text: &str) -> (Vec<&str>, Vec<&str>) {
    let mut first: Vec<&str> = text.split_whitespace().collect();
    let second = first.split_off(first.len().div_ceil(2));
    (first, second)
}
