//! Intervals, and how many labels they hold.

use serde::{Deserialize, Serialize};

use crate::error::{Error, check_column, check_length, check_rows};

/// A closed range of values.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Whether `value` lies in the interval, ends included.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The distance between the ends.
    pub fn width(&self) -> f64 {
        self.high - self.low
    }
}

/// The share of `labels` that lie in their own interval, ends included.
pub fn coverage(intervals: &[Interval], labels: &[f64]) -> Result<f64, Error> {
    check_length("intervals", intervals.len(), labels.len())?;
    check_column("labels", labels, labels.len())?;
    check_rows("coverage", labels.len(), 1)?;
    let rows = intervals.iter().zip(labels);
    let covered = rows.filter(|&(interval, &label)| interval.contains(label));
    Ok(covered.count() as f64 / labels.len() as f64)
}
