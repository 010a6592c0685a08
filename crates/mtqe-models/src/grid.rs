use std::sync::{Mutex, PoisonError};

use mtqe_core::{Cancelled, Progress, Stage};
use mtqe_eval::{Folds, Scores, Split};
use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{check_positive, check_rows, check_targets, check_training};
use crate::fit::{LINFA_SEARCH_ROWS, fit, fit_split, smo_path};
use crate::kernel::Points;
use crate::smo::{Gram, RowCache};
use crate::svr::centre;
use crate::{Error, Kernel, Solver, Svr, SvrParams};

/// A cross-validated search for an RBF SVR's C and gamma.
///
/// The defaults suit standardised features and targets. The point with the lowest out-of-fold
/// squared error wins. Each gamma's kernel matrix is computed once, for all folds, targets and
/// values of C.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GridSearch {
    /// The values of C.
    pub c: Vec<f64>,
    /// The values of gamma, as multiples of `1 / columns`.
    pub gamma: Vec<f64>,
    /// Half the width of the tube in which errors cost nothing.
    pub epsilon: f64,
    /// How far from optimal the solver may stop.
    pub tolerance: f64,
    /// The solver.
    pub solver: Solver,
    /// The most memory for cached kernel rows; the rest are recomputed when needed. The default,
    /// 1 GiB, holds the whole matrix of 16,384 rows.
    pub cache_bytes: usize,
}

/// What a [`GridSearch`] gives for one target.
#[derive(Debug, Clone, PartialEq)]
pub struct Tuned {
    /// The winning settings, fitted on all rows.
    pub model: Svr,
    /// Each row's prediction by the winning settings, fitted on the other folds.
    pub out_of_fold: Vec<f64>,
    /// How every point of the grid did.
    pub report: GridReport,
}

/// The outcome at every point of a grid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GridReport {
    /// The winner.
    pub best: GridPoint,
    /// All points: gamma in the order given, and for each, C from the lowest.
    pub points: Vec<GridPoint>,
}

/// One pair of settings, and how it did.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GridPoint {
    /// C.
    pub c: f64,
    /// Gamma, as a multiple of `1 / columns`.
    pub gamma: f64,
    /// The out-of-fold predictions against the target.
    pub scores: Scores,
}

impl Default for GridSearch {
    fn default() -> Self {
        Self {
            c: vec![0.3, 1.0, 3.0],
            gamma: vec![0.0625, 0.125, 0.25, 0.5],
            epsilon: 0.3,
            tolerance: 1e-3,
            solver: Solver::Smo,
            cache_bytes: 1 << 30,
        }
    }
}

impl GridSearch {
    /// Searches for each of the `targets`, and returns their results in that order.
    ///
    /// `progress` is told how many fits are done, and how many there are. It can cancel between fits.
    pub fn run(
        &self,
        features: ArrayView2<f64>,
        targets: &[&[f64]],
        folds: &Folds,
        progress: &dyn Progress,
    ) -> Result<Vec<Tuned>, Error> {
        self.check(features, targets, folds)?;
        let mut penalties = self.c.clone();
        penalties.sort_by(f64::total_cmp);
        let total = targets.len() * (self.gamma.len() * penalties.len() * folds.count() + 1);
        let search = Search {
            grid: self,
            penalties,
            features,
            folds,
            progress,
            done: Mutex::new(0),
            total,
        };

        let mut trials = vec![Vec::new(); targets.len()];
        let mut cache = RowCache::new(features.nrows(), self.cache_bytes);
        for &gamma in &self.gamma {
            let results = search.try_gamma(gamma, targets, &mut cache)?;
            trials
                .iter_mut()
                .zip(results)
                .for_each(|(trials, more)| trials.extend(more));
        }
        drop(cache);
        in_parallel(targets.par_iter().zip(trials), |(target, trials)| {
            search.finish(target, trials)
        })
    }

    fn check(
        &self,
        features: ArrayView2<f64>,
        targets: &[&[f64]],
        folds: &Folds,
    ) -> Result<(), Error> {
        check_training(features, 2)?;
        check_rows("folds", folds.rows(), features.nrows())?;
        targets
            .iter()
            .try_for_each(|target| check_targets(target, features.nrows()))?;
        self.solver.check_rows(features.nrows())?;
        check_positive("the number of values of C", self.c.len() as f64)?;
        check_positive("the number of values of gamma", self.gamma.len() as f64)?;
        self.gamma.iter().try_for_each(|&gamma| {
            self.c
                .iter()
                .try_for_each(|&c| self.params(c, gamma, 1).check())
        })
    }

    /// The settings of one point of the grid, for features of this many columns.
    pub fn params(&self, c: f64, gamma: f64, columns: usize) -> SvrParams {
        let kernel = Kernel::Rbf {
            gamma: gamma / columns as f64,
        };
        SvrParams {
            kernel,
            c,
            epsilon: self.epsilon,
            tolerance: self.tolerance,
            solver: self.solver,
        }
    }
}

/// A grid point with its out-of-fold predictions.
type Trial = (GridPoint, Vec<f64>);

/// One run of a search.
struct Search<'a, 'x> {
    grid: &'a GridSearch,
    /// The values of C, rising.
    penalties: Vec<f64>,
    features: ArrayView2<'x, f64>,
    folds: &'a Folds,
    progress: &'a dyn Progress,
    done: Mutex<usize>,
    total: usize,
}

impl Search<'_, '_> {
    /// For each target, a trial for each C.
    fn try_gamma(
        &self,
        gamma: f64,
        targets: &[&[f64]],
        cache: &mut RowCache,
    ) -> Result<Vec<Vec<Trial>>, Error> {
        let params = self.grid.params(1.0, gamma, self.features.ncols());
        let points = Points::new(params.kernel, self.features, &centre(self.features));
        let gram = (params.solver == Solver::Smo).then(|| Gram::cached(&points, cache));
        let path = |target: &[f64], split: &Split| match &gram {
            Some(gram) => smo_path(gram, &params, &self.penalties, target, split),
            None => (self.penalties.iter())
                .map(|&c| {
                    fit_split(
                        &SvrParams { c, ..params },
                        self.features,
                        target,
                        split,
                        LINFA_SEARCH_ROWS,
                    )
                })
                .collect(),
        };
        in_parallel(targets.par_iter(), |target| {
            let by_row: Vec<Vec<f64>> = self.folds.par_out_of_fold(|split| {
                self.progress.proceed()?;
                let by_penalty = path(target, split)?;
                self.advance(by_penalty.len())?;
                let row = |row| {
                    by_penalty
                        .iter()
                        .map(|predicted: &Vec<f64>| predicted[row])
                        .collect()
                };
                Ok::<_, Error>((0..split.held_out.len()).map(row).collect())
            })?;
            let trial = |(index, &c): (usize, &f64)| {
                let predicted: Vec<f64> = by_row.iter().map(|row| row[index]).collect();
                Ok((
                    GridPoint {
                        c,
                        gamma,
                        scores: Scores::new(&predicted, target)?,
                    },
                    predicted,
                ))
            };
            self.penalties.iter().enumerate().map(trial).collect()
        })
    }

    /// Picks the first of the best trials, and fits it on all rows.
    fn finish(&self, target: &[f64], trials: Vec<Trial>) -> Result<Tuned, Error> {
        let points = trials.iter().map(|(point, _)| *point).collect();
        let (best, mut out_of_fold) = (trials.into_iter())
            .min_by(|a, b| a.0.scores.rmse.total_cmp(&b.0.scores.rmse))
            .expect("the grid was checked not to be empty");
        let params = self.grid.params(best.c, best.gamma, self.features.ncols());
        if params.solver == Solver::LinfaSvm && target.len() > LINFA_SEARCH_ROWS {
            out_of_fold = self.folds.par_out_of_fold(|split| {
                fit_split(&params, self.features, target, split, usize::MAX)
            })?;
        }
        let model = fit(&params, self.features, target)?;
        self.advance(1)?;
        Ok(Tuned {
            model,
            out_of_fold,
            report: GridReport { best, points },
        })
    }

    /// Reports under the lock, so that the counts arrive in order.
    fn advance(&self, fits: usize) -> Result<(), Cancelled> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += fits;
        self.progress.step(Stage::SearchingGrid, *done, self.total)
    }
}

/// Maps in parallel. Of several errors the first in order is returned, not the first in time.
fn in_parallel<I: IndexedParallelIterator, T: Send>(
    items: I,
    work: impl Fn(I::Item) -> Result<T, Error> + Sync + Send,
) -> Result<Vec<T>, Error> {
    items.map(work).collect::<Vec<_>>().into_iter().collect()
}
