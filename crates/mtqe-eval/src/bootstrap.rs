use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, check_pair};
use crate::{Interval, Scores};

/// The share of resamples outside each end of an interval.
const TAIL: f64 = 0.025;

/// Settings of a 95% percentile bootstrap.
///
/// The rows drawn depend only on the seed and the number of rows, so two systems scored on one
/// set see the same resamples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bootstrap {
    /// How many times the rows are drawn, with replacement. The default is 1,000.
    pub resamples: usize,
    /// The seed of the draws.
    pub seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self::with_seed(0)
    }
}

impl Bootstrap {
    /// 1,000 resamples drawn with this seed.
    pub fn with_seed(seed: u64) -> Self {
        Self {
            resamples: 1000,
            seed,
        }
    }

    /// The 95% interval of each statistic.
    ///
    /// A resample on which a statistic is undefined is left out of its interval. If those are
    /// more than a tail's worth, as with a handful of rows, that statistic has no interval.
    pub fn intervals(&self, predicted: &[f64], labels: &[f64]) -> Result<Scores<Interval>, Error> {
        check_pair("a bootstrap", predicted, labels, 2)?;
        let draws: Vec<Scores> = (0..self.resamples)
            .into_par_iter()
            .map(|draw| self.resample(draw, predicted, labels))
            .collect::<Result<_, _>>()?;
        let interval = |of: fn(&Scores) -> Option<f64>| central(draws.iter().map(of));
        Ok(Scores {
            pearson: interval(|scores| scores.pearson),
            spearman: interval(|scores| scores.spearman),
            mae: interval(|scores| Some(scores.mae)).ok_or(Error::NoResamples)?,
            rmse: interval(|scores| Some(scores.rmse)).ok_or(Error::NoResamples)?,
            delta_avg: interval(|scores| scores.delta_avg),
        })
    }

    /// The 95% interval of the mean of `values`. That of two systems' differences is a paired one.
    pub fn mean_interval(&self, values: &[f64]) -> Result<Interval, Error> {
        check_pair("a bootstrap", values, values, 2)?;
        let mean = |draw| {
            self.rows(draw, values.len())
                .map(|row| values[row])
                .sum::<f64>()
                / values.len() as f64
        };
        let draws: Vec<f64> = (0..self.resamples).into_par_iter().map(mean).collect();
        central(draws.into_iter().map(Some)).ok_or(Error::NoResamples)
    }

    fn resample(&self, draw: usize, predicted: &[f64], labels: &[f64]) -> Result<Scores, Error> {
        let rows = self.rows(draw, labels.len());
        let (predicted, labels): (Vec<f64>, Vec<f64>) =
            rows.map(|row| (predicted[row], labels[row])).unzip();
        Scores::new(&predicted, &labels)
    }

    fn rows(&self, draw: usize, count: usize) -> impl Iterator<Item = usize> {
        // A stream for each draw keeps the result independent of the thread count.
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(draw as u64);
        (0..count).map(move |_| rng.random_range(0..count))
    }
}

fn central(draws: impl ExactSizeIterator<Item = Option<f64>>) -> Option<Interval> {
    let count = draws.len();
    let mut defined: Vec<f64> = draws.flatten().collect();
    if defined.is_empty() || (count - defined.len()) as f64 > TAIL * count as f64 {
        return None;
    }
    defined.sort_unstable_by(f64::total_cmp);
    Some(Interval {
        low: quantile(&defined, TAIL),
        high: quantile(&defined, 1.0 - TAIL),
    })
}

/// Interpolates linearly between order statistics, as NumPy and R do by default.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (
        sorted[position.floor() as usize],
        sorted[position.ceil() as usize],
    );
    below + (above - below) * position.fract()
}
