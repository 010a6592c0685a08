//! How good a model is on post-edited segments, and what each threshold would have shipped.

use std::collections::HashSet;

use mtqe_core::{Example, Verdict};
use mtqe_estimator::true_hter;
use mtqe_eval::{Interval, Scores, guaranteed_threshold};
use mtqe_formats::{Row, Score};
use rayon::prelude::*;
use serde::Serialize;

use crate::verdict::Gate;
use crate::{Error, Inputs, Triage};

/// The usual limit of light editing, in HTER points.
pub const LIGHT: f64 = 20.0;
const CONFIDENCE: f64 = 0.9;
const THRESHOLDS: [f64; 8] = [5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0];

/// A model's accuracy on segments whose true HTER is known.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The segments behind these figures.
    pub rows: usize,
    /// Pearson's correlation with true HTER, unless either side is constant.
    pub pearson: Option<f64>,
    /// Spearman's, likewise.
    pub spearman: Option<f64>,
    /// The mean absolute error, in HTER points.
    pub mae: f64,
    /// The root mean squared error.
    pub rmse: f64,
    /// WMT's measure of a ranking.
    pub delta_avg: Option<f64>,
    /// The share of labels inside their 80% interval.
    pub coverage: f64,
    /// Always predicting the mean of the model's training labels.
    pub baseline: Baseline,
    /// The mean prediction less the mean label. Below zero, the model underrates the work.
    pub bias: f64,
    /// Always predicting these segments' own mean.
    pub own_mean: Baseline,
    /// The best straight line from the length of the source, fitted on these segments.
    pub length_alone: LengthAlone,
    /// The highest true HTER that counts as light editing.
    pub light: f64,
    /// The segments that needed more than light editing.
    pub heavy: usize,
    /// The segments that an error holds at every threshold.
    pub held: usize,
    /// What would ship at some thresholds.
    pub thresholds: Vec<Threshold>,
    /// The answer to a limit on the heavy share, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guarantee: Option<Guarantee>,
}

/// The accuracy of a prediction from the logarithm of the source's characters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LengthAlone {
    /// Pearson's correlation with true HTER, unless either side is constant.
    pub pearson: Option<f64>,
    /// The mean absolute error.
    pub mae: f64,
    /// The root mean squared error.
    pub rmse: f64,
}

/// The highest threshold that keeps the heavy share of shipped segments under a limit, in new jobs
/// like the evaluated one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Guarantee {
    /// The limit, from 0 to 1.
    pub max_heavy_share: f64,
    /// How sure that is, from 0 to 1.
    pub confidence: f64,
    /// The threshold and what it ships here, unless these segments prove the limit for none.
    pub found: Option<Threshold>,
}

/// The errors of one constant prediction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Baseline {
    /// The prediction.
    pub hter: f64,
    /// Its mean absolute error.
    pub mae: f64,
    /// Its root mean squared error.
    pub rmse: f64,
}

/// The segments that get the verdict `ship` at one threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threshold {
    /// The threshold.
    pub threshold: f64,
    /// How many ship.
    pub shipped: usize,
    /// Their share of all segments.
    pub shipped_share: f64,
    /// Those of them that needed more than light editing.
    pub heavy: usize,
    /// Their share of the shipped ones, if any ship.
    pub heavy_share: Option<f64>,
    /// The shipped segments' mean true HTER, if any ship.
    pub mean_true_hter: Option<f64>,
}

impl Triage<'_> {
    /// Scores and checks post-edited `inputs` as a job, and compares the result with their true
    /// HTER. An HTER of at most `light` counts as light editing. With `max_heavy_share`, from 0 to
    /// 1, it also looks for a [`Guarantee`].
    pub fn evaluate(
        &self,
        inputs: &Inputs,
        light: f64,
        max_heavy_share: Option<f64>,
    ) -> Result<Evaluation, Error> {
        let labelled = inputs.labelled(self.fixed_pair()?, self.pair.is_some(), self.progress)?;
        let label = |example: &Example<String>| {
            let post_edit = example.post_edit.as_deref().unwrap_or_default();
            let computed = || true_hter(&example.segment.mt, post_edit, self.tokenization);
            example.hter.unwrap_or_else(computed)
        };
        let labels: Vec<_> = labelled.examples.par_iter().map(label).collect();
        let row = |(example, (pair, max_length)): (Example<String>, _)| Row {
            pair,
            max_length,
            source: example.segment.source,
            mt: example.segment.mt,
            ..Row::default()
        };
        let rows: Vec<_> = (labelled.examples.into_iter().zip(labelled.contexts))
            .map(row)
            .collect();
        let pair = self.pair_of_rows(&rows)?;
        if self.fixed_pair()?.is_none() && rows.iter().any(|row| row.pair.is_none()) {
            self.progress.notice(&format!(
                "Read as {pair}, by the text; --pair overrides that."
            ));
        }
        let scores = self.judge_all(&rows, pair, true, self.progress)?;
        let length = |row: &Row| (row.source.chars().count() as f64).ln_1p();
        let lengths: Vec<f64> = rows.iter().map(length).collect();
        let scores: Vec<_> = scores.into_iter().flatten().collect();
        let mut seen = HashSet::new();
        let is_new: Vec<_> = rows
            .iter()
            .map(|row| seen.insert((&row.source, &row.mt)))
            .collect();
        let mean = self.model.estimator().info().held_out.mean_hter;
        Evaluation::new(
            &scores,
            &labels,
            (&lengths, &is_new),
            mean,
            (light, max_heavy_share),
        )
    }
}

impl Baseline {
    fn new(hter: f64, labels: &[f64]) -> Result<Self, Error> {
        let Scores { mae, rmse, .. } = Scores::new(&vec![hter; labels.len()], labels)?;
        Ok(Self { hter, mae, rmse })
    }
}

impl LengthAlone {
    fn new(lengths: &[f64], labels: &[f64]) -> Result<Self, Error> {
        let (length, label) = (average(lengths), average(labels));
        let centred: Vec<f64> = lengths.iter().map(|own| own - length).collect();
        let dot = |other: &[f64]| centred.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        let slope = dot(labels) / dot(&centred).max(1e-6);
        let line: Vec<f64> = centred
            .iter()
            .map(|length| label + slope * length)
            .collect();
        let Scores {
            pearson, mae, rmse, ..
        } = Scores::new(&line, labels)?;
        Ok(Self { pearson, mae, rmse })
    }
}

fn average(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Evaluation {
    /// A row `is_new` unless an earlier one has its source and its MT.
    fn new(
        scores: &[Score],
        labels: &[f64],
        (lengths, is_new): (&[f64], &[bool]),
        mean: f64,
        (light, max_heavy_share): (f64, Option<f64>),
    ) -> Result<Self, Error> {
        let rows = labels.len();
        let predicted: Vec<_> = scores.iter().map(|score| score.hter).collect();
        let ours = Scores::new(&predicted, labels)?;
        let interval = |&Score { low, high, .. }: &Score| Interval { low, high };
        let intervals: Vec<_> = scores.iter().map(interval).collect();
        // The question is what the MT would have got, so the editors' approval plays no part.
        let gates: Vec<_> = scores.iter().map(|score| Gate::new(score, false)).collect();
        let count_heavy = |labels: &[f64]| labels.iter().filter(|&&label| label > light).count();
        let at = |threshold| {
            let shipped = (gates.iter().zip(labels))
                .filter(|(gate, _)| gate.verdict(threshold) == Verdict::Ship);
            let shipped: Vec<_> = shipped.map(|(_, &label)| label).collect();
            let per_shipped = |sum: f64| (!shipped.is_empty()).then(|| sum / shipped.len() as f64);
            Threshold {
                threshold,
                shipped: shipped.len(),
                shipped_share: shipped.len() as f64 / rows as f64,
                heavy: count_heavy(&shipped),
                heavy_share: per_shipped(count_heavy(&shipped) as f64),
                mean_true_hter: per_shipped(shipped.iter().sum()),
            }
        };
        let guarantee = |max_heavy_share| {
            // A repeat is no further evidence.
            let open = (gates.iter().zip(labels).zip(is_new))
                .filter(|(_, is_new)| **is_new)
                .filter_map(|((gate, &label), _)| Some((gate.ships_from?, label > light)));
            let (scores, is_heavy): (Vec<f64>, Vec<bool>) = open.unzip();
            let found = guaranteed_threshold(&scores, &is_heavy, max_heavy_share, CONFIDENCE)?;
            Ok::<_, Error>(Guarantee {
                max_heavy_share,
                confidence: CONFIDENCE,
                found: found.map(|found| at(found.threshold)),
            })
        };
        Ok(Self {
            rows,
            pearson: ours.pearson,
            spearman: ours.spearman,
            mae: ours.mae,
            rmse: ours.rmse,
            delta_avg: ours.delta_avg,
            coverage: mtqe_eval::coverage(&intervals, labels)?,
            baseline: Baseline::new(mean, labels)?,
            bias: average(&predicted) - average(labels),
            own_mean: Baseline::new(average(labels), labels)?,
            length_alone: LengthAlone::new(lengths, labels)?,
            light,
            heavy: count_heavy(labels),
            held: (gates.iter().filter(|gate| gate.ships_from.is_none())).count(),
            thresholds: THRESHOLDS.map(at).into(),
            guarantee: max_heavy_share.map(guarantee).transpose()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use mtqe_core::{Finding, Severity, Side};

    use super::*;

    #[test]
    fn repeats_prove_no_guarantee() {
        let found = |is_new: [bool; 60]| {
            let (scores, labels) = (vec![Score::default(); 60], [0.0; 60]);
            let limits = (LIGHT, Some(0.05));
            let evaluation = Evaluation::new(&scores, &labels, (&labels, &is_new), 0.0, limits);
            evaluation.unwrap().guarantee.unwrap().found.is_some()
        };
        assert!(found([true; 60]) && !found(std::array::from_fn(|row| row < 2)));
    }

    #[test]
    fn the_threshold_table_counts_what_ships_and_what_should_not_have() {
        let score = |hter: f64| Score {
            hter,
            low: hter - 5.0,
            high: hter + 5.0,
            ..Score::default()
        };
        let mut scores = [8.0, 10.0, 12.0, 1.0].map(score);
        scores[3].findings.push(Finding {
            check: "numbers",
            severity: Severity::Error,
            message: String::new(),
            side: Side::Mt,
            start: 0,
            end: 1,
        });
        let evaluation = Evaluation::new(
            &scores,
            &[20.0, 30.0, 10.0, 5.0],
            (&[4.0, 6.0, 2.0, 1.0], &[true; 4]),
            30.0,
            (20.0, Some(0.05)),
        )
        .unwrap();
        assert_eq!((evaluation.bias, evaluation.own_mean.hter), (-8.5, 16.25));
        assert!(
            evaluation.length_alone.rmse < 1e-9 && evaluation.guarantee.unwrap().found.is_none()
        );
        let row = |index: usize| {
            let row = &evaluation.thresholds[index];
            let shipped = (row.shipped, row.shipped_share);
            (shipped, row.heavy, row.heavy_share, row.mean_true_hter)
        };
        assert_eq!(row(0), ((0, 0.0), 0, None, None));
        assert_eq!(row(1), ((2, 0.5), 1, Some(0.5), Some(25.0)));
        assert_eq!(row(2), ((3, 0.75), 1, Some(1.0 / 3.0), Some(20.0)));
        assert_eq!((evaluation.heavy, evaluation.held), (1, 1));
        assert_eq!((evaluation.coverage, evaluation.baseline.mae), (0.5, 13.75));
    }
}
