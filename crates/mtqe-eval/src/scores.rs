use serde::{Deserialize, Serialize};

use crate::error::{Error, check_pair};
use crate::mean::mean;
use crate::{delta_avg, pearson, spearman};

/// The five sentence-level statistics, or with `T` = [`Interval`](crate::Interval) their intervals.
///
/// A statistic is `None` where it is undefined; the function of the same name says why.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scores<T = f64> {
    /// Pearson's correlation, unless a column is constant.
    pub pearson: Option<T>,
    /// Spearman's correlation, unless a column is constant.
    pub spearman: Option<T>,
    /// Mean absolute error.
    pub mae: T,
    /// Root mean squared error.
    pub rmse: T,
    /// [DeltaAvg](delta_avg()), unless there are fewer than four rows. Higher is better.
    pub delta_avg: Option<T>,
}

impl Scores {
    /// Scores predictions against labels. Both must be finite, parallel and not empty.
    pub fn new(predicted: &[f64], labels: &[f64]) -> Result<Self, Error> {
        Ok(Self {
            mae: mae(predicted, labels)?,
            rmse: rmse(predicted, labels)?,
            pearson: pearson(predicted, labels).ok(),
            spearman: spearman(predicted, labels).ok(),
            delta_avg: delta_avg(predicted, labels).ok(),
        })
    }
}

/// Mean absolute error.
pub fn mae(predicted: &[f64], labels: &[f64]) -> Result<f64, Error> {
    Ok(mean(residuals(predicted, labels)?.map(f64::abs)))
}

/// Root mean squared error.
pub fn rmse(predicted: &[f64], labels: &[f64]) -> Result<f64, Error> {
    Ok(mean(residuals(predicted, labels)?.map(|error| error * error)).sqrt())
}

fn residuals(
    predicted: &[f64],
    labels: &[f64],
) -> Result<impl ExactSizeIterator<Item = f64>, Error> {
    check_pair("scoring", predicted, labels, 1)?;
    Ok(predicted
        .iter()
        .zip(labels)
        .map(|(prediction, label)| label - prediction))
}
