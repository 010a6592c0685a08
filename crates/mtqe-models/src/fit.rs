//! Fitting an SVR with either solver.

use std::sync::Mutex;

use linfa::DatasetBase;
use linfa::dataset::AsSingleTargets;
use linfa::traits::Fit;
use linfa_svm::Svm;
use mtqe_eval::Split;
use ndarray::{ArrayBase, ArrayView1, ArrayView2, Axis, Data, Ix2};

use crate::error::{check_targets, check_training};
use crate::kernel::Points;
use crate::smo::{Gram, Smo};
use crate::svr::centre;
use crate::{Error, Kernel, Solver, Svr, SvrParams};

/// linfa-svm's grid search fits on at most this many rows of each split.
pub(crate) const LINFA_SEARCH_ROWS: usize = 1_500;

impl SvrParams {
    /// Fits an SVR. The features should be standardised, as by a [`Scaler`](crate::Scaler).
    pub fn train(&self, features: ArrayView2<f64>, targets: &[f64]) -> Result<Svr, Error> {
        self.check()?;
        check_training(features, 1)?;
        check_targets(targets, features.nrows())?;
        fit(self, features, targets)
    }
}

impl<D: Data<Elem = f64>, T: AsSingleTargets<Elem = f64>> Fit<ArrayBase<D, Ix2>, T, Error>
    for SvrParams
{
    type Object = Svr;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, T>) -> Result<Svr, Error> {
        self.train(
            dataset.records().view(),
            &dataset.targets().as_single_targets().to_vec(),
        )
    }
}

/// Fits one SVR on all rows of checked input.
pub(crate) fn fit(
    params: &SvrParams,
    features: ArrayView2<f64>,
    targets: &[f64],
) -> Result<Svr, Error> {
    params.solver.check_rows(features.nrows())?;
    let (coefficients, bias) = match params.solver {
        Solver::Smo => solve_with_smo(params, features, targets)?,
        Solver::LinfaSvm => solve_with_linfa(params, features, targets)?,
    };
    Ok(Svr::new(params.kernel, features, &coefficients, bias))
}

fn solve_with_smo(
    params: &SvrParams,
    features: ArrayView2<f64>,
    targets: &[f64],
) -> Result<(Vec<f64>, f64), Error> {
    let points = Points::new(params.kernel, features, &centre(features));
    // One fit uses a row two or three times, which does not repay the memory of a cache.
    let gram = Gram::uncached(&points);
    let rows: Vec<usize> = (0..points.len()).collect();
    let mut smo = Smo::new(&gram, targets, &rows, params.epsilon);
    let bias = smo.solve(params.c, params.tolerance)?;
    Ok((smo.into_coefficients(), bias))
}

fn solve_with_linfa(
    params: &SvrParams,
    features: ArrayView2<f64>,
    targets: &[f64],
) -> Result<(Vec<f64>, f64), Error> {
    // Large fits take turns, so that the process holds one large kernel matrix at a time.
    static LARGE_FIT: Mutex<()> = Mutex::new(());
    let _turn = (features.nrows() > LINFA_SEARCH_ROWS).then(|| LARGE_FIT.lock());

    let svm = Svm::<f64, f64>::params()
        .c_svr(params.c, Some(params.epsilon))
        .eps(params.tolerance);
    let svm = match params.kernel {
        Kernel::Rbf { gamma } => svm.gaussian_kernel(1.0 / gamma),
        Kernel::Linear => svm.linear_kernel(),
    };
    let centred = &features - &centre(features);
    let dataset = DatasetBase::new(centred.view(), ArrayView1::from(targets));
    let fitted = svm
        .fit(&dataset)
        .map_err(|error| Error::library("linfa-svm", error))?;
    Ok((fitted.alpha, -fitted.rho))
}

/// Fits one split of a grid search for each of the rising `penalties`, each from the solution of
/// the one before. Returns the held-out rows' predictions for each penalty.
pub(crate) fn smo_path(
    gram: &Gram,
    params: &SvrParams,
    penalties: &[f64],
    targets: &[f64],
    split: &Split,
) -> Result<Vec<Vec<f64>>, Error> {
    let mut smo = Smo::new(gram, targets, &split.train, params.epsilon);
    let predict = |&c: &f64| {
        let bias = smo.solve(c, params.tolerance)?;
        Ok(split
            .held_out
            .iter()
            .map(|&row| smo.fitted(row) + bias)
            .collect())
    };
    penalties.iter().map(predict).collect()
}

/// Fits on at most `limit` evenly spaced training rows of a split, and predicts its held-out rows.
pub(crate) fn fit_split(
    params: &SvrParams,
    features: ArrayView2<f64>,
    targets: &[f64],
    split: &Split,
    limit: usize,
) -> Result<Vec<f64>, Error> {
    let count = split.train.len().min(limit);
    let rows: Vec<usize> = (0..count)
        .map(|i| split.train[i * split.train.len() / count])
        .collect();
    let targets: Vec<f64> = rows.iter().map(|&row| targets[row]).collect();
    let svr = fit(params, features.select(Axis(0), &rows).view(), &targets)?;
    svr.try_predict(features.select(Axis(0), &split.held_out).view())
}
