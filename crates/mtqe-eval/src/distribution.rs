//! The whole distribution of a segment's HTER, from its mean and its 80% interval.
//!
//! HTER is taken to be a normal variable X that is clipped to 0 and 100, which gives it the mass at
//! 0 that real labels have. With z as the normal's 90% quantile, μ and σ solve
//!
//! ```text
//! μ + z σ = high                                  or μ - z σ = low, where the mean is over 50
//! mean    = σ (ψ(μ / σ) - ψ((μ - 100) / σ))       ψ(t) = t Φ(t) + φ(t)
//! ```

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use crate::Interval;

const Z: f64 = 1.281_551_565_544_6;
const MAX_HTER: f64 = 100.0;
/// μ is at least this share of `high` below 0. Further down, the mean would rise again.
const LOWEST_CENTRE: f64 = 0.5;
const HALVINGS: usize = 30;

/// The chances of each HTER for one segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distribution {
    centre: f64,
    spread: f64,
}

impl Distribution {
    /// For a predicted HTER and its 80% interval.
    pub fn new(mean: f64, Interval { low, high }: Interval) -> Self {
        if mean > MAX_HTER / 2.0 {
            let [low, high] = [MAX_HTER - high, MAX_HTER - low];
            let Self { centre, spread } = Self::new(MAX_HTER - mean, Interval { low, high });
            let centre = MAX_HTER - centre;
            return Self { centre, spread };
        }
        let around = |centre: f64| Self {
            centre,
            spread: (high - centre).max(0.0) / Z,
        };
        let (mut under, mut over) = (-LOWEST_CENTRE * high, mean);
        for _ in 0..if high > mean { HALVINGS } else { 0 } {
            let middle = under.midpoint(over);
            *if around(middle).mean() < mean {
                &mut under
            } else {
                &mut over
            } = middle;
        }
        around(over)
    }

    /// The chance that the HTER is at most `limit`.
    pub fn at_most(&self, limit: f64) -> f64 {
        match self.spread {
            _ if limit >= MAX_HTER => 1.0,
            0.0 => f64::from(self.centre <= limit),
            spread => Normal::standard().cdf((limit - self.centre) / spread),
        }
    }

    fn mean(&self) -> f64 {
        let (normal, Self { centre, spread }) = (Normal::standard(), *self);
        let psi = |t: f64| t * normal.cdf(t) + normal.pdf(t);
        spread * (psi(centre / spread) - psi((centre - MAX_HTER) / spread))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_the_given_mean_and_the_far_end_of_the_interval() {
        for (mean, low, high) in [(12.0, 0.0, 35.0), (40.0, 25.0, 55.0), (85.0, 60.0, 100.0)] {
            let found = Distribution::new(mean, Interval { low, high });
            let sum: f64 = (0..100)
                .map(|hter| 1.0 - found.at_most(f64::from(hter) + 0.5))
                .sum();
            let outside = if mean > 50.0 {
                found.at_most(low)
            } else {
                1.0 - found.at_most(high)
            };
            assert!(
                (sum - mean).abs() < 0.1 && (outside - 0.1).abs() < 1e-6,
                "{found:?}"
            );
        }
    }

    #[test]
    fn a_score_by_rule_is_certain() {
        let certain = |hter| {
            Distribution::new(
                hter,
                Interval {
                    low: hter,
                    high: hter,
                },
            )
        };
        assert_eq!(
            [certain(0.0).at_most(10.0), certain(100.0).at_most(40.0)],
            [1.0, 0.0]
        );
    }
}
