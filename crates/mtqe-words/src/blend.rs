//! Maps the taggers' outputs to HTER, by a ridge regression on held-out rows.
//!
//! With x as the centred [`terms`] of a row, y as its centred score and λ as [`RIDGE`]:
//!
//! ```text
//! m = (½, ½, 0, …)              the sentence's score and its words' mean probability of an edit
//! a = Σ (m·x) y / Σ (m·x)²      the least-squares slope of that mix, within SLOPES
//! w = argmin Σ (y - w·x)² + λ |w - a m|²
//! ```
//!
//! Where no words were tagged, m = (1, 0, …) and w = a m.

use mtqe_learn::mean;
use serde::{Deserialize, Serialize};

use crate::network::{Output, TAGS};

const TERMS: usize = TAGS + 2;
/// At this strength, w moves far from `a m` only with some thousands of rows.
const RIDGE: f32 = 1.0;
/// A small slope draws the scores of a model that learnt little towards the mean. The floor keeps
/// the taggers' ranking where a few rows happen to contradict it.
const SLOPES: (f32, f32) = (0.25, 1.5);
/// The rounds of coordinate descent.
const SWEEPS: usize = 200;
/// Sentences of up to this many words count as equally short.
const SHORT_WORDS: f32 = 5.0;
/// Scores are from 0 to 1, so λ |w - a m|² ≤ Σ y² keeps a fit on a million rows below this.
const WEIGHT_LIMIT: f32 = 1e4;

/// The intercept and the weight of each term.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Blend(f32, [f32; TERMS]);

impl Blend {
    pub(crate) fn fit(outputs: &[&Output], labels: &[f32], has_tags: bool) -> Self {
        let mut mix = [0.0; TERMS];
        (mix[0], mix[1]) = if has_tags { (0.5, 0.5) } else { (1.0, 0.0) };
        let rows: Vec<[f32; TERMS]> = outputs.iter().copied().map(terms).collect();
        let means: [f32; TERMS] =
            std::array::from_fn(|term| mean(rows.iter().map(|row| row[term])));
        let columns: [Vec<f32>; TERMS] =
            std::array::from_fn(|term| rows.iter().map(|row| row[term] - means[term]).collect());
        let mean_label = mean(labels.iter().copied());
        let mut errors: Vec<f32> = labels.iter().map(|label| label - mean_label).collect();

        let mixed: Vec<f32> = (rows.iter())
            .map(|row| dot(row, &mix) - dot(&means, &mix))
            .collect();
        let slope = dot(&mixed, &errors) / dot(&mixed, &mixed).max(f32::EPSILON);
        let slope = slope.clamp(SLOPES.0, SLOPES.1);
        let prior = mix.map(|weight| slope * weight);
        subtract(&mut errors, slope, &mixed);

        let mut weights = prior;
        let sweeps = if has_tags { SWEEPS } else { 0 };
        for (term, column) in columns.iter().enumerate().cycle().take(sweeps * TERMS) {
            let step = (dot(column, &errors) - RIDGE * (weights[term] - prior[term]))
                / (dot(column, column) + RIDGE);
            weights[term] += step;
            subtract(&mut errors, step, column);
        }
        Self(mean_label - dot(&means, &weights), weights)
    }

    /// The score from 0 to 1.
    pub(crate) fn apply(&self, output: &Output) -> f32 {
        (self.0 + dot(&terms(output), &self.1)).clamp(0.0, 1.0)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.1
            .iter()
            .chain([&self.0])
            .all(|weight| weight.abs() < WEIGHT_LIMIT)
    }
}

/// The sentence's score, how often each tag is expected for each word, and the shortness.
fn terms(output: &Output) -> [f32; TERMS] {
    let words = (output.tags.len() - 1) as f32;
    std::array::from_fn(|term| match term {
        0 => output.score,
        1..=TAGS => output.tags.iter().map(|tags| tags[term - 1]).sum::<f32>() / words,
        _ => 1.0 / words.max(SHORT_WORDS),
    })
}

fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

/// `errors -= factor * column`
fn subtract(errors: &mut [f32], factor: f32, column: &[f32]) {
    errors
        .iter_mut()
        .zip(column)
        .for_each(|(error, value)| *error -= factor * value);
}
