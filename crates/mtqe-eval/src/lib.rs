#![doc = include_str!("../README.md")]

mod bootstrap;
mod calibration;
mod correlation;
mod delta_avg;
mod distribution;
mod error;
mod folds;
mod guarantee;
mod interval;
mod mean;
mod scale;
mod scores;
mod tags;
mod williams;

pub use bootstrap::Bootstrap;
pub use calibration::Calibration;
pub use correlation::{pearson, spearman};
pub use delta_avg::delta_avg;
pub use distribution::Distribution;
pub use error::Error;
pub use folds::{Folds, Split};
pub use guarantee::{Guarantee, guaranteed_threshold};
pub use interval::{Interval, coverage};
pub use scores::{Scores, mae, rmse};
pub use tags::{TagScores, auc, best_mcc_threshold, best_threshold};
pub use williams::{Williams, williams};
