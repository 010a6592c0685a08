use mtqe_core::Progress;
use mtqe_eval::{Folds, pearson};
use mtqe_store::Stored;
use ndarray::{Array2, ArrayView1, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{check_targets_within, check_training};
use crate::fit::fit_split;
use crate::scaler::is_constant;
use crate::{Error, GridReport, GridSearch, Kernel, Scaler, Svr, SvrParams, stand_ins};

const HTER_RANGE: (f64, f64) = (0.0, 100.0);
const INDIRECT_RANGE: (f64, f64) = (0.0, 1.0);
/// The linear SVR's epsilon, in standard deviations of its errors. A narrow tube aims at the
/// median of the skewed labels and so predicts too low; this width trades little MAE for RMSE.
const LINEAR_TUBE: f64 = 0.6;

/// Predicts HTER from unscaled features: the model of Kozlova, Shmatova and Frolov (2016).
///
/// RBF SVRs predict *indirect* targets such as BLEU, and a linear SVR turns their predictions into
/// HTER. With no indirect target, one RBF SVR predicts HTER itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Regressor {
    scaler: Scaler,
    first: Vec<UnitSvr>,
    /// The linear SVR, with the scaler of the first stage's predictions.
    second: Option<(Scaler, UnitSvr)>,
    searches: Vec<GridReport>,
    out_of_fold: Vec<f64>,
}

/// An SVR that was fitted on a standardised target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct UnitSvr {
    svr: Svr,
    unit: Unit,
}

/// Converts between a target and its standardised form, so that one grid suits every target.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Unit {
    mean: f64,
    deviation: f64,
    range: (f64, f64),
}

impl Regressor {
    /// Scales the features, searches the grid for each target, and fits the winners on all rows.
    ///
    /// `hter` runs from 0 to 100. `indirect` holds any number of targets from 0 to 1: none to
    /// predict HTER directly, or BLEU and bigram precision for the paper's model. The linear SVR
    /// is fitted on their out-of-fold predictions. The grid's C, epsilon and tolerance are in
    /// standard deviations of each target.
    pub fn fit(
        features: ArrayView2<f64>,
        hter: &[f64],
        indirect: &[&[f64]],
        folds: &Folds,
        grid: &GridSearch,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let scaler = Scaler::fit(features)?;
        let rows = features.nrows();
        let (hter_unit, hter) = Unit::standardise("HTER labels", hter, rows, HTER_RANGE)?;
        let mut targets = (indirect.iter())
            .map(|target| Unit::standardise("indirect targets", target, rows, INDIRECT_RANGE))
            .collect::<Result<Vec<_>, _>>()?;
        if indirect.is_empty() {
            targets.push((hter_unit, hter.clone()));
        }

        let standardised: Vec<&[f64]> = targets
            .iter()
            .map(|(_, target)| target.as_slice())
            .collect();
        let tuned = grid.run(
            scaler.transform(features)?.view(),
            &standardised,
            folds,
            progress,
        )?;
        let (mut first, mut searches, mut predicted) = (Vec::new(), Vec::new(), Vec::new());
        for (tuned, &(unit, _)) in tuned.into_iter().zip(&targets) {
            predicted.push(unit.restore(tuned.out_of_fold));
            searches.push(tuned.report);
            first.push(UnitSvr {
                svr: tuned.model,
                unit,
            });
        }
        if indirect.is_empty() {
            return Ok(Self {
                scaler,
                first,
                second: None,
                searches,
                out_of_fold: predicted.concat(),
            });
        }

        let epsilon = LINEAR_TUBE * unexplained_deviation(&predicted, &hter);
        let predicted = side_by_side(&predicted, rows);
        let second_scaler = Scaler::fit(predicted.view())?;
        let inputs = second_scaler.transform(predicted.view())?;
        let linear = SvrParams {
            epsilon,
            solver: grid.solver,
            ..SvrParams::new(Kernel::Linear)
        };
        let (svr, out_of_fold) = rayon::join(
            || linear.train(inputs.view(), &hter),
            || {
                folds.par_out_of_fold(|split| {
                    fit_split(&linear, inputs.view(), &hter, split, usize::MAX)
                })
            },
        );
        let second = Some((
            second_scaler,
            UnitSvr {
                svr: svr?,
                unit: hter_unit,
            },
        ));
        Ok(Self {
            scaler,
            first,
            second,
            searches,
            out_of_fold: hter_unit.restore(out_of_fold?),
        })
    }

    /// A regressor that predicts nearly the same, and holds no row of the `features` that this one
    /// was fitted on. Its support vectors are random mixtures of many rows.
    pub fn without_training_rows(mut self, features: ArrayView2<f64>) -> Result<Self, Error> {
        check_training(features, 1)?;
        let invented = stand_ins::invent(self.scaler.transform(features)?.view());
        (self.first.par_iter_mut()).try_for_each(|stage| {
            stage.svr = stand_ins::imitate(&stage.svr, invented.view())?;
            Ok::<_, Error>(())
        })?;
        Ok(self)
    }

    /// Predicts each row's HTER, from 0 to 100. No row's prediction depends on the others.
    pub fn predict(&self, features: ArrayView2<f64>) -> Result<Vec<f64>, Error> {
        let scaled = self.scaler.transform(features)?;
        let predicted = self
            .first
            .iter()
            .map(|stage| stage.predict(scaled.view()))
            .collect::<Result<Vec<_>, _>>()?;
        let Some((scaler, stage)) = &self.second else {
            return Ok(predicted.concat());
        };
        stage.predict(
            scaler
                .transform(side_by_side(&predicted, features.nrows()).view())?
                .view(),
        )
    }

    /// Each training row's HTER as predicted from the other folds, for judging the model or
    /// calibrating intervals. The scaling and the choice of C and gamma did see every row.
    pub fn out_of_fold(&self) -> &[f64] {
        &self.out_of_fold
    }

    /// The grid search of each indirect target, or of HTER if there was none. Its errors are in
    /// standard deviations of the target.
    pub fn searches(&self) -> &[GridReport] {
        &self.searches
    }

    /// The number of feature columns that the model takes.
    pub fn columns(&self) -> usize {
        self.scaler.columns()
    }
}

impl UnitSvr {
    fn predict(&self, features: ArrayView2<f64>) -> Result<Vec<f64>, Error> {
        Ok(self.unit.restore(self.svr.try_predict(features)?))
    }

    fn validate(&self, columns: usize, range: (f64, f64)) -> Result<(), String> {
        let finite = self.unit.mean.is_finite() && self.unit.deviation.is_finite();
        if !finite || self.unit.range != range || self.svr.columns() != columns {
            return Err("a stage of the regressor does not suit its inputs or its target".into());
        }
        self.svr.validate()
    }
}

impl Unit {
    fn standardise(
        what: &'static str,
        target: &[f64],
        rows: usize,
        range: (f64, f64),
    ) -> Result<(Self, Vec<f64>), Error> {
        check_targets_within(what, target, rows, range)?;
        let values = ArrayView1::from(target);
        let mean = values.sum() / rows as f64;
        let deviation = if is_constant(values) {
            1.0
        } else {
            values.std(0.0)
        };
        let standardised = target
            .iter()
            .map(|value| (value - mean) / deviation)
            .collect();
        Ok((
            Self {
                mean,
                deviation,
                range,
            },
            standardised,
        ))
    }

    /// Back to the target's own scale, clipped to its range (section 4.5 of the paper).
    fn restore(self, standardised: Vec<f64>) -> Vec<f64> {
        let (low, high) = self.range;
        standardised
            .into_iter()
            .map(|value| (value * self.deviation + self.mean).clamp(low, high))
            .collect()
    }
}

/// The share of the target's standard deviation that a line through the best column leaves.
fn unexplained_deviation(columns: &[Vec<f64>], target: &[f64]) -> f64 {
    let correlations = columns
        .iter()
        .filter_map(|column| pearson(column, target).ok());
    correlations
        .map(|r| (1.0 - r * r).sqrt())
        .fold(1.0, f64::min)
}

fn side_by_side(columns: &[Vec<f64>], rows: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows, columns.len()), |(row, column)| columns[column][row])
}

impl Stored for Regressor {
    const KIND: &'static str = "hter-regressor";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        self.scaler.validate()?;
        let (stages, range) = match &self.second {
            Some((scaler, stage)) => {
                scaler.validate()?;
                stage.validate(scaler.columns(), HTER_RANGE)?;
                (scaler.columns(), INDIRECT_RANGE)
            }
            None => (1, HTER_RANGE),
        };
        if self.first.len() != stages {
            return Err(format!(
                "the regressor has {} RBF models, not {stages}",
                self.first.len()
            ));
        }
        self.first
            .iter()
            .try_for_each(|stage| stage.validate(self.columns(), range))
    }
}
