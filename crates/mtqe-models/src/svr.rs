use linfa::traits::PredictInplace;
use mtqe_store::Stored;
use ndarray::{Array1, ArrayBase, ArrayView2, Axis, Data, Ix2};
use serde::{Deserialize, Serialize};

use crate::error::{check_features, check_not_negative, check_positive};
use crate::kernel::Points;
use crate::{Error, Kernel, Solver};

/// Up to this, the `f32` sums of a prediction cannot overflow.
const LARGEST_COEFFICIENT: f32 = 1e35;

/// The settings of one epsilon-SVR, which mean what they do in scikit-learn and LIBSVM.
///
/// Fit it with [`train`](Self::train), or on a linfa dataset with [`Fit`](linfa::traits::Fit).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SvrParams {
    /// The kernel.
    pub kernel: Kernel,
    /// The penalty on errors outside the tube. The default is 1.
    pub c: f64,
    /// Half the width of the tube in which errors cost nothing. The default is 0.1.
    pub epsilon: f64,
    /// How far from optimal the solver may stop, in the target's unit. The default is 0.001.
    pub tolerance: f64,
    /// The solver. The default is [`Solver::Smo`].
    pub solver: Solver,
}

/// A fitted support vector regressor.
///
/// A row's prediction does not depend on the other rows of its batch, nor on the thread count.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Svr {
    centre: Array1<f64>,
    support: Points,
    coefficients: Vec<f32>,
    bias: f64,
}

impl SvrParams {
    /// The default settings for this kernel.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            c: 1.0,
            epsilon: 0.1,
            tolerance: 1e-3,
            solver: Solver::Smo,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Kernel::Rbf { gamma } = self.kernel {
            check_positive("gamma", gamma)?;
        }
        check_positive("C", self.c)?;
        check_not_negative("epsilon", self.epsilon)?;
        check_positive("the tolerance", self.tolerance)
    }
}

impl Svr {
    /// Keeps the rows whose coefficient is not zero. `bias` is that of the centred features.
    pub(crate) fn new(
        kernel: Kernel,
        features: ArrayView2<f64>,
        coefficients: &[f64],
        bias: f64,
    ) -> Self {
        let centre = centre(features);
        let rows: Vec<usize> = (0..coefficients.len())
            .filter(|&row| coefficients[row] != 0.0)
            .collect();
        Self {
            support: Points::new(kernel, features.select(Axis(0), &rows).view(), &centre),
            coefficients: rows.iter().map(|&row| coefficients[row] as f32).collect(),
            centre,
            bias,
        }
    }

    /// Predicts each row, or says why the features do not suit the model.
    ///
    /// linfa's `Predict` gives the same numbers. It cannot return an error, so it gives NaN.
    pub fn try_predict(&self, features: ArrayView2<f64>) -> Result<Vec<f64>, Error> {
        check_features(features, self.columns())?;
        let points = Points::new(self.support.kernel(), features, &self.centre);
        let sums = self.support.weighted_sums(&self.coefficients, &points);
        Ok(sums.into_iter().map(|sum| sum + self.bias).collect())
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.support.kernel()
    }

    /// The number of feature columns that the model takes.
    pub fn columns(&self) -> usize {
        self.centre.len()
    }

    /// The number of training rows that the model keeps. Prediction time grows with it.
    pub fn support_vectors(&self) -> usize {
        self.coefficients.len()
    }
}

/// Each column's mean.
pub(crate) fn centre(features: ArrayView2<f64>) -> Array1<f64> {
    // Row by row, so that the sums do not depend on the matrix's layout in memory.
    let sums = features
        .outer_iter()
        .fold(Array1::zeros(features.ncols()), |sums, row| sums + row);
    sums / features.nrows() as f64
}

impl<D: Data<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<f64>> for Svr {
    fn predict_inplace(&self, features: &ArrayBase<D, Ix2>, predicted: &mut Array1<f64>) {
        let refused = |_| vec![f64::NAN; features.nrows()];
        *predicted = self
            .try_predict(features.view())
            .unwrap_or_else(refused)
            .into();
    }

    fn default_target(&self, features: &ArrayBase<D, Ix2>) -> Array1<f64> {
        Array1::zeros(features.nrows())
    }
}

impl Stored for Svr {
    const KIND: &'static str = "svr";
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), String> {
        SvrParams::new(self.support.kernel())
            .check()
            .map_err(|error| error.to_string())?;
        let finite = (self.centre.iter().chain([&self.bias])).all(|x| x.is_finite());
        let summable = |x: &f32| x.abs() <= LARGEST_COEFFICIENT;
        if finite
            && self.coefficients.iter().all(summable)
            && self.support.is_valid(self.columns())
            && self.support.len() == self.coefficients.len()
        {
            Ok(())
        } else {
            Err(
                "an SVR's support vectors and coefficients do not match, or are out of range"
                    .into(),
            )
        }
    }
}
