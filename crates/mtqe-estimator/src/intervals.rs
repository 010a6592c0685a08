//! Intervals and accuracy figures from held-out predictions, in the same way for every kind.

use mtqe_core::{HeldOut, Prediction};
use mtqe_eval::{Calibration, Folds, Interval, Scores, coverage};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::info::Accuracy;
use crate::text::Tokens;

const SIGNALS: usize = 2;
const COVERAGE_FOLDS: usize = 5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Intervals(Calibration);

impl Intervals {
    /// Calibrates on `held_out`. `mt_tokens` gives the length of the translation at an index.
    pub(crate) fn fit(
        held_out: &[HeldOut],
        mt_tokens: impl Fn(usize) -> usize,
    ) -> Result<(Self, Accuracy), Error> {
        let predicted: Vec<f64> = held_out.iter().map(|row| row.prediction.hter).collect();
        let labels: Vec<f64> = held_out.iter().map(|row| row.label).collect();
        let signals: Vec<_> = held_out
            .iter()
            .map(|row| signals(&row.prediction, mt_tokens(row.index)))
            .collect();
        let calibrate = |on: &[usize]| {
            let column =
                |value: &dyn Fn(usize) -> f64| on.iter().copied().map(value).collect::<Vec<_>>();
            let signals = [0, 1].map(|signal| column(&|row| signals[row][signal]));
            Calibration::fit(
                &column(&|row| predicted[row]),
                &column(&|row| labels[row]),
                &[&signals[0], &signals[1]],
            )
        };
        let all: Vec<usize> = (0..held_out.len()).collect();
        let out_of_fold = Folds::new(&all, COVERAGE_FOLDS, 0)?.out_of_fold(|split| {
            let calibration = calibrate(&split.train)?;
            let interval = |&row: &usize| calibration.interval(predicted[row], &signals[row]);
            split.held_out.iter().map(interval).collect()
        })?;

        let count = held_out.len();
        let mean_hter = labels.iter().sum::<f64>() / count as f64;
        let ours = Scores::new(&predicted, &labels)?;
        let baseline = Scores::new(&vec![mean_hter; count], &labels)?;
        let accuracy = Accuracy {
            rows: count,
            pearson: ours.pearson,
            mae: ours.mae,
            rmse: ours.rmse,
            mean_hter,
            baseline_mae: baseline.mae,
            baseline_rmse: baseline.rmse,
            coverage: coverage(&out_of_fold, &labels)?,
        };
        Ok((Self(calibrate(&all)?), accuracy))
    }

    /// The 80% interval. A score that a rule gave has no width.
    pub(crate) fn around(
        &self,
        prediction: &Prediction,
        segment: &Tokens,
    ) -> Result<Interval, Error> {
        let hter = prediction.hter;
        Ok(match prediction.expected_error {
            Some(_) => self
                .0
                .interval(hter, &signals(prediction, segment.mt.len()))?,
            None => Interval {
                low: hter,
                high: hter,
            },
        })
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        if self.0.signals() != SIGNALS {
            return Err("its intervals are for another model".into());
        }
        self.0.validate()
    }
}

fn signals(prediction: &Prediction, mt_tokens: usize) -> [f64; SIGNALS] {
    [
        prediction.expected_error.unwrap_or(0.0),
        (mt_tokens as f64).ln_1p(),
    ]
}
