//! From a feature matrix to HTER: selection (4.2), the targets and the model (3.1), importances (4.6).

use mtqe_core::Stage;
use mtqe_features::{Matrix, WEAK_BASELINE_COLUMNS};
use mtqe_metrics::{BleuStats, Smoothing};
use mtqe_models::{ColumnTest, Forest, GridReport, GridSearch, Regressor};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::{Bleu, Error, Pipeline, Selection, Target};

const GRID_FOLDS: usize = 3;

/// What [`Pipeline::fit`] found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    /// The columns that survived selection.
    pub columns: Vec<String>,
    /// Each segment's HTER. For a training row, it is predicted out of fold.
    pub predictions: Vec<f64>,
    /// The grid search of each RBF regressor.
    pub searches: Vec<GridReport>,
}

/// Every `features` matrix has one row for each of the pipeline's segments.
impl Pipeline<'_> {
    /// Selects columns, trains on the training rows and predicts every segment.
    pub fn fit(&self, features: &Matrix) -> Result<Fit, Error> {
        let features = self.select(features)?;
        // The key holds all that `regressor` reads, so a row is refitted only if that changed.
        let key = self
            .delegated_key("regression", "mtqe-models")
            .with(&(&features, self.training_rows(), self.labels()))
            .with(&(
                self.indirect_targets()?,
                self.folds(GRID_FOLDS)?,
                (self.grid(), self.settings.keep_rare),
            ));
        self.cache.get_or_compute(&key, || {
            let regressor = self.regressor(&features)?;
            let mut predictions = regressor.predict(features.values())?;
            for (example, &held_out) in self.training.iter().zip(regressor.out_of_fold()) {
                predictions[example.row] = held_out;
            }
            Ok(Fit {
                columns: names(&features),
                predictions,
                searches: regressor.searches().to_vec(),
            })
        })
    }

    /// What the variance test and the univariate test say of each column.
    pub fn test_columns(&self, features: &Matrix) -> Result<Vec<ColumnTest>, Error> {
        let tests = mtqe_models::Selection::default();
        Ok(tests.test(self.training_values(features)?.view(), &self.labels())?)
    }

    /// Each column's importance for HTER in a random forest.
    pub fn importances(&self, features: &Matrix) -> Result<Vec<f64>, Error> {
        let (values, labels) = (self.training_values(features)?, self.labels());
        let seed = self.settings.seed;
        let key = self.delegated_key("importances", "mtqe-models");
        self.cache
            .get_or_compute(&key.with(&(&values, &labels, seed)), || {
                self.progress.step(Stage::Fitting, 0, 1)?;
                let forest = Forest {
                    seed,
                    ..Forest::default()
                };
                Ok(forest.importances(values.view(), &labels)?)
            })
    }

    /// The columns that [`Settings::selection`](crate::Settings::selection) keeps.
    pub fn select(&self, features: &Matrix) -> Result<Matrix, Error> {
        self.check_rows(features)?;
        let dropped: Vec<&str> = match self.settings.selection {
            Selection::None => Vec::new(),
            Selection::Paper => WEAK_BASELINE_COLUMNS.to_vec(),
            Selection::Flagged => (features.columns().iter().zip(self.test_columns(features)?))
                .filter_map(|(column, test)| test.is_flagged().then_some(column.name.as_str()))
                .collect(),
        };
        Ok(features.filter_columns(|column| !dropped.contains(&column.name.as_str())))
    }

    /// Each training row's BLEU and bigram precision against its post-edit, from 0 to 1.
    pub fn bleu_and_bigram_precision(&self) -> Result<(Vec<f64>, Vec<f64>), Error> {
        self.check()?;
        let bleu = match self.settings.bleu {
            Bleu::Paper => mtqe_metrics::Bleu::PAPER,
            Bleu::Smoothed => mtqe_metrics::Bleu {
                smoothing: Smoothing::AddK(1.0),
                effective_order: true,
            },
        };
        let scores = self.training.iter().map(|example| {
            let post_edit = example
                .post_edit
                .as_ref()
                .ok_or(Error::NoPostEdit(example.row))?;
            let stats = BleuStats::new(&self.segments[example.row].mt, post_edit);
            Ok(((bleu.score(&stats) / 100.0).min(1.0), stats.precisions()[1]))
        });
        scores.collect()
    }

    pub(crate) fn regressor(&self, selected: &Matrix) -> Result<Regressor, Error> {
        let indirect = self.indirect_targets()?;
        let values = self.training_values(selected)?;
        let regressor = Regressor::fit(
            values.view(),
            &self.labels(),
            &indirect.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            &self.folds(GRID_FOLDS)?,
            &self.grid(),
            self.progress,
        )?;
        if self.settings.keep_rare {
            return Ok(regressor);
        }
        self.progress.step(Stage::Fitting, 0, 1)?;
        Ok(regressor.without_training_rows(values.view())?)
    }

    fn indirect_targets(&self) -> Result<Vec<Vec<f64>>, Error> {
        let both = || self.bleu_and_bigram_precision();
        Ok(match self.settings.target {
            Target::Hter => Vec::new(),
            Target::Bleu => vec![both()?.0],
            Target::BigramPrecision => vec![both()?.1],
            Target::TwoStage => <[_; 2]>::from(both()?).into(),
        })
    }

    fn grid(&self) -> GridSearch {
        GridSearch {
            solver: self.settings.solver,
            ..GridSearch::default()
        }
    }

    fn check_rows(&self, features: &Matrix) -> Result<(), Error> {
        let (found, expected) = (features.values().nrows(), self.segments.len());
        if found != expected {
            return Err(Error::Rows {
                what: "features",
                found,
                expected,
            });
        }
        self.check()
    }

    fn training_values(&self, features: &Matrix) -> Result<Array2<f64>, Error> {
        self.check_rows(features)?;
        Ok(features.rows(&self.training_rows()))
    }

    fn training_rows(&self) -> Vec<usize> {
        self.training.iter().map(|example| example.row).collect()
    }

    fn labels(&self) -> Vec<f64> {
        self.training.iter().map(|example| example.hter).collect()
    }
}

pub(crate) fn names(features: &Matrix) -> Vec<String> {
    features
        .columns()
        .iter()
        .map(|column| column.name.clone())
        .collect()
}
