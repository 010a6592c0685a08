use serde::{Deserialize, Serialize};

use crate::error::{Error, check_column, check_pair};
use crate::scale::{Normaliser, Scale};
use crate::{Folds, Interval};

const MAX_HTER: f64 = 100.0;
/// One label in this many falls outside each end.
const ROWS_PER_MISS: usize = 10;
const SCALE_FOLDS: usize = 5;

/// Puts an 80% interval around a predicted HTER.
///
/// Each end is calibrated on its own, because HTER is skewed and often exactly 0. For each end, a
/// small regression learns how the error grows with the prediction and the optional signals, and
/// a conformal quantile of the errors over that scale leaves one label in ten outside. The
/// quantile is taken out of fold, so a scale that overfits a few rows does not narrow it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// For the prediction, then for each signal.
    normalisers: Vec<Normaliser>,
    below: Margin,
    above: Margin,
}

/// The distance from a prediction to one end of its interval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Margin {
    scale: Scale,
    quantile: f64,
}

impl Calibration {
    /// The share of labels that the intervals are meant to hold.
    pub const COVERAGE: f64 = 1.0 - 2.0 / ROWS_PER_MISS as f64;
    /// The fewest rows that [`fit`](Self::fit) accepts.
    pub const MIN_ROWS: usize = 20;

    /// Calibrates on rows that the model was **not** fitted on, with labels from 0 to 100.
    ///
    /// `signals` holds any number of columns, each with a value for every row, that may tell how
    /// sure the model is: a length, or the spread of an ensemble. Unit and direction are learned.
    pub fn fit(predicted: &[f64], labels: &[f64], signals: &[&[f64]]) -> Result<Self, Error> {
        check_pair("calibrating intervals", predicted, labels, Self::MIN_ROWS)?;
        for signal in signals {
            check_column("uncertainty signal values", signal, labels.len())?;
        }
        if let Some(row) = labels
            .iter()
            .position(|label| !(0.0..=MAX_HTER).contains(label))
        {
            return Err(Error::NotHter {
                what: "labels",
                row,
                value: labels[row],
            });
        }
        let predicted: Vec<f64> = predicted.iter().copied().map(clip).collect();
        let columns = [&[predicted.as_slice()], signals].concat();
        let normalisers: Vec<_> = columns
            .iter()
            .map(|column| Normaliser::fit(column))
            .collect();
        let inputs: Vec<_> = (0..labels.len())
            .map(|row| normalise(&normalisers, columns.iter().map(|column| column[row])))
            .collect();
        let margin = |direction: f64| {
            let errors = labels
                .iter()
                .zip(&predicted)
                .map(|(label, prediction)| (direction * (label - prediction)).max(0.0));
            Margin::fit(&inputs, &errors.collect::<Vec<_>>())
        };
        Ok(Self {
            below: margin(-1.0)?,
            above: margin(1.0)?,
            normalisers,
        })
    }

    /// The interval for one row, given its value of each signal in the order of [`fit`](Self::fit).
    ///
    /// It lies within 0 to 100 and holds the prediction, clipped to that range.
    pub fn interval(&self, predicted: f64, signals: &[f64]) -> Result<Interval, Error> {
        if signals.len() != self.signals() {
            return Err(Error::Signals {
                found: signals.len(),
                expected: self.signals(),
            });
        }
        check_column("predictions", &[predicted], 1)?;
        check_column("uncertainty signal values", signals, signals.len())?;
        let predicted = clip(predicted);
        let values = std::iter::once(predicted).chain(signals.iter().copied());
        let inputs = normalise(&self.normalisers, values);
        Ok(Interval {
            low: clip(predicted - self.below.at(&inputs)),
            high: clip(predicted + self.above.at(&inputs)),
        })
    }

    /// The number of signals that [`interval`](Self::interval) expects.
    pub fn signals(&self) -> usize {
        self.normalisers.len().saturating_sub(1)
    }

    /// Checks a calibration that was read from a file: every value must be one that
    /// [`fit`](Self::fit) can give.
    pub fn validate(&self) -> Result<(), String> {
        let inputs = self.normalisers.len();
        let is_sound = |margin: &Margin| {
            (0.0..f64::INFINITY).contains(&margin.quantile) && margin.scale.is_sound(inputs)
        };
        if inputs == 0
            || !self.normalisers.iter().all(Normaliser::is_sound)
            || ![&self.below, &self.above].into_iter().all(is_sound)
        {
            return Err("the calibration of its intervals has a value out of range".into());
        }
        Ok(())
    }
}

impl Margin {
    fn fit(inputs: &[Vec<f64>], errors: &[f64]) -> Result<Self, Error> {
        let rows: Vec<usize> = (0..errors.len()).collect();
        let mut ratios = Folds::new(&rows, SCALE_FOLDS, 0)?.out_of_fold(|split| {
            let scale = Scale::fit(inputs, errors, &split.train);
            let ratio = |&row: &usize| errors[row] / scale.at(&inputs[row]);
            Ok::<_, Error>(split.held_out.iter().map(ratio).collect::<Vec<_>>())
        })?;
        ratios.sort_unstable_by(f64::total_cmp);
        // A new row is as likely to fall in any of the `rows + 1` gaps between the ratios.
        let gaps_outside = (rows.len() + 1) / ROWS_PER_MISS;
        Ok(Self {
            scale: Scale::fit(inputs, errors, &rows),
            quantile: ratios[rows.len() - gaps_outside],
        })
    }

    fn at(&self, inputs: &[f64]) -> f64 {
        self.quantile * self.scale.at(inputs)
    }
}

fn normalise(normalisers: &[Normaliser], values: impl Iterator<Item = f64>) -> Vec<f64> {
    normalisers
        .iter()
        .zip(values)
        .map(|(normaliser, value)| normaliser.apply(value))
        .collect()
}

fn clip(hter: f64) -> f64 {
    hter.clamp(0.0, MAX_HTER)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn fitted() -> Calibration {
        let labels: Vec<f64> = (0..40).map(|row| f64::from(row * 7 % 50)).collect();
        Calibration::fit(&[25.0; 40], &labels, &[&labels, &[0.0; 40]]).unwrap()
    }

    #[test]
    fn a_stored_value_out_of_range_is_refused() {
        assert_eq!(fitted().validate(), Ok(()));
        for (place, value) in [
            ("/normalisers", json!([])),
            ("/normalisers/0/unit", json!(0.0)),
            ("/normalisers/1/centre", json!(1e300)),
            ("/normalisers/2/spread", json!(-1.0)),
            ("/below/quantile", json!(-1.0)),
            ("/above/scale/weights", json!([0.0])),
            ("/above/scale/weights/1", json!(500.0)),
        ] {
            let mut stored: Value = serde_json::to_value(fitted()).unwrap();
            *stored.pointer_mut(place).unwrap() = value;
            let damaged: Calibration = serde_json::from_value(stored).unwrap();
            assert!(damaged.validate().is_err(), "{place}");
        }
        for quantile in [f64::NAN, f64::INFINITY] {
            let mut damaged = fitted();
            damaged.above.quantile = quantile;
            assert!(damaged.validate().is_err(), "{quantile}");
        }
    }
}
