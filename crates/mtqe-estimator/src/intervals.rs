//! Intervals and accuracy figures from held-out predictions, in the same way for every kind.

use mtqe_eval::{Calibration, Folds, Interval, Scores};
use mtqe_words::Prediction;
use serde::{Deserialize, Serialize};

use crate::text::{Labelled, Tokens};
use crate::{Error, HeldOut};

const SIGNALS: usize = 2;
const COVERAGE_FOLDS: usize = 5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Intervals(Calibration);

impl Intervals {
    /// Calibrates on `held_out`, whose indices are into `rows`.
    pub(crate) fn fit(
        held_out: &[mtqe_words::HeldOut],
        rows: &[Labelled],
    ) -> Result<(Self, HeldOut), Error> {
        let predicted: Vec<f64> = held_out.iter().map(|row| row.prediction.hter).collect();
        let labels: Vec<f64> = held_out.iter().map(|row| row.label).collect();
        let signals: Vec<_> = held_out
            .iter()
            .map(|row| signals(&row.prediction, &rows[row.index].segment))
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
        let covered: Vec<bool> = Folds::new(&all, COVERAGE_FOLDS, 0)?.out_of_fold(|split| {
            let calibration = calibrate(&split.train)?;
            let covers = |&row: &usize| {
                Ok(calibration
                    .interval(predicted[row], &signals[row])?
                    .contains(labels[row]))
            };
            split
                .held_out
                .iter()
                .map(covers)
                .collect::<Result<_, Error>>()
        })?;

        let count = held_out.len();
        let mean_hter = labels.iter().sum::<f64>() / count as f64;
        let (ours, baseline) = (
            Scores::new(&predicted, &labels)?,
            Scores::new(&vec![mean_hter; count], &labels)?,
        );
        let figures = HeldOut {
            rows: count,
            pearson: ours.pearson,
            mae: ours.mae,
            rmse: ours.rmse,
            mean_hter,
            baseline_mae: baseline.mae,
            baseline_rmse: baseline.rmse,
            coverage: covered.iter().filter(|&&covered| covered).count() as f64 / count as f64,
        };
        Ok((Self(calibrate(&all)?), figures))
    }

    /// The 80% interval. A score that a rule gave has no width.
    pub(crate) fn around(
        &self,
        prediction: &Prediction,
        segment: &Tokens,
    ) -> Result<Interval, Error> {
        Ok(match prediction.expected_error {
            Some(_) => self
                .0
                .interval(prediction.hter, &signals(prediction, segment))?,
            None => Interval {
                low: prediction.hter,
                high: prediction.hter,
            },
        })
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.0.signals() == SIGNALS
    }
}

fn signals(prediction: &Prediction, segment: &Tokens) -> [f64; SIGNALS] {
    [
        prediction.expected_error.unwrap_or(0.0),
        (segment.mt.len() as f64).ln_1p(),
    ]
}
